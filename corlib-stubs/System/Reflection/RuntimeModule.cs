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

    public static string GetFullyQualifiedName(RuntimeModule self) =>
        self.m_runtimeAssembly.IsDynamic ? "<In Memory Module>"
        : self.m_runtimeAssembly.Location is [_, ..] path ? path
        : "<Unknown>";
}
