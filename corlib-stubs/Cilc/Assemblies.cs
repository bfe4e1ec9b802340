using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc;

// The one Assembly and Module object of each assembly in the program. Their handles point to the AssemblyIdentity.
public static unsafe class Assemblies
{
    private static RuntimeModule?[]? s_modules;

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_assembly_count")]
    public static extern int Count();

    // The entry assembly is first.
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_assembly_at")]
    public static extern AssemblyIdentity* At(int index);

    public static Assembly Of(MethodTable* type) => AssemblyFor(IdentityOf((TypeTable*)type));

    public static AssemblyIdentity* IdentityOf(TypeTable* table)
    {
        TypeDefinition* definition = TypeTable.Root(table)->Definition;
        return definition != null ? definition->Assembly : IdentityOf((TypeTable*)Intrinsics.TableOf<object>());
    }

    public static string FullNameOf(TypeTable* table) => CText.Decode(IdentityOf(table)->FullName)!;

    public static RuntimeAssembly AssemblyFor(AssemblyIdentity* identity) => ModuleFor(identity).m_runtimeAssembly;

    public static RuntimeModule ModuleFor(AssemblyIdentity* identity)
    {
        if (Intrinsics.HasMetadata) return ModuleAmongLoaded(identity);
        if (s_modules is null) Interlocked.CompareExchange(ref s_modules, new RuntimeModule?[Count()], null);

        ref RuntimeModule? slot = ref s_modules[identity->Index];
        if (slot is null) Interlocked.CompareExchange(ref slot, NewModule(identity), null);
        return slot;
    }

    // The program may load more assemblies, so the list grows.
    private static RuntimeModule ModuleAmongLoaded(AssemblyIdentity* identity)
    {
        if (s_modules is { } known && identity->Index < known.Length && known[identity->Index] is { } module) return module;

        lock (typeof(Assemblies))
        {
            if (identity->Index >= (s_modules?.Length ?? 0)) Array.Resize(ref s_modules, 2 * identity->Index + 1);
            return s_modules[identity->Index] ??= NewModule(identity);
        }
    }

    private static RuntimeModule NewModule(AssemblyIdentity* identity)
    {
        var module = new RuntimeModule();
        Unsafe.AsRef(in module.m_runtimeAssembly) = new RuntimeAssembly { m_assembly = (nint)identity };
        Unsafe.AsRef(in module.m_pData) = (nint)identity;
        return module;
    }
}
