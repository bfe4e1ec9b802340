// What a method throws when its IL cannot be compiled.
.assembly extern System.Runtime { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern System.Console { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly app { }

// CoreLib has a class of the same name.
.class System.Version extends [System.Runtime]System.Object { }

.class abstract sealed Program extends [System.Runtime]System.Object
{
  .method static void MissingMethod() noinlining { ldnull ldnull call int32 [System.Runtime]System.Math::Absent(string, int32[]) pop ret }
  .method static void MissingField() noinlining { ldsfld int32 [System.Runtime]System.Math::Absent pop ret }
  .method static void MissingType() noinlining { newobj instance void [System.Runtime]System.Absent::.ctor() pop ret }
  .method static void InvalidProgram() noinlining { pop ret }
  .method static void SameName() noinlining { newobj instance void [System.Runtime]System.Version::.ctor() castclass System.Version pop ret }

  .method static void Show(class [System.Runtime]System.Exception exception)
  {
    ldarg.0
    callvirt instance class [System.Runtime]System.Type [System.Runtime]System.Object::GetType()
    call void [System.Console]System.Console::WriteLine(object)
    ldarg.0
    callvirt instance string [System.Runtime]System.Exception::get_Message()
    call void [System.Console]System.Console::WriteLine(string)
    ret
  }

  .method static void Try(method void *() action)
  {
    .try { ldarg.0 calli void() leave Done }
    catch [System.Runtime]System.TypeLoadException
    {
      dup
      call void Program::Show(class [System.Runtime]System.Exception)
      callvirt instance string [System.Runtime]System.TypeLoadException::get_TypeName()
      call void [System.Console]System.Console::WriteLine(string)
      leave Done
    }
    catch [System.Runtime]System.InvalidCastException
    {
      // The rest has the paths of the assemblies.
      callvirt instance string [System.Runtime]System.Exception::get_Message()
      ldc.i4 195
      callvirt instance string [System.Runtime]System.String::Remove(int32)
      call void [System.Console]System.Console::WriteLine(string)
      leave Done
    }
    catch [System.Runtime]System.Exception { call void Program::Show(class [System.Runtime]System.Exception) leave Done }
  Done:
    ret
  }

  .method static void Main()
  {
    .entrypoint
    ldftn void Program::MissingMethod() call void Program::Try(method void *())
    ldftn void Program::MissingField() call void Program::Try(method void *())
    ldftn void Program::MissingType() call void Program::Try(method void *())
    ldftn void Program::InvalidProgram() call void Program::Try(method void *())
    ldftn void Program::SameName() call void Program::Try(method void *())
    ret
  }
}
