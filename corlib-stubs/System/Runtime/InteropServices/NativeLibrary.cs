using System.Reflection;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(NativeLibrary))]
public static class NativeLibraryPatch
{
    public static nint LoadLibraryByName(string name, Assembly assembly, DllImportSearchPath? path,
        bool throwOnError) => NativeCalls.Search(name, assembly, path, throwOnError);

    public static nint LoadFromPath(string path, bool throwOnError) => NativeCalls.Load(path, throwOnError);

    public static nint GetSymbol(nint handle, string name, bool throwOnError) =>
        NativeCalls.Find(handle, name, throwOnError);

    public static void FreeLib(nint handle) => NativeCalls.Unload(handle);
}
