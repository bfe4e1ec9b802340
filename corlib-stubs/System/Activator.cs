using System;
using System.Reflection;

namespace Cilc.Patches;

[Patch(typeof(Activator))]
public static class ActivatorPatch
{
    public static T CreateInstance<T>() where T : allows ref struct
    {
        if (!Intrinsics.HasPublicDefaultConstructor<T>()) throw Objects.NoDefaultConstructor((RuntimeType)typeof(T));

        try
        {
            return Intrinsics.Construct<T>();
        }
        catch (Exception cause)
        {
            throw new TargetInvocationException(cause);
        }
    }
}
