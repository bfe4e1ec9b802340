// test: jit
// Bodies that .NET refuses, beside unusual ones that it runs.
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly extern System.Runtime { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly refused_methods { }

.class sealed OnStack extends [mscorlib]System.ValueType
{
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
}

.class Replacing extends [mscorlib]System.Object
{
  .method public specialname rtspecialname instance void .ctor() { ldarg.0  call instance void [mscorlib]System.Object::.ctor()  ret }
  .method public newslot virtual instance string Old() { ldstr "old body"  ret }
  .method public newslot virtual instance string New() { .override Replacing::Old  ldstr "new body"  ret }
}

.class explicit Sparse extends [mscorlib]System.Object
{
  .field [0x1000000] public string last
  .method public specialname rtspecialname instance void .ctor() { ldarg.0  call instance void [mscorlib]System.Object::.ctor()  ret }
}

.class Program extends [mscorlib]System.Object
{
  .method static void StackUnderLocalloc() noinlining
  {
    ldc.i4.1  ldc.i4.8  localloc  pop  pop  ret
  }

  .method static void LocallocInCatch() noinlining
  {
    .try { ldnull  throw } catch [mscorlib]System.Object { pop  ldc.i4.8  localloc  pop  leave END } END: ret
  }

  .method static void LocallocInTry() noinlining
  {
    .try { ldc.i4.8  localloc  pop  leave END } finally { endfinally } END: ret
  }

  .method static void BranchIntoCatch() noinlining
  {
    br IN  .try { leave END } catch [mscorlib]System.Object { pop  IN: leave END } END: ret
  }

  .method static void BranchOutOfCatch() noinlining
  {
    .try { ldnull  throw } catch [mscorlib]System.Object { pop  br END } END: ret
  }

  .method static void LeaveFinally() noinlining
  {
    .try { ldnull  throw } finally { leave END } END: ret
  }

  .method static void LeaveFilter() noinlining
  {
    .try { ldnull  throw } filter { pop  leave END  ldc.i4.1  endfilter } { pop  leave END } END: ret
  }

  .method static void LeaveWithinFinally() noinlining
  {
    .try { leave END } finally { .try { ldnull  throw } catch [mscorlib]System.Object { pop  leave ON } ON: endfinally } END: ret
  }

  .method static void ArrayOfVoid() noinlining
  {
    ldc.i4.1  newarr [mscorlib]System.Void  pop  ret
  }

  .method static void TooManyDimensions() noinlining
  {
    .maxstack 33
    ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 ldc.i4.0 
    newobj instance void int8[,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,]::.ctor(int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32)  pop  ret
  }

  .method static void UnusedBoxOfRefStruct() noinlining
  {
    .locals init (valuetype OnStack)  ldloc.0  box OnStack  pop  ret
  }

  .method static void CallOfReplacedMethod() noinlining
  {
    newobj instance void Replacing::.ctor()  call instance string Replacing::Old()  call void [mscorlib]System.Console::WriteLine(string)  ret
  }

  .method static void CallOfBaseOfType() noinlining
  {
    ldtoken Program  call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
    call instance valuetype [mscorlib]System.RuntimeTypeHandle [mscorlib]System.Type::get_TypeHandle()  pop  ret
  }

  .method static void FarReference() noinlining
  {
    newobj instance void Sparse::.ctor()  dup
    ldc.i4.s 120  ldc.i4.3  newobj instance void [mscorlib]System.String::.ctor(char, int32)  stfld string Sparse::last
    call void [mscorlib]System.GC::Collect()  ldfld string Sparse::last  call void [mscorlib]System.Console::WriteLine(string)  ret
  }

  .method static void Try(string name, native int code)
  {
    ldarg.0  ldstr ": "  call string [mscorlib]System.String::Concat(string, string)  call void [mscorlib]System.Console::Write(string)
    .try { ldarg.1  calli void()  ldstr "runs"  call void [mscorlib]System.Console::WriteLine(string)  leave DONE }
    catch [mscorlib]System.Exception
    {
      callvirt instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()  call void [mscorlib]System.Console::WriteLine(object)
      leave DONE
    }
  DONE:
    ret
  }

  .method static void Main()
  {
    .entrypoint
    ldstr "StackUnderLocalloc"  ldftn void Program::StackUnderLocalloc()  call void Program::Try(string, native int)
    ldstr "LocallocInCatch"  ldftn void Program::LocallocInCatch()  call void Program::Try(string, native int)
    ldstr "LocallocInTry"  ldftn void Program::LocallocInTry()  call void Program::Try(string, native int)
    ldstr "BranchIntoCatch"  ldftn void Program::BranchIntoCatch()  call void Program::Try(string, native int)
    ldstr "BranchOutOfCatch"  ldftn void Program::BranchOutOfCatch()  call void Program::Try(string, native int)
    ldstr "LeaveFinally"  ldftn void Program::LeaveFinally()  call void Program::Try(string, native int)
    ldstr "LeaveFilter"  ldftn void Program::LeaveFilter()  call void Program::Try(string, native int)
    ldstr "LeaveWithinFinally"  ldftn void Program::LeaveWithinFinally()  call void Program::Try(string, native int)
    ldstr "ArrayOfVoid"  ldftn void Program::ArrayOfVoid()  call void Program::Try(string, native int)
    ldstr "TooManyDimensions"  ldftn void Program::TooManyDimensions()  call void Program::Try(string, native int)
    ldstr "UnusedBoxOfRefStruct"  ldftn void Program::UnusedBoxOfRefStruct()  call void Program::Try(string, native int)
    ldstr "CallOfReplacedMethod"  ldftn void Program::CallOfReplacedMethod()  call void Program::Try(string, native int)
    ldstr "CallOfBaseOfType"  ldftn void Program::CallOfBaseOfType()  call void Program::Try(string, native int)
    ldstr "FarReference"  ldftn void Program::FarReference()  call void Program::Try(string, native int)
    ret
  }
}
