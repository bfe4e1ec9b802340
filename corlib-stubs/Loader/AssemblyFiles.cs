using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Enumeration;
using System.Runtime.InteropServices;

namespace Cilc;

// The paths of embedded assemblies: see runtime/reflection/assembly_files.h.
public static unsafe class AssemblyFiles
{
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_assembly_folder(byte* name);
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_assembly_extension(byte* name);
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_assembly_file_name(int index);

    public static string PathOf(byte* name) =>
        Patches.AppContextPatch.GetBaseDirectoryCore() + CText.Decode(cilc_assembly_folder(name)) + CText.Decode(name) +
        CText.Decode(cilc_assembly_extension(name));

    public static List<string> AllPaths()
    {
        var paths = new List<string>();
        for (int i = 0; cilc_assembly_file_name(i) is var name && name != null; i++)
        {
            if (*name != 0) paths.Add(PathOf(name));
        }
        return paths;
    }

    // Only a search for assemblies finds them, so a program that lists or copies a folder sees what the disk has.
    public static IEnumerable<T> Include<T>(string folder, string pattern, Func<IEnumerable<T>> search, Func<string, T> describe)
    {
        if (!pattern.EndsWith(".dll", StringComparison.Ordinal)) return search();

        string fullFolder = Path.TrimEndingDirectorySeparator(Path.GetFullPath(folder));
        List<string> embedded = AllPaths().FindAll(path => Path.GetDirectoryName(path) == fullFolder);
        if (embedded.Count == 0) return search();

        var found = IsOnDisk(fullFolder) ? new List<T>(search()) : [];
        foreach (string path in embedded)
        {
            string name = Path.GetFileName(path);
            if (FileSystemName.MatchesWin32Expression(pattern, name, ignoreCase: false) && !IsOnDisk(path)) found.Add(describe(Path.Join(folder, name)));
        }
        return found;
    }

    private static bool IsOnDisk(string path) => Interop.Sys.Access(path, Interop.Sys.AccessMode.F_OK) == 0;
}

[Patch(typeof(FileSystemEnumerableFactory))]
public static class FileSearchPatch
{
    [MetadataTier]
    public static IEnumerable<string> UserFiles(string folder, string pattern, EnumerationOptions options) =>
        AssemblyFiles.Include(folder, pattern, () => Search(folder, pattern, options, isNormalized: false,
            (ref FileSystemEntry entry) => entry.ToSpecifiedFullPath()), path => path);

    [MetadataTier]
    public static IEnumerable<FileInfo> FileInfos(string folder, string pattern, EnumerationOptions options, bool isNormalized) =>
        AssemblyFiles.Include(folder, pattern, () => Search(folder, pattern, options, isNormalized,
            (ref FileSystemEntry entry) => (FileInfo)entry.ToFileSystemInfo()), path => new FileInfo(path));

    private static FileSystemEnumerable<T> Search<T>(string folder, string pattern, EnumerationOptions options, bool isNormalized,
        FileSystemEnumerable<T>.FindTransform describe) => new(folder, describe, options, isNormalized, pattern)
        {
            ShouldIncludePredicate = (ref FileSystemEntry entry) =>
                !entry.IsDirectory && FileSystemEnumerableFactory.MatchesPattern(pattern, entry.FileName, options),
        };
}
