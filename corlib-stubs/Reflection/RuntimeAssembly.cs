using System;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

// What only metadata tells of an assembly. System/Reflection/RuntimeAssembly.cs has its identity.
[Patch(typeof(RuntimeAssembly))]
public static unsafe class RuntimeAssemblyMetadataPatch
{
    private const int AssemblyToken = 0x20000001;

    [DllImport(Intrinsics.Runtime)]
    private static extern MethodEntity* cilc_reflect_entry_point(AssemblyEntity* assembly);

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_reflect_reference(AssemblyEntity* assembly, int index, out AssemblyRow reference);

    public static int GetTokenInternal(RuntimeAssembly assembly) => AssemblyToken;

    public static void GetEntryPoint(QCallAssembly assembly, ObjectHandleOnStack result) =>
        Unsafe.AsRef<object?>(result._ptr) =
        MethodEntity.Stub((MethodEntity*)Failures.Check(cilc_reflect_entry_point(Of(assembly))));

    public static Type? GetTypeCore(RuntimeAssembly self, string name, ReadOnlySpan<string> nested,
        bool throwOnFileNotFound, bool ignoreCase)
    {
        try
        {
            RuntimeType? type = TypeFinder.TopLevel(AssemblyEntity.Of(self), name, ignoreCase);
            foreach (string inner in nested) type = type is null ? null : TypeFinder.Nested(type, inner, ignoreCase);
            return type;
        }
        catch (FileNotFoundException) when (!throwOnFileNotFound)
        {
            return null;
        }
    }

    public static Type[] GetExportedTypes(RuntimeAssembly self)
    {
        AssemblyEntity* assembly = AssemblyEntity.Of(self);
        var types = new RuntimeType.ListBuilder<Type>();
        for (int row = 2; row <= Rows.Count(assembly, MetadataTokenType.TypeDef); row++)
        {
            if (IsVisible(assembly, Rows.Token(MetadataTokenType.TypeDef, row))) types.Add(Tokens.TypeAt(self.GetManifestModule(), row));
        }
        return types.ToArray();
    }

    // Nested types are left to the caller.
    public static void GetForwardedType(QCallAssembly assembly, MetadataToken token, ObjectHandleOnStack result)
    {
        if (Rows.Table(Rows.Parent(Of(assembly), token)) != MetadataTokenType.AssemblyRef) return;

        string name = Rows.FullName(Of(assembly), token);
        Unsafe.AsRef<object>(result._ptr) = TypeFinder.TopLevel(Of(assembly), name, ignoreCase: false) ??
            throw new TypeLoadException(SR.Format(SR.TypeLoad_ResolveTypeFromAssembly, name,
                CText.Decode(((AssemblyIdentity*)assembly._assembly)->FullName)), name);
    }

    public static AssemblyName[] GetReferencedAssemblies(RuntimeAssembly self)
    {
        var names = new AssemblyName[Rows.Count(AssemblyEntity.Of(self), MetadataTokenType.AssemblyRef)];
        for (int i = 0; i < names.Length; i++)
        {
            cilc_reflect_reference(AssemblyEntity.Of(self), i, out AssemblyRow row);
            bool hasKey = (row.Flags & AssemblyNameFlags.PublicKey) != 0;
            names[i] = new AssemblyName
            {
                _name = CText.Decode(row.Name),
                _version = new Version(row.Major, row.Minor, row.Build, row.Revision),
                _cultureInfo = new CultureInfo(CText.Decode(row.Culture)!),
                _publicKey = hasKey ? row.Key.Span.ToArray() : null,
                _publicKeyToken = hasKey ? null : row.Key.Span.ToArray(),
                _flags = row.Flags,
            };
        }
        return names;
    }

    public static Module? GetModule(RuntimeAssembly self, string name)
    {
        if (name is null) throw new ArgumentNullException(null, "File name cannot be null.");
        if (name.Length == 0) throw new ArgumentException("Empty file name is not legal.");
        return name.Equals(self.ManifestModule.ScopeName, StringComparison.OrdinalIgnoreCase)
            ? self.ManifestModule : null;
    }

    public static string[] GetManifestResourceNames(RuntimeAssembly self) =>
        ManifestResources.Names(AssemblyEntity.Of(self));

    public static byte* GetResource(QCallAssembly assembly, string name, out uint length)
    {
        Blob contents = ManifestResources.Find(Unsafe.AsRef<RuntimeAssembly>(assembly._ptr), name, out _);
        length = (uint)contents.Size;
        return contents.Data;
    }

    public static ManifestResourceInfo? GetManifestResourceInfo(RuntimeAssembly self, string name)
    {
        const ResourceLocation Here = ResourceLocation.Embedded | ResourceLocation.ContainedInManifestFile;
        if (ManifestResources.Find(self, name, out RuntimeAssembly holder).Data == null) return null;
        return holder == self
            ? new(null, null, Here) : new(holder, null, Here | ResourceLocation.ContainedInAnotherAssembly);
    }

    private static AssemblyEntity* Of(QCallAssembly assembly) =>
        AssemblyEntity.Of((AssemblyIdentity*)assembly._assembly);

    private static bool IsVisible(AssemblyEntity* assembly, int type) =>
        ((TypeAttributes)Rows.Flags(assembly, type) & TypeAttributes.VisibilityMask) switch
        {
            TypeAttributes.NestedPublic => IsVisible(assembly, Rows.Parent(assembly, type)),
            var visibility => visibility == TypeAttributes.Public,
        };
}

[Patch(typeof(System.Reflection.Metadata.AssemblyExtensions))]
public static unsafe class AssemblyExtensionsPatch
{
    [DllImport(Intrinsics.Runtime)] private static extern Blob cilc_reflect_raw_metadata(AssemblyEntity* assembly);

    public static bool InternalTryGetRawMetadata(QCallAssembly assembly, ref byte* data, ref int length)
    {
        Blob metadata = cilc_reflect_raw_metadata(AssemblyEntity.Of((AssemblyIdentity*)assembly._assembly));
        data = metadata.Data;
        length = metadata.Size;
        return data != null;
    }
}
