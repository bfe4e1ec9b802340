// test: jit
// test: optimised
// Opcodes and clauses that C# rarely or never emits: jmp, calli, tail., cpblk, initblk, cpobj, unaligned.,
// ckfinite, typed references, fault blocks and throwing an object that is not an Exception.
.assembly extern System.Runtime { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern System.Console { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly il_opcodes { }

.class sealed sequential Pair extends [mscorlib]System.ValueType
{
  .field public int64 Number
  .field public string Text
}

.class abstract sealed Program extends [mscorlib]System.Object
{
  .method static void Show(string label, int64 n)
  {
    ldstr "{0}: {1} (0x{1:X})"  ldarg.0  ldarg.1  box [mscorlib]System.Int64
    call void [System.Console]System.Console::WriteLine(string, object, object)
    ret
  }
  .method static void Say(object text) { ldarg.0  call void [System.Console]System.Console::WriteLine(object)  ret }

  .method static int64 Digits(int32 a, int64 b, float64 c)
  {
    ldarg.0  ldc.i4 100  mul  conv.i8  ldarg.1  ldc.i8 10  mul  add  ldarg.2  conv.i8  add  ret
  }
  .method static int64 Jump(int32 a, int64 b, float64 c)
  {
    ldc.i4.7  starg.s a
    jmp int64 Program::Digits(int32, int64, float64)
  }
  .method static int64 CountDown(int32 n, int64 total)
  {
    ldarg.0  brtrue.s MORE
    ldarg.1  ret
  MORE:
    ldarg.0  ldc.i4.1  sub  ldarg.1  ldarg.0  conv.i8  add
    ldftn int64 Program::CountDown(int32, int64)
    tail. calli int64(int32, int64)
    ret
  }

  .method static void Calls()
  {
    ldstr "jmp"  ldc.i4.1  ldc.i8 2  ldc.r8 3.9  call int64 Program::Jump(int32, int64, float64)
    call void Program::Show(string, int64)
    ldstr "calli"  ldc.i4.4  ldc.i8 5  ldc.r8 6.0  ldftn int64 Program::Digits(int32, int64, float64)
    calli int64(int32, int64, float64)  call void Program::Show(string, int64)
    ldstr "tail. calli"  ldc.i4 3000000  ldc.i8 0  call int64 Program::CountDown(int32, int64)
    call void Program::Show(string, int64)
    ldc.i4 1234  box [mscorlib]System.Int32  dup
    ldvirtftn instance string [mscorlib]System.Object::ToString()
    calli instance string()  call void Program::Say(object)
    // A non-virtual call reaches Object.ToString even though String overrides it.
    ldstr "text"  call instance string [mscorlib]System.Object::ToString()  call void Program::Say(object)
    ret
  }

  .method static void Blocks()
  {
    .locals init (native int p, valuetype Pair a, valuetype Pair b)
    ldc.i4 32  localloc  stloc p
    ldloc p  ldc.i4.2  add  ldc.i4 0x1AB  ldc.i4.3  unaligned. 1 initblk
    ldstr "initblk"  ldloc p  ldind.i8  call void Program::Show(string, int64)
    ldloc p  ldc.i4 9  add  ldc.i8 0x0102030405060708  unaligned. 1 stind.i8
    ldstr "unaligned."  ldloc p  ldc.i4 11  add  unaligned. 1 volatile. ldind.u4  conv.u8  call void Program::Show(string, int64)
    ldloc p  ldc.i4 24  add  ldloc p  ldc.i4.4  add  ldc.i4.7  unaligned. 1 cpblk
    ldstr "cpblk"  ldloc p  ldc.i4 24  add  ldind.i8  call void Program::Show(string, int64)

    ldloca a  ldc.i8 -5  stfld int64 Pair::Number
    ldloca a  ldstr "cpobj"  stfld string Pair::Text
    ldloca b  ldloca a  cpobj Pair
    ldloca a  initobj Pair
    ldloc b  ldfld string Pair::Text  ldloc b  ldfld int64 Pair::Number  call void Program::Show(string, int64)
    ldstr "unbox in place"  ldloc b  box Pair  dup
    unbox Pair  ldc.i8 99  stfld int64 Pair::Number
    unbox.any Pair  ldfld int64 Pair::Number  call void Program::Show(string, int64)
    ret
  }

  .method static void Finite(float64 x)
  {
    .try { ldarg.0  ckfinite  box [mscorlib]System.Double  call void Program::Say(object)  leave.s DONE }
    catch [mscorlib]System.ArithmeticException { pop  ldstr "not finite"  call void Program::Say(object)  leave.s DONE }
  DONE:
    ret
  }

  .method static void Increment(typedref r)
  {
    ldarg.0  refanytype
    call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
    call void Program::Say(object)
    .try { ldarg.0  refanyval [mscorlib]System.Int64  dup  ldind.i8  ldc.i8 1  add  stind.i8  leave.s DONE }
    catch [mscorlib]System.InvalidCastException { pop  ldstr "wrong typed reference"  call void Program::Say(object)  leave.s DONE }
  DONE:
    ret
  }

  .method static void Faulting(object thrown)
  {
    .try
    {
      .try
      {
        .try { ldarg.0  brfalse.s QUIET  ldarg.0  throw  QUIET: leave DONE }
        fault { ldstr "  fault"  call void Program::Say(object)  endfinally }
      }
      finally { ldstr "  finally"  call void Program::Say(object)  endfinally }
    }
    filter { ldstr "  filter"  call void Program::Say(object)  isinst [mscorlib]System.String  ldnull  cgt.un  endfilter }
    { call void Program::Say(object)  leave DONE }
  DONE:
    ret
  }

  .method static void Main()
  {
    .entrypoint
    .locals init (int64 n, string s)
    call void Program::Calls()
    call void Program::Blocks()
    ldc.r8 2.5  call void Program::Finite(float64)
    ldc.r8 1.0  ldc.r8 0.0  div  call void Program::Finite(float64)
    ldc.r8 0.0  dup  div  call void Program::Finite(float64)
    ldc.i8 41  stloc n
    ldloca n  mkrefany [mscorlib]System.Int64  call void Program::Increment(typedref)
    ldloca s  mkrefany [mscorlib]System.String  call void Program::Increment(typedref)
    ldstr "mkrefany"  ldloc n  call void Program::Show(string, int64)
    ldstr "leaving normally"  call void Program::Say(object)
    ldnull  call void Program::Faulting(object)
    ldstr "throwing a string"  call void Program::Say(object)
    ldstr "  caught the string itself"  call void Program::Faulting(object)
    ret
  }
}
