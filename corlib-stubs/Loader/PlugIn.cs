using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Cilc;

// An assembly that was loaded from a file or from bytes: see runtime/reflection/plug_ins.h.
public sealed unsafe class PlugIn(LoadContext context, string? path)
{
    private const int FileNotFound = 2, BadFormat = unchecked((int)0x8007000B);

    // CilcPlugIn
    private struct Image
    {
        public Blob Contents, ModuleVersion;
        public byte* Name, Culture;
        public bool IsMapped;
    }

    // A row of a plug-in's AssemblyRef table, from 0.
    public sealed class Reference(RuntimeAssembly user, int index, string fullName)
    {
        public readonly RuntimeAssembly User = user;
        public readonly int Index = index;
        public readonly string FullName = fullName;
    }

    private static ByAssembly<PlugIn> s_all = default;

    private volatile bool _isBound;
    private Blob _moduleVersion;

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_read_plug_in(byte* path, byte* bytes, int size, Image* image, Loader.Failure* failure);

    [DllImport(Intrinsics.Runtime)] private static extern AssemblyIdentity* cilc_open_plug_in(Image* image, byte* path, Blob pdb);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_discard_plug_in(Image* image);
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_reference_name(AssemblyIdentity* identity, int index);

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_bind_reference(AssemblyIdentity* identity, int index, AssemblyIdentity* target);

    [ThreadStatic] private static List<PlugIn>? t_binding;

    public LoadContext Context => context;

    public string? Path => path;

    public bool IsEmitted { get; private init; }

    public bool IsCollectible { get => field || context.IsCollectible; private init; }

    // A dynamic assembly belongs to a context, but no name binds to it, and its references are bound as they are made.
    public static void AddEmitted(RuntimeAssembly assembly, LoadContext context, bool isCollectible)
    {
        var emitted = new PlugIn(context, null) { IsEmitted = true, IsCollectible = isCollectible, _isBound = true };
        lock (typeof(PlugIn)) s_all[(AssemblyIdentity*)assembly.m_assembly] = emitted;
    }

    public static bool AnyIsLoaded => !s_all.IsEmpty;

    public static PlugIn? Of(RuntimeAssembly assembly) => Of((AssemblyIdentity*)assembly.m_assembly);

    public static bool OwnsCollectible(TypeTable* type)
    {
        if (!AnyIsLoaded) return false;
        if (type->HasElement) return OwnsCollectible(type->Element);
        for (int i = 0; i < type->GenericArgumentCount; i++)
        {
            if (OwnsCollectible(type->Argument(i))) return true;
        }
        return Of(Assemblies.IdentityOf(type)) is { IsCollectible: true };
    }

    public static PlugIn? Of(AssemblyIdentity* identity) => s_all[identity];

    // For the message of a failed cast between types of one name.
    public static string Origin(AssemblyIdentity* identity)
    {
        string name = Of(identity)?.Context is { OwnerHandle: not 0 } owner ? owner.Owner?.ToString() ?? "" : "Default";
        RuntimeAssembly assembly = Assemblies.AssemblyFor(identity);
        string location = assembly.IsDynamic ? "" : assembly.Location;
        return "in the context '" + name + (location == "" ? "' in a byte array." : "' at location '" + location + "'.");
    }

    // As on .NET, a context has one assembly of each name, so the default one prefers what the program embeds.
    public static RuntimeAssembly Load(LoadContext context, string? path, ReadOnlySpan<byte> contents, ReadOnlySpan<byte> symbols = default)
    {
        if (context == LoadContext.Default && path is not null && EmbeddedAt(path) is { } embedded) return embedded;

        RuntimeAssembly assembly;
        fixed (byte* pathText = path is null ? null : CText.Encode(path), bytes = contents, pdb = symbols)
        {
            Image image;
            Loader.Failure failure = default;
            if (!cilc_reflect_read_plug_in(pathText, bytes, contents.Length, &image, &failure)) throw Unreadable(failure.Kind, path);

            string name = CText.Decode(image.Name)!, culture = CText.Decode(image.Culture)!;
            lock (context)
            {
                if (context.Find(name, culture) is { } known && context.Owns(known))
                {
                    bool serves = Of(known) is not { } holder || image.ModuleVersion.Span.SequenceEqual(holder._moduleVersion.Span);
                    cilc_discard_plug_in(&image);
                    return serves ? known : throw NameIsTaken(known);
                }
                AssemblyIdentity* identity = cilc_open_plug_in(&image, pathText, new(pdb, symbols.Length));
                lock (typeof(PlugIn)) s_all[identity] = new PlugIn(context, path) { _moduleVersion = image.ModuleVersion };
                assembly = Assemblies.AssemblyFor(identity);
                context.Own(name, culture, assembly);
                context.KeptOwner = context.Owner;
            }
        }
        context.SupplyUnsettled(assembly);
        AssemblyLoadContext.OnAssemblyLoad(assembly);
        return assembly;
    }

    // Must precede any question about what is in the assembly. Two threads may both do it, and get the same answers.
    public static void BindReferences(AssemblyIdentity* identity)
    {
        if (Of(identity) is not { _isBound: false } plugIn || (t_binding ??= []).Contains(plugIn)) return;

        t_binding.Add(plugIn);
        for (int i = 0; CText.Decode(cilc_reference_name(identity, i)) is { } name; i++)
        {
            var reference = new Reference(Assemblies.AssemblyFor(identity), i, name);
            RuntimeAssembly? target = plugIn.TryLoad(name, reference.User);
            if (target is not null) Bind(reference, target);
            if (target is null || !plugIn.Context.Owns(target)) plugIn.Context.NoteUnsettled(reference);
        }
        t_binding.Remove(plugIn);
        plugIn._isBound = true;
    }

    public static void Bind(Reference reference, RuntimeAssembly target)
    {
        cilc_bind_reference((AssemblyIdentity*)reference.User.m_assembly, reference.Index, (AssemblyIdentity*)target.m_assembly);
        BindReferences((AssemblyIdentity*)target.m_assembly);
    }

    // .NET would not have asked yet, and may never. So a failure waits until the reference is used, as a missing file.
    private RuntimeAssembly? TryLoad(string name, RuntimeAssembly requester)
    {
        try
        {
            return context.Load(new AssemblyName(name), requester);
        }
        catch (Exception)
        {
            return null;
        }
    }

    private static RuntimeAssembly? EmbeddedAt(string path) =>
        LoadContext.Default.Find(System.IO.Path.GetFileNameWithoutExtension(path), "") is { } found && Of(found) is null && found.Location == path
            ? found
            : null;

    private static FileLoadException NameIsTaken(RuntimeAssembly holder) =>
        new("Could not load file or assembly '" + holder.FullName + "'. Assembly with same name is already loaded", holder.FullName);

    private static Exception Unreadable(int kind, string? path) =>
        kind == FileNotFound ? new FileNotFoundException(null, path)
        : path is null ? new BadImageFormatException(SR.BadImageFormat_BadILFormat)
        : new BadImageFormatException(SR.BadImageFormat_BadILFormat + " The format of the file '" + path + "' is invalid.") { HResult = BadFormat };
}
