using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Cilc.Patches;

// .NET asks its host to read the component's .deps.json. A build puts what that lists in the component's folder, so
// this looks there, and takes the files whose names the list mentions.
[Patch(typeof(AssemblyDependencyResolver))]
public static class AssemblyDependencyResolverPatch
{
    private const int InvalidArgument = unchecked((int)0x80008092);

    // The best match is first.
    private static readonly string[] s_platforms = ["linux-x64", "linux", "unix-x64", "unix", "any"];

    [Target(".ctor")]
    public static void Construct(AssemblyDependencyResolver self, string componentAssemblyPath)
    {
        ArgumentNullException.ThrowIfNull(componentAssemblyPath);
        if (!File.Exists(componentAssemblyPath))
        {
            throw new InvalidOperationException(SR.Format(SR.AssemblyDependencyResolver_FailedToResolveDependencies,
                componentAssemblyPath, InvalidArgument, "Failed to locate managed application [" + componentAssemblyPath + "]\n"));
        }
        string folder = Path.GetDirectoryName(Path.GetFullPath(componentAssemblyPath))!;
        string listPath = Path.ChangeExtension(componentAssemblyPath, ".deps.json");
        string? list = File.Exists(listPath) ? File.ReadAllText(listPath) : null;

        var assemblies = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
        var nativeFolders = new List<string>();
        foreach (string platform in s_platforms)
        {
            AddAssemblies(assemblies, Path.Combine(folder, "runtimes", platform, "lib"), SearchOption.AllDirectories, list);
            nativeFolders.Add(Path.Combine(folder, "runtimes", platform, "native"));
        }
        AddAssemblies(assemblies, folder, SearchOption.TopDirectoryOnly, list);
        nativeFolders.Add(folder);

        Unsafe.AsRef(in self._assemblyPaths) = assemblies;
        Unsafe.AsRef(in self._nativeSearchPaths) = nativeFolders.ToArray();
        Unsafe.AsRef(in self._resourceSearchPaths) = [folder];
        Unsafe.AsRef(in self._assemblyDirectorySearchPaths) = [folder];
    }

    private static void AddAssemblies(Dictionary<string, string> assemblies, string folder, SearchOption depth, string? list)
    {
        foreach (string path in Directory.Exists(folder) ? Directory.GetFiles(folder, "*.dll", depth) : [])
        {
            string file = Path.GetFileName(path);
            if (list is null || list.Contains("/" + file + "\"") || list.Contains("\"" + file + "\""))
            {
                assemblies.TryAdd(Path.GetFileNameWithoutExtension(path), path);
            }
        }
    }
}
