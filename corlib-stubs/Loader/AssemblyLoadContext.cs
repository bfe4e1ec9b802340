using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

namespace Cilc.Patches;

// A context's native handle is a GCHandle of its LoadContext, and the default one's is 0.
[Patch(typeof(AssemblyLoadContext))]
public static unsafe class AssemblyLoadContextPatch
{
    public static bool IsTracingEnabled() => false;

    public static nint InitializeAssemblyLoadContext(nint handle, bool isDefault, bool isCollectible) =>
        isDefault ? 0 : GCHandle.ToIntPtr(GCHandle.Alloc(new LoadContext(handle) { IsCollectible = isCollectible }));

    public static void PrepareForAssemblyLoadContextRelease(nint native, nint strongHandle)
    {
        GCHandle.FromIntPtr(strongHandle).Free();
        LoadContext.Of(native).KeptOwner = null;
        LoadContext.Of(native).IsUnloaded = true;
    }

    public static nint GetLoadContextForAssembly(QCallAssembly assembly) =>
        Intrinsics.HasMetadata ? PlugIn.Of((AssemblyIdentity*)assembly._assembly)?.Context.OwnerHandle ?? 0 : 0;

    // CoreLib comes first. The overlay is no part of the program, and may refer to assemblies that are not embedded.
    public static Assembly[] GetLoadedAssemblies()
    {
        var assemblies = new Assembly[Assemblies.Count()];
        assemblies[0] = typeof(object).Assembly;
        int count = 1;
        for (int i = 0; i < assemblies.Length; i++)
        {
            RuntimeAssembly assembly = Assemblies.AssemblyFor(Assemblies.At(i));
            if (assembly == (object)assemblies[0] || assembly == (object)typeof(Assemblies).Assembly) continue;

            bool isGone = Intrinsics.HasMetadata && PlugIn.Of(assembly)?.Context is { IsUnloaded: true, Owner: null };
            if (!isGone) assemblies[count++] = assembly;
        }
        return assemblies[..count];
    }

    public static RuntimeAssembly InternalLoadFromPath(AssemblyLoadContext self, string? path, string? nativeImagePath) =>
        PlugIn.Load(LoadContext.Of(self), path ?? nativeImagePath, default);

    public static Assembly InternalLoad(AssemblyLoadContext self, ReadOnlySpan<byte> assembly, ReadOnlySpan<byte> symbols) =>
        PlugIn.Load(LoadContext.Of(self), null, assembly, symbols);

    // These serve a JIT that compiles on other threads what the last run needed.
    public static void InternalSetProfileRoot(string folder) { }

    public static void InternalStartProfile(string? profile, nint native) { }
}

[Patch(typeof(RuntimeAssembly))]
public static unsafe class RuntimeAssemblyLoadingPatch
{
    // Without metadata there is no such file. Those programs ask in order to find their own folder.
    [Target("get_Location")]
    public static string GetLocation(RuntimeAssembly self) => Intrinsics.HasMetadata && PlugIn.Of(self) is { } plugIn ? plugIn.Path ?? ""
        : self.IsDynamic ? ""
        : Intrinsics.HasMetadata ? AssemblyFiles.PathOf(((AssemblyIdentity*)self.m_assembly)->Name)
        : AppContext.BaseDirectory + CText.Decode(((AssemblyIdentity*)self.m_assembly)->ModuleName);

    [Target("get_IsCollectible")]
    public static bool IsCollectible(RuntimeAssembly self) => Intrinsics.HasMetadata && PlugIn.Of(self) is { IsCollectible: true };

    public static RuntimeAssembly? InternalLoad(AssemblyName name, ref StackCrawlMark mark, AssemblyLoadContext? context,
        RuntimeAssembly? requester, bool throwOnFileNotFound)
    {
        if (context is null && requester is null && PlugIn.AnyIsLoaded) requester = Assembly.GetExecutingAssembly(ref mark);

        LoadContext? chosen = context is not null ? LoadContext.Of(context) : requester is null ? null : PlugIn.Of(requester)?.Context;
        return (chosen ?? LoadContext.Default).Load(name, requester) ??
               (throwOnFileNotFound || LoadContext.IsLeftOut(name) ? throw LoadContext.NotFound(name) : null);
    }
}
