using System;
using System.Diagnostics;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

namespace Cilc;

// Finding native libraries and their functions, and the error that a call leaves.
[StackTraceHidden]
public static unsafe class NativeCalls
{
    private const int BindLazily = 1; // RTLD_LAZY

    [DllImport(Intrinsics.Runtime)] private static extern nint dlopen(byte* path, int flags);
    [DllImport(Intrinsics.Runtime)] private static extern void* dlsym(nint library, byte* name);
    [DllImport(Intrinsics.Runtime)] private static extern int dlclose(nint library);
    [DllImport(Intrinsics.Runtime)] private static extern byte* dlerror();
    [DllImport(Intrinsics.Runtime)] private static extern int* __errno_location();

    // Binds a DllImport at its first call. The search path is -1 when none is declared.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void* Resolve(void** cell, MethodTable* owner, byte* library, byte* name, int searchPath)
    {
        string libraryName = CText.Decode(library)!;
        DllImportSearchPath? path = searchPath < 0 ? null : (DllImportSearchPath)searchPath;
        Assembly assembly = Assemblies.Of(owner);
        nint handle = NativeLibrary.LoadLibraryCallbackStub(libraryName, assembly, path.HasValue, (uint)searchPath);
        void* code = dlsym(handle != 0 ? handle : Search(libraryName, assembly, path, throwOnError: true), name);
        if (code == null) throw MissingEntryPoint(CText.Decode(name)!, " '" + libraryName + "'");
        return *cell = code;
    }

    public static void ClearError() => *__errno_location() = 0;

    public static void SaveError() => Marshal.SetLastPInvokeError(*__errno_location());

    // The assembly's load context is asked first, and its event is raised last.
    public static nint Search(string name, Assembly assembly, DllImportSearchPath? path, bool throwOnError)
    {
        AssemblyLoadContext? context =
            AssemblyLoadContext.s_allContexts is null ? null : AssemblyLoadContext.GetLoadContext(assembly);
        string errors = "";
        nint library = context is null ? 0 : Ask(context, name);
        if (library == 0) library = Probe(name, assembly, path, ref errors);
        if (library == 0) library = context?.GetResolvedUnmanagedDll(assembly, name) ?? 0;
        return library == 0 && throwOnError ? throw MissingLibrary(name, errors) : library;
    }

    private static nint Ask(AssemblyLoadContext context, string name)
    {
        using var handle = new GCHandle<AssemblyLoadContext>(context);
        return AssemblyLoadContext.ResolveUnmanagedDll(name, GCHandle<AssemblyLoadContext>.ToIntPtr(handle));
    }

    // Null unless the assembly has a file of its own, and the search includes its folder.
    private static string? PlugInFolder(Assembly assembly, DllImportSearchPath? path) =>
        (path & DllImportSearchPath.AssemblyDirectory) != 0 && PlugIn.Of((RuntimeAssembly)assembly)?.Path is { } file
            ? file[..(file.LastIndexOf('/') + 1)]
            : null;

    // Tries each spelling of the name beside the plug-in, beside the program, which is where packages' libraries are,
    // and then wherever the dynamic linker looks.
    private static nint Probe(string name, Assembly assembly, DllImportSearchPath? path, ref string errors)
    {
        bool relative = !name.StartsWith('/'), searchesSystem = path != DllImportSearchPath.AssemblyDirectory;
        foreach (LibraryNameVariation variation in LibraryNameVariation.DetermineLibraryNameVariations(name, relative))
        {
            string file = variation.Prefix + name + variation.Suffix;
            nint library = Intrinsics.HasMetadata && relative && PlugInFolder(assembly, path) is { } folder ? Open(folder + file, ref errors) : 0;
            if (library == 0 && relative) library = Open(AppContext.BaseDirectory + file, ref errors);
            if (library == 0 && (searchesSystem || !relative)) library = Open(file, ref errors);
            if (library != 0) return library;
        }
        return 0;
    }

    public static nint Load(string path, bool throwOnError)
    {
        string errors = "";
        nint library = Open(path, ref errors);
        return library == 0 && throwOnError ? throw MissingLibrary(path, errors) : library;
    }

    public static nint Find(nint library, string name, bool throwOnError)
    {
        fixed (byte* symbol = CText.Encode(name))
        {
            void* address = dlsym(library, symbol);
            return address == null && throwOnError ? throw MissingEntryPoint(name, "") : (nint)address;
        }
    }

    public static void Unload(nint library)
    {
        if (dlclose(library) != 0) throw new InvalidOperationException();
    }

    private static nint Open(string path, ref string errors)
    {
        // .NET knows this one alias, because libc.so is a linker script.
        fixed (byte* file = CText.Encode(path == "libc" ? "libc.so.6" : path))
        {
            nint library = dlopen(file, BindLazily);
            if (library == 0) errors += CText.Decode(dlerror()) + "\n";
            return library;
        }
    }

    private static DllNotFoundException MissingLibrary(string name, string errors) => new(
        "Unable to load shared library '" + name + "' or one of its dependencies. In order to help diagnose loading " +
        "problems, consider using a tool like strace. If you're using glibc, consider setting the LD_DEBUG " +
        "environment variable: \n" + errors);

    private static EntryPointNotFoundException MissingEntryPoint(string name, string library) =>
        new("Unable to find an entry point named '" + name + "' in shared library" + library + ".");
}
