using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc.Patches;

// The settings stay in the image until one is asked for, so starting up builds no dictionary.
[Patch(typeof(AppContext))]
public static unsafe class AppContextPatch
{
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_setting(byte* key);
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_library_folder();

    public static object? GetData(string name)
    {
        ArgumentNullException.ThrowIfNull(name);
        if (AppContext.s_dataStore is { } assigned)
        {
            lock (assigned)
            {
                if (assigned.TryGetValue(name, out object? value)) return value;
            }
        }
        if (name == "APP_CONTEXT_BASE_DIRECTORY") return GetBaseDirectoryCore();
        if (Intrinsics.HasMetadata && name == "TRUSTED_PLATFORM_ASSEMBLIES") return string.Join(":", AssemblyFiles.AllPaths());

        fixed (byte* key = CText.Encode(name)) return CText.Decode(cilc_setting(key));
    }

    public static string GetBaseDirectoryCore() =>
        CText.Decode(cilc_library_folder()) is { } folder ? (folder == "/" ? folder : folder + "/") :
        Environment.ProcessPath is { } path ? path.Substring(0, path.LastIndexOf('/') + 1) : "";

    [Target("add_FirstChanceException")]
    public static void AddFirstChance(EventHandler<FirstChanceExceptionEventArgs>? handler)
    {
        lock (typeof(Exceptions)) Exceptions.FirstChance += handler;
    }

    [Target("remove_FirstChanceException")]
    public static void RemoveFirstChance(EventHandler<FirstChanceExceptionEventArgs>? handler)
    {
        lock (typeof(Exceptions)) Exceptions.FirstChance -= handler;
    }
}
