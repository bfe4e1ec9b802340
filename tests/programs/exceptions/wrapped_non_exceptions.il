// With WrapNonExceptionThrows, clauses see a RuntimeWrappedException.
.assembly extern System.Runtime { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern System.Console { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly app
{
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.RuntimeCompatibilityAttribute::.ctor() =
    (01 00 01 00 54 02 16 57 72 61 70 4E 6F 6E 45 78 63 65 70 74 69 6F 6E 54 68 72 6F 77 73 01)
}

.class abstract sealed Program extends [System.Runtime]System.Object
{
  .method static void Show(object thrown)
  {
    ldarg.0
    callvirt instance class [System.Runtime]System.Type [System.Runtime]System.Object::GetType()
    call void [System.Console]System.Console::WriteLine(object)
    ret
  }

  .method static void ThrowTwice()
  {
    .try { ldstr "text" throw }
    catch [System.Runtime]System.Object { call void Program::Show(object) rethrow }
  }

  .method static void Main()
  {
    .entrypoint
    .try { call void Program::ThrowTwice() leave Filter }
    catch [System.Runtime]System.Exception { pop ldstr "as an Exception" call void [System.Console]System.Console::WriteLine(string) leave Filter }
    catch [System.Runtime]System.String { call void [System.Console]System.Console::WriteLine(string) leave Filter }
  Filter:
    .try { ldc.i4.1 box [System.Runtime]System.Int32 throw }
    filter { call void Program::Show(object) ldc.i4.1 endfilter }
    { call void Program::Show(object) leave Done }
  Done:
    ret
  }
}
