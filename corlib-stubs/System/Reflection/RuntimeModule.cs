using System.Reflection;

namespace Cilc.Patches;

[Patch(typeof(RuntimeModule))]
public static unsafe class RuntimeModulePatch
{
    [Target(".ctor")]
    public static void Construct(RuntimeModule self) { }

    [Target("get_ScopeName")]
    public static string GetScopeName(RuntimeModule self) =>
        CText.Decode(((AssemblyIdentity*)self.m_pData)->ModuleName)!;

    // What .NET says of a module that has no file.
    public static string GetFullyQualifiedName(RuntimeModule self) => "<Unknown>";
}
