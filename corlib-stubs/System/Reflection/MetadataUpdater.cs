using System;
using System.Reflection.Metadata;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

// As under dotnet without a debugger or hot reload.
[Patch(typeof(MetadataUpdater))]
public static unsafe class MetadataUpdaterPatch
{
    public static bool IsApplyUpdateSupported() => false;

    public static void ApplyUpdate(
        QCallAssembly assembly, byte* metadata, int metadataSize, byte* il, int ilSize, byte* pdb, int pdbSize) =>
        throw new InvalidOperationException("The assembly can not be edited or changed.");
}
