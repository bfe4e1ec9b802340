// test: optimised
// Evaluation-stack rules: int32 mixed with native int, implicit narrowing, values left on the stack across
// branches, loops and switches, merges of different types, and irreducible control flow.
.assembly extern System.Console { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly il_stack { }

// A global method, outside any class.
.method public static void Show(string label, int64 n)
{
  ldstr "{0}: {1}"  ldarg.0  ldarg.1  box [mscorlib]System.Int64
  call void [System.Console]System.Console::WriteLine(string, object, object)
  ret
}

.class abstract sealed Program extends [mscorlib]System.Object
{
  .field static int32 counter

  .method static void Mixed(int32 small, native int big) noinlining
  {
    .locals init (native int wide, int32 narrow, int64[] items)
    ldstr "int32 + native"  ldarg small  ldarg big  add  conv.i8  call void Show(string, int64)
    ldstr "native * int32"  ldarg big  ldarg small  mul  conv.i8  call void Show(string, int64)
    ldstr "native / int32"  ldarg big  ldarg small  div  conv.i8  call void Show(string, int64)
    ldstr "native & int32"  ldarg big  ldarg small  and  conv.i8  call void Show(string, int64)
    ldstr "int32 < native"  ldarg small  ldarg big  clt  conv.i8  call void Show(string, int64)
    ldstr "int32 << native"  ldarg small  ldc.i4.4  conv.i  shl  conv.i8  call void Show(string, int64)
    ldstr "conv.u"  ldarg small  conv.u  conv.u8  call void Show(string, int64)
    ldarg small  stloc wide
    ldstr "stored as native"  ldloc wide  conv.i8  call void Show(string, int64)
    ldarg big  stloc narrow
    ldstr "stored as int32"  ldloc narrow  conv.i8  call void Show(string, int64)
    ldc.i4.3  conv.i  newarr [mscorlib]System.Int64  stloc items
    ldloc items  ldc.i4.2  conv.i  ldc.i8 77  stelem.i8
    ldstr "byref + int32"  ldloc items  ldc.i4.0  ldelema [mscorlib]System.Int64  ldc.i4 16  add  ldind.i8  call void Show(string, int64)
    .try { ldstr "native index"  ldloc items  ldarg big  ldc.i4.5  sub  ldelem.i8  call void Show(string, int64)  leave.s DONE }
    catch [mscorlib]System.IndexOutOfRangeException { pop  ldstr "index out of range"  ldarg big  ldc.i4.5  sub  conv.i8  call void Show(string, int64)  leave.s DONE }
  DONE:
    ret
  }

  .method static int8 ReturnsByte(int32 n) noinlining { ldarg.0  ret }
  .method static int32 TakesUInt16(unsigned int16 n) noinlining { ldarg.0  ret }

  .method static void Narrowing(int32 n) noinlining
  {
    .locals init (int8 b, bool flag, float32 single)
    ldarg n  stloc b
    ldstr "int8 local"  ldloc b  conv.i8  call void Show(string, int64)
    ldarg n  stloc flag
    ldstr "bool local"  ldloc flag  conv.i8  call void Show(string, int64)
    ldstr "int8 result"  ldarg n  call int8 Program::ReturnsByte(int32)  conv.i8  call void Show(string, int64)
    ldstr "uint16 argument"  ldarg n  call int32 Program::TakesUInt16(unsigned int16)  conv.i8  call void Show(string, int64)
    ldc.r8 16777217.0  stloc single
    ldstr "float32 local + float64"  ldloc single  ldc.r8 3.0  add  conv.i8  call void Show(string, int64)
    ldstr "conv.r.un"  ldarg n  neg  conv.r.un  conv.i8  call void Show(string, int64)
    ret
  }

  // The label and the running product stay on the stack for the whole loop.
  .method static void Factorial(int32 n)
  {
    ldstr "factorial"  ldc.i8 1
  LOOP:
    ldarg n  conv.i8  mul
    ldarg n  ldc.i4.1  sub  dup  starg n
    brtrue.s LOOP
    call void Show(string, int64)
    ret
  }

  .method static void Choose(int32 op)
  {
    ldstr "switch"  ldc.i8 84  ldc.i8 5
    ldarg op  switch (PLUS, MINUS, SHARED, SHARED)
    pop  br.s JOIN
  PLUS:   add  br.s JOIN
  MINUS:  neg  br.s PLUS
  SHARED: rem
  JOIN:
    call void Show(string, int64)
    ret
  }

  .method static void Merge(bool first)
  {
    ldarg first  brtrue.s TEXT
    ldc.i4.1  ldc.i4.2  newobj instance void [mscorlib]System.Version::.ctor(int32, int32)
    ldc.r8 2.5  br.s JOIN
  TEXT:
    ldstr "string"  ldc.r4 0.25
  JOIN:
    ldc.r8 100.0  mul  conv.i4  stsfld int32 Program::counter
    callvirt instance string [mscorlib]System.Object::ToString()
    ldsfld int32 Program::counter  conv.i8  call void Show(string, int64)
    ret
  }

  // A loop with two entry points, carrying one value on the stack.
  .method static void Irreducible(int32 n)
  {
    ldstr "irreducible"  ldc.i8 1
    ldarg n  ldc.i4.1  and  brtrue.s TRIPLE
  BUMP:
    ldc.i8 2  add
    ldarg n  ldc.i4.1  sub  dup  starg n  brfalse.s DONE
  TRIPLE:
    ldc.i8 3  mul
    ldarg n  ldc.i4.1  sub  dup  starg n  brtrue.s BUMP
  DONE:
    call void Show(string, int64)
    ret
  }

  .method static void Bump() { ldsfld int32 Program::counter  ldc.i4.1  add  stsfld int32 Program::counter  ret }

  // A value already loaded must not change when its source is overwritten.
  .method static void Snapshots()
  {
    .locals init (int64 x, int64 y)
    ldc.i8 3  stloc x  ldc.i8 40  stloc y
    ldloc x  ldloc y  stloc x  stloc y
    ldstr "swap"  ldloc x  ldloc y  sub  call void Show(string, int64)
    ldstr "through address"  ldloc x  ldloca x  ldc.i8 1  stind.i8  ldloc x  add  call void Show(string, int64)
    ldstr "across call"  ldsfld int32 Program::counter  call void Program::Bump()  ldsfld int32 Program::counter  sub  conv.i8
    call void Show(string, int64)
    .try { ldc.i4.1  ldstr "leave empties the stack"  leave.s DONE }
    finally { ldstr "finally"  ldloc y  call void Show(string, int64)  endfinally }
  DONE:
    ret
  }

  .method static void Main()
  {
    .entrypoint
    ldc.i4 -3  ldc.i8 0x100000007  conv.i  call void Program::Mixed(int32, native int)
    ldc.i4 0x123F5  call void Program::Narrowing(int32)
    ldc.i4 20  call void Program::Factorial(int32)
    ldc.i4.0  call void Program::Choose(int32)
    ldc.i4.1  call void Program::Choose(int32)
    ldc.i4.3  call void Program::Choose(int32)
    ldc.i4.m1  call void Program::Choose(int32)
    ldc.i4.1  call void Program::Merge(bool)
    ldc.i4.0  call void Program::Merge(bool)
    ldc.i4.6  call void Program::Irreducible(int32)
    ldc.i4.7  call void Program::Irreducible(int32)
    call void Program::Snapshots()
    ret
  }
}
