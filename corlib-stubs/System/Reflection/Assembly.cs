using System;
using System.Reflection;

namespace Cilc.Patches;

[Patch(typeof(Assembly))]
public static unsafe class AssemblyPatch
{
    public static RuntimeAssembly GetEntryAssemblyInternal() => Assemblies.AssemblyFor(Assemblies.At(0));

    public static uint GetAssemblyCount() => (uint)AppDomain.CurrentDomain.GetAssemblies().Length;
}
