// Types that .NET refuses for their variance or layout, beside legal ones of the same shape.
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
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

.class Program extends [mscorlib]System.Object
{
  .method static void Name0() noinlining { ldtoken class Source`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name1() noinlining { ldtoken class BadArgument`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name2() noinlining { ldtoken class BadResult`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name3() noinlining { ldtoken class BadParent`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name4() noinlining { ldtoken class BadClass`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name5() noinlining { ldtoken class BadExplicit`1<string>  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }
  .method static void Name6() noinlining { ldtoken BadSequential  call void Program::Say(valuetype [mscorlib]System.RuntimeTypeHandle)  ret }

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
    ret
  }
}
