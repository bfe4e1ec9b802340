// Types that .NET refuses for their variance, layout, overrides or arguments, beside legal ones of the same shape.
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly extern System.Runtime { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly refused_types { }

.class interface abstract Source`1<+T> { .method public abstract virtual instance !T[] Get(class Sink`1<!T> sink) { } }
.class interface abstract Sink`1<-T> { .method public abstract virtual instance void Put(!T item) { } }
.class interface abstract BadArgument`1<+T> { .method public abstract virtual instance void Put(!T item) { } }
.class interface abstract BadResult`1<-T> { .method public abstract virtual instance class Source`1<!T> Get() { } }
.class interface abstract BadParent`1<+T> implements class Sink`1<!T> { }
.class BadClass`1<+T> extends [mscorlib]System.Object { }
.class explicit BadExplicit`1<T> extends [mscorlib]System.Object { .field [0] int32 number }
.class auto Plain extends [mscorlib]System.Object { }
.class sequential BadSequential extends Plain { .field int32 number }
.class interface abstract BadBound`1<+T> { .method public abstract virtual instance void Use<(class Source`1<!T>) U>() { } }
.class interface abstract GoodBound`1<-T> { .method public abstract virtual instance void Use<(!T) U>() { } }
.class abstract Both`2<T, U> extends [mscorlib]System.Object implements class Sink`1<!T>, class Sink`1<!U> { }
.class explicit FarField extends [mscorlib]System.Object { .field [0x10000000] int32 number }
.class explicit Sparse extends [mscorlib]System.Object { .field [0x1000000] object last }

.class Base`1<T> extends [mscorlib]System.Object
{
  .method public newslot virtual instance void Take<(!T) U>() { ret }
  .method public newslot virtual instance void Run() { ret }
}
.class SameBound extends class Base`1<class Plain> { .method public virtual instance void Take<(Plain) U>() { ret } }
.class TighterBound extends class Base`1<object> { .method public virtual instance void Take<(Plain) U>() { ret } }
.class TighterKind extends class Base`1<object>
{
  .method public newslot virtual instance void Other<valuetype U>()
  { .override method instance void class Base`1<object>::Take<[1]>()  ret }
}
.class TwoBodies extends class Base`1<object>
{
  .method public newslot virtual instance void First() { .override method instance void class Base`1<object>::Run()  ret }
  .method public newslot virtual instance void Second() { .override method instance void class Base`1<object>::Run()  ret }
}
.class ReplacedBody extends class Base`1<object>
{
  .method public newslot virtual instance void First() { .override method instance void class Base`1<object>::Run()  ret }
  .method public newslot virtual instance void Second() { .override ReplacedBody::First  ret }
}
.class NoSuchMethod extends [mscorlib]System.Object { .method public newslot virtual instance void Run() { .override NoSuchMethod::Absent  ret } }
.class sealed OnStack extends [mscorlib]System.ValueType
{
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
}

.class Program extends [mscorlib]System.Object
{
  .method static void Name0() noinlining { ldtoken class Source`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name1() noinlining { ldtoken class BadArgument`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name2() noinlining { ldtoken class BadResult`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name3() noinlining { ldtoken class BadParent`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name4() noinlining { ldtoken class BadClass`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name5() noinlining { ldtoken class BadExplicit`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name6() noinlining { ldtoken BadSequential  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name7() noinlining { ldtoken class BadBound`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name8() noinlining { ldtoken class GoodBound`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name9() noinlining { ldtoken class Both`2<int32, string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name10() noinlining { ldtoken class Both`2<int32, int32>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name11() noinlining { ldtoken FarField  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name12() noinlining { ldtoken Sparse  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name13() noinlining { ldtoken SameBound  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name14() noinlining { ldtoken TighterBound  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name15() noinlining { ldtoken TighterKind  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name16() noinlining { ldtoken TwoBodies  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name17() noinlining { ldtoken ReplacedBody  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name18() noinlining { ldtoken NoSuchMethod  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name19() noinlining { ldtoken class Base`1<valuetype OnStack>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name20() noinlining { ldtoken class Plain[] pinned  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }

  .method static void Say(valuetype [mscorlib]System.RuntimeTypeHandle handle)
  {
    ldarg.0  call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
    call void [mscorlib]System.Console::WriteLine(object)
    ret
  }

  .method static void Try(native int code)
  {
    .try { ldarg.0  calli void()  leave DONE }
    catch [mscorlib]System.TypeLoadException
    {
      callvirt instance string [mscorlib]System.Exception::get_Message()
      call void [mscorlib]System.Console::WriteLine(string)
      leave DONE
    }
  DONE:
    ret
  }

  // For the cases where cilc's message says more than .NET's.
  .method static void TryBriefly(native int code)
  {
    .try { ldarg.0  calli void()  leave DONE }
    catch [mscorlib]System.TypeLoadException { pop  ldstr "refused"  call void [mscorlib]System.Console::WriteLine(string)  leave DONE }
  DONE:
    ret
  }

  .method static void Main()
  {
    .entrypoint
    ldftn void Program::Name0()  call void Program::Try(native int)
    ldftn void Program::Name1()  call void Program::Try(native int)
    ldftn void Program::Name2()  call void Program::Try(native int)
    ldftn void Program::Name3()  call void Program::Try(native int)
    ldftn void Program::Name4()  call void Program::Try(native int)
    ldftn void Program::Name5()  call void Program::Try(native int)
    ldftn void Program::Name6()  call void Program::Try(native int)
    ldftn void Program::Name7()  call void Program::TryBriefly(native int)
    ldftn void Program::Name8()  call void Program::Try(native int)
    ldftn void Program::Name9()  call void Program::Try(native int)
    ldftn void Program::Name10()  call void Program::Try(native int)
    ldftn void Program::Name11()  call void Program::TryBriefly(native int)
    ldftn void Program::Name12()  call void Program::Try(native int)
    ldftn void Program::Name13()  call void Program::Try(native int)
    ldftn void Program::Name14()  call void Program::Try(native int)
    ldftn void Program::Name15()  call void Program::Try(native int)
    ldftn void Program::Name16()  call void Program::Try(native int)
    ldftn void Program::Name17()  call void Program::Try(native int)
    ldftn void Program::Name18()  call void Program::Try(native int)
    ldftn void Program::Name19()  call void Program::Try(native int)
    ldftn void Program::Name20()  call void Program::Try(native int)
    ret
  }
}
