using System;
using System.Collections.Generic;
using System.Configuration.Assemblies;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;
using System.Threading;

namespace Cilc.Patches;

// An assembly has an identity but no file, as in a single-file app.
[Patch(typeof(RuntimeAssembly))]
public static unsafe class RuntimeAssemblyPatch
{
    [Target(".ctor")]
    public static void Construct(RuntimeAssembly self) { }

    [Target("get_FullName")]
    public static string GetFullName(RuntimeAssembly self) =>
        self.m_fullname ??= CText.Decode(Identity(self)->FullName)!;

    [Target("get_Location")]
    public static string GetLocation(RuntimeAssembly self) => "";

    [Target("get_ImageRuntimeVersion")]
    public static string GetImageRuntimeVersion(RuntimeAssembly self) => CText.Decode(Identity(self)->RuntimeVersion)!;

    [Target("get_IsDynamic")]
    public static bool IsDynamic(RuntimeAssembly self) => false;

    [Target("get_IsCollectible")]
    public static bool IsCollectible(RuntimeAssembly self) => false;

    public static string? GetCodeBase(RuntimeAssembly self) => null;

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
        name._hashAlgorithm = (AssemblyHashAlgorithm)Identity(self)->HashAlgorithm;
        name.SetProcArchIndex(PortableExecutableKinds.ILOnly, ImageFileMachine.I386);
        return name;
    }

    public static RuntimeModule GetManifestModule(RuntimeAssembly self) => Assemblies.ModuleFor(Identity(self));

    public static RuntimeModule[] GetModulesInternal(RuntimeAssembly self, bool loadIfNotFound, bool resourceModules) =>
        [Assemblies.ModuleFor(Identity(self))];

    // Only what was compiled in can be loaded.
    public static RuntimeAssembly? InternalLoad(AssemblyName assemblyName, ref StackCrawlMark mark,
        AssemblyLoadContext? context, RuntimeAssembly? requestingAssembly, bool throwOnFileNotFound)
    {
        for (int i = 0; i < Assemblies.Count(); i++)
        {
            AssemblyIdentity* identity = Assemblies.At(i);
            if (string.Equals(CText.Decode(identity->Name), assemblyName.Name, StringComparison.OrdinalIgnoreCase))
            {
                return Assemblies.AssemblyFor(identity);
            }
        }
        return throwOnFileNotFound ? throw new FileNotFoundException(null, assemblyName.FullName) : null;
    }

    public static Type GetType(RuntimeAssembly self, string name, bool throwOnError, bool ignoreCase) =>
        throw Unsupported.Reflection("Assembly.GetType");

    public static object[] GetCustomAttributes(RuntimeAssembly self, bool inherit) =>
        throw Unsupported.Reflection("Assembly.GetCustomAttributes");

    public static object[] GetCustomAttributes(RuntimeAssembly self, Type attributeType, bool inherit) =>
        throw Unsupported.Reflection("Assembly.GetCustomAttributes");

    public static IList<CustomAttributeData> GetCustomAttributesData(RuntimeAssembly self) =>
        throw Unsupported.Reflection("Assembly.GetCustomAttributesData");

    public static bool IsDefined(RuntimeAssembly self, Type attributeType, bool inherit) =>
        throw Unsupported.Reflection("Assembly.IsDefined");

    private static AssemblyIdentity* Identity(RuntimeAssembly assembly) => (AssemblyIdentity*)assembly.m_assembly;
}
