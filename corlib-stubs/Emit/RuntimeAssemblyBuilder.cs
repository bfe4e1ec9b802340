using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Cilc.Patches;

[Patch(typeof(RuntimeAssemblyBuilder))]
public static unsafe class RuntimeAssemblyBuilderPatch
{
    private const int Sha1 = 0x8004;

    [DllImport(Intrinsics.Runtime)]
    private static extern AssemblyIdentity* cilc_reflect_emit_assembly(AssemblyRow* name, int hashAlgorithm,
        Blob versionId);

    public static RuntimeAssembly CreateDynamicAssembly(AssemblyLoadContext context, AssemblyName name,
        AssemblyBuilderAccess access)
    {
        if (string.IsNullOrEmpty(name.Name)) throw new ArgumentException("AssemblyName.Name cannot be null or an empty string.");

        Guid versionId = Guid.NewGuid();
        byte[] key = name.GetPublicKey() ?? [];
        Version version = name.Version ?? new();
        RuntimeAssembly assembly;
        fixed (byte* simpleName = CText.Encode(name.Name), culture = CText.Encode(name.CultureName ?? ""), keyBytes = key)
        {
            var row = new AssemblyRow
            {
                Name = simpleName,
                Culture = culture,
                Major = (ushort)version.Major,
                Minor = (ushort)version.Minor,
                Build = (ushort)Math.Max(version.Build, 0),
                Revision = (ushort)Math.Max(version.Revision, 0),
                Flags = name.RawFlags,
                Key = new(keyBytes, key.Length),
            };
            int hashAlgorithm = name._hashAlgorithm == 0 ? Sha1 : (int)name._hashAlgorithm;
            assembly = Assemblies.AssemblyFor(cilc_reflect_emit_assembly(&row, hashAlgorithm,
                new((byte*)&versionId, sizeof(Guid))));
        }
        PlugIn.AddEmitted(assembly, LoadContext.Of(context), access == AssemblyBuilderAccess.RunAndCollect);
        AssemblyLoadContext.OnAssemblyLoad(assembly);
        return assembly;
    }
}
