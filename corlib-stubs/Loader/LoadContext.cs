using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Cilc;

// The runtime's side of an AssemblyLoadContext: which assembly each name stands for. The default one also has all that
// the program embeds. Nothing is ever freed, except that the managed context can die once it is unloaded.
public sealed unsafe class LoadContext(nint ownerHandle)
{
    private readonly Dictionary<string, RuntimeAssembly> _byName = new(StringComparer.OrdinalIgnoreCase);

    // References that were not found, or only in another context.
    private readonly List<PlugIn.Reference> _unsettled = [];

    [DllImport(Intrinsics.Runtime)]
    private static extern AssemblyIdentity* cilc_reflect_find_embedded(byte* name, byte* culture);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_is_left_out(byte* name);

    public static LoadContext Default { get; } = new(0);

    // A GCHandle of the AssemblyLoadContext, which is weak if that is collectible. 0 for the default one.
    public nint OwnerHandle => ownerHandle;

    // Set while the context has assemblies and is not unloaded.
    public AssemblyLoadContext? KeptOwner;

    public bool IsCollectible, IsUnloaded;

    public AssemblyLoadContext? Owner =>
        ownerHandle == 0 ? AssemblyLoadContext.Default : (AssemblyLoadContext?)GCHandle.FromIntPtr(ownerHandle).Target;

    public static LoadContext Of(AssemblyLoadContext context) => Of(context._nativeAssemblyLoadContext);

    public static LoadContext Of(nint native) => native == 0 ? Default : (LoadContext)GCHandle.FromIntPtr(native).Target!;

    public RuntimeAssembly? Find(string name, string culture)
    {
        lock (_byName)
        {
            if (_byName.TryGetValue(name + "/" + culture, out RuntimeAssembly? known)) return known;
        }
        if (this != Default) return null;

        fixed (byte* nameText = CText.Encode(name), cultureText = CText.Encode(culture))
        {
            AssemblyIdentity* identity = cilc_reflect_find_embedded(nameText, cultureText);
            return identity == null ? null : Assemblies.AssemblyFor(identity);
        }
    }

    // The context's own assembly takes the name from one that it has borrowed.
    public void Own(string name, string culture, RuntimeAssembly assembly)
    {
        lock (_byName) _byName[name + "/" + culture] = assembly;
    }

    public bool Owns(RuntimeAssembly assembly) => (PlugIn.Of(assembly)?.Context ?? Default) == this;

    // The first to take a name keeps it.
    private RuntimeAssembly Borrow(string name, string culture, RuntimeAssembly assembly)
    {
        lock (_byName) return _byName.TryAdd(name + "/" + culture, assembly) ? assembly : _byName[name + "/" + culture];
    }

    public void NoteUnsettled(PlugIn.Reference reference)
    {
        lock (_unsettled) _unsettled.Add(reference);
    }

    // .NET binds a reference when it is used, so a program may load a plug-in's dependencies after it has looked at its types.
    public void SupplyUnsettled(RuntimeAssembly loaded)
    {
        string prefix = loaded.GetSimpleName() + ",";
        Predicate<PlugIn.Reference> isSupplied = reference => reference.FullName.StartsWith(prefix, StringComparison.OrdinalIgnoreCase) &&
            Accept(loaded, new AssemblyName(reference.FullName)) is not null;
        List<PlugIn.Reference> supplied;
        lock (_unsettled)
        {
            supplied = _unsettled.FindAll(isSupplied);
            _unsettled.RemoveAll(isSupplied);
        }
        foreach (PlugIn.Reference reference in supplied) PlugIn.Bind(reference, loaded);
    }

    public RuntimeAssembly? Load(AssemblyName name, RuntimeAssembly? requester)
    {
        try
        {
            return Resolve(name, requester);
        }
        catch (Exception error) when (error is not (FileNotFoundException or FileLoadException or BadImageFormatException))
        {
            throw new FileLoadException(null, DisplayName(name), error) { HResult = error.HResult };
        }
    }

    // In .NET's order: CoreLib, the context's own assemblies, its Load, the default context, satellites, and then the events.
    private RuntimeAssembly? Resolve(AssemblyName name, RuntimeAssembly? requester)
    {
        string simpleName = name.Name ?? "", culture = name.CultureName ?? "";
        if (simpleName == "System.Private.CoreLib") return (RuntimeAssembly)typeof(object).Assembly;
        if (Accept(FindAndAnnounce(simpleName, culture), name) is { } known) return known;

        AssemblyLoadContext? owner = Owner;
        RuntimeAssembly? found = this == Default ? null : owner?.ResolveUsingLoad(name);
        if (this != Default) found ??= Accept(Default.FindAndAnnounce(simpleName, culture), name);
        if (this != Default) found ??= AssemblyLoadContext.Default.ResolveUsingEvent(name);
        if (culture != "") found ??= FindSatellite(name, owner);
        found ??= owner?.ResolveUsingEvent(name) ?? AssemblyLoadContext.OnAssemblyResolve(requester, name.FullName);
        return found is null || Find(simpleName, culture) is not null ? found : Borrow(simpleName, culture, found);
    }

    // .NET has it, so to answer that it does not exist would be to differ silently.
    public static bool IsLeftOut(AssemblyName name)
    {
        fixed (byte* text = CText.Encode(name.Name ?? "")) return cilc_is_left_out(text);
    }

    public static FileNotFoundException NotFound(AssemblyName name)
    {
        if (!IsLeftOut(name)) return new FileNotFoundException(null, DisplayName(name));
        return new FileNotFoundException(
            "Could not load file or assembly '" + name.FullName + "'. The system cannot find the file specified. " +
            "Compile the program with --embed-assembly " + name.Name + ".\n", name.FullName);
    }

    private static string DisplayName(AssemblyName name) => AssemblyNameFormatter.ComputeDisplayName(
        name.Name!, name.Version, name.CultureName ?? "", name.GetPublicKeyToken() ?? [], name.Flags, name.ContentType);

    // An embedded assembly counts as loaded once it is among the program's, which finding it may bring about.
    private RuntimeAssembly? FindAndAnnounce(string name, string culture)
    {
        int loaded = Assemblies.Count();
        RuntimeAssembly? found = Find(name, culture);
        bool isNew = found is not null && ((AssemblyIdentity*)found.m_assembly)->Index >= loaded && PlugIn.Of(found) is null;
        if (isNew) AssemblyLoadContext.OnAssemblyLoad(found!);
        return found;
    }

    private static RuntimeAssembly? Accept(RuntimeAssembly? assembly, AssemblyName name) =>
        assembly is not null && name.Version is { } wanted && assembly.GetVersion() < wanted ? null : assembly;

    // Only a plug-in has a folder to look in.
    private RuntimeAssembly? FindSatellite(AssemblyName name, AssemblyLoadContext? owner)
    {
        const string Suffix = ".resources";
        return name.Name is { } text && text.EndsWith(Suffix, StringComparison.Ordinal) &&
               Find(text[..^Suffix.Length], "") is { } main && PlugIn.Of(main)?.Path is not null
            ? owner?.ResolveSatelliteAssembly(name)
            : null;
    }
}
