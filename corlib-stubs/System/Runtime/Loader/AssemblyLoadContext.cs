using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Cilc.Patches;

// The default context is the only one, and holds every assembly from the start.
[Patch(typeof(AssemblyLoadContext))]
public static unsafe class AssemblyLoadContextPatch
{
    public static bool IsTracingEnabled() => false;

    public static nint InitializeAssemblyLoadContext(nint handle, bool isDefault, bool isCollectible) => isDefault
        ? handle
        : throw new PlatformNotSupportedException("cilc does not support a second AssemblyLoadContext.");

    public static nint GetLoadContextForAssembly(QCallAssembly assembly) => 0;

    public static Assembly[] GetLoadedAssemblies()
    {
        var assemblies = new Assembly[Assemblies.Count()];
        for (int i = 0; i < assemblies.Length; i++) assemblies[i] = Assemblies.AssemblyFor(Assemblies.At(i));
        return assemblies;
    }
}
