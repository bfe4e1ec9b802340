using System;
using System.Configuration.Assemblies;
using System.Globalization;
using System.Reflection;

namespace Cilc.Patches;

// What an assembly's identity tells, in a program with or without metadata.
[Patch(typeof(RuntimeAssembly))]
public static unsafe class RuntimeAssemblyPatch
{
    [Target(".ctor")]
    public static void Construct(RuntimeAssembly self) { }

    [Target("get_FullName")]
    public static string GetFullName(RuntimeAssembly self) =>
        self.m_fullname ??= CText.Decode(Identity(self)->FullName)!;

    [Target("get_ImageRuntimeVersion")]
    public static string GetImageRuntimeVersion(RuntimeAssembly self) => CText.Decode(Identity(self)->RuntimeVersion)!;

    [Target("get_IsDynamic")]
    public static bool IsDynamic(RuntimeAssembly self) => Intrinsics.HasMetadata && PlugIn.Of(self) is { IsEmitted: true };

    public static string? GetCodeBase(RuntimeAssembly self) =>
        self.IsDynamic ? null : self.Location is [_, ..] path ? "file://" + path : "";

    public static string GetSimpleName(RuntimeAssembly self) => CText.Decode(Identity(self)->Name)!;

    public static Version GetVersion(RuntimeAssembly self)
    {
        AssemblyIdentity* identity = Identity(self);
        return new Version(identity->Major, identity->Minor, identity->Build, identity->Revision);
    }

    public static CultureInfo GetLocale(RuntimeAssembly self) =>
        CText.Decode(Identity(self)->Culture) is [_, ..] culture
            ? CultureInfo.GetCultureInfo(culture)
            : CultureInfo.InvariantCulture;

    public static byte[] GetPublicKey(RuntimeAssembly self) =>
        new ReadOnlySpan<byte>(Identity(self)->PublicKey, Identity(self)->PublicKeySize).ToArray();

    public static AssemblyNameFlags GetFlags(RuntimeAssembly self) => Identity(self)->Flags;

    public static AssemblyName GetName(RuntimeAssembly self, bool copiedName)
    {
        var name = new AssemblyName { Name = GetSimpleName(self), Version = GetVersion(self) };
        name.CultureInfo = GetLocale(self);
        name.SetPublicKey(GetPublicKey(self));
        name.RawFlags = GetFlags(self) | AssemblyNameFlags.PublicKey;
        name._codeBase = GetCodeBase(self);
        name._hashAlgorithm = (AssemblyHashAlgorithm)Identity(self)->HashAlgorithm;
        name.SetProcArchIndex(PortableExecutableKinds.ILOnly, ImageFileMachine.I386);
        return name;
    }

    public static RuntimeModule GetManifestModule(RuntimeAssembly self) => Assemblies.ModuleFor(Identity(self));

    public static RuntimeModule[] GetModulesInternal(RuntimeAssembly self, bool loadIfNotFound, bool resourceModules) =>
        [Assemblies.ModuleFor(Identity(self))];

    private static AssemblyIdentity* Identity(RuntimeAssembly assembly) => (AssemblyIdentity*)assembly.m_assembly;
}
