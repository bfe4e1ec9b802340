// What only IL can ask for: an object of an abstract class, the address of a method with no implementation, and
// statics that share their bytes in the image.
.assembly extern System.Console { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly il_loading { }

.data Pair = { int32(1), int32(2) }
.data Next = int32(3)

.class abstract Shape extends [mscorlib]System.Object
{
  .method public specialname rtspecialname instance void .ctor() { ret }
}

.class interface abstract IFirst
{
  .method public newslot virtual instance int32 Get(float64 unused) { ldc.i4.1  ret }
}

.class interface abstract IAgain implements IFirst
{
  .method private final abstract virtual instance int32 Get(float64 unused) { .override IFirst::Get }
}

.class Lacking extends [mscorlib]System.Object implements IAgain
{
  .method public specialname rtspecialname instance void .ctor() { ret }
}

.class abstract sealed Program extends [mscorlib]System.Object
{
  .field static int64 whole at Pair
  .field static int32 low at Pair
  .field static int32 next at Next

  .method static void Create() noinlining
  {
    newobj instance void Shape::.ctor()  pop  ret
  }

  .method static void Address(class IFirst target) noinlining
  {
    ldarg.0  ldvirtftn instance int32 IFirst::Get(float64)
    ldc.i4.0  conv.i  cgt.un  call void [System.Console]System.Console::WriteLine(bool)
    ret
  }

  .method static void Main()
  {
    .entrypoint
    .try { call void Program::Create()  leave.s CREATED }
    catch [mscorlib]System.InvalidOperationException
    {
      callvirt instance string [mscorlib]System.Exception::get_Message()
      call void [System.Console]System.Console::WriteLine(string)  leave.s CREATED
    }
  CREATED:
    .try { newobj instance void Lacking::.ctor()  call void Program::Address(class IFirst)  leave.s TAKEN }
    catch [mscorlib]System.Exception
    {
      call instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()
      call void [System.Console]System.Console::WriteLine(object)  leave.s TAKEN
    }
  TAKEN:
    ldc.i4.7  stsfld int32 Program::low
    ldsfld int64 Program::whole  call void [System.Console]System.Console::WriteLine(int64)
    ldc.i4.s 9  stsfld int32 Program::next
    ldsflda int32 Program::low  ldc.i4.8  add  ldind.i4  call void [System.Console]System.Console::WriteLine(int32)
    ret
  }
}
