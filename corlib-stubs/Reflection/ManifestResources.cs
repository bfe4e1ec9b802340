using System;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Cilc;

public static unsafe class ManifestResources
{
    [DllImport(Intrinsics.Runtime)]
    private static extern Blob cilc_reflect_resource(AssemblyEntity* assembly, int token);

    [DllImport(Intrinsics.Runtime)]
    private static extern AssemblyIdentity* cilc_reflect_bind_reference(AssemblyEntity* assembly, int token);

    public static string[] Names(AssemblyEntity* assembly)
    {
        var names = new string[Rows.Count(assembly, MetadataTokenType.ManifestResource)];
        for (int i = 0; i < names.Length; i++) names[i] = CText.Decode(Rows.Name(assembly, Token(i)))!;
        return names;
    }

    // No data when there is none. The holder is the assembly itself, unless a reference or a handler names another.
    public static Blob Find(RuntimeAssembly assembly, string name, out RuntimeAssembly holder)
    {
        if (name is null) throw new ArgumentNullException(null, "String reference not set to an instance of a String.");
        if (name.Length == 0) throw new ArgumentException(SR.Format_StringZeroLength);

        holder = assembly;
        Blob contents = Search(ref holder, name);
        if (contents.Data != null || AssemblyLoadContext.OnResourceResolve(assembly, name) is not { } offered) return contents;

        holder = offered;
        return Search(ref holder, name);
    }

    private static Blob Search(ref RuntimeAssembly holder, string name)
    {
        AssemblyEntity* assembly = AssemblyEntity.Of(holder);
        int index = Array.IndexOf(Names(assembly), name);
        if (index < 0) return default;

        int place = Rows.Parent(assembly, Token(index));
        if (Rows.Table(place) != MetadataTokenType.AssemblyRef) return cilc_reflect_resource(assembly, Token(index));

        holder = Assemblies.AssemblyFor((AssemblyIdentity*)Failures.Check(cilc_reflect_bind_reference(assembly,
            place)));
        return Search(ref holder, name);
    }

    private static int Token(int index) => Rows.Token(MetadataTokenType.ManifestResource, index + 1);
}
