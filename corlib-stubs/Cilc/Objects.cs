using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// Allocation by method table, for types that are known only at run time.
public static unsafe class Objects
{
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_allocate")]
    public static extern object Allocate(MethodTable* table);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_allocate_array")]
    public static extern object AllocateArray(MethodTable* table, long length);

    // For a type that may have no objects so far. A call or cast on an unforeseen one would give a wrong answer.
    public static object AllocateByType(MethodTable* table)
    {
        if (((TypeTable*)table)->IsUnforeseen)
        {
            if (Intrinsics.HasMetadata) Loader.PrepareObjects((TypeTable*)table);
            else ThrowUnforeseen((TypeTable*)table);
        }
        return Allocate(table);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ThrowUnforeseen(TypeTable* table) => throw new PlatformNotSupportedException(
        "cilc did not compile objects of " + table->Type.ToString() + ", which only reflection creates.");

    // Why no object of a type can be made without more to go on, or null.
    public static Exception? ObstacleToCreating(RuntimeType type)
    {
        if (type == typeof(string)) return new ArgumentException("Uninitialized Strings cannot be created.");
        if (type.GetNativeTypeHandle().IsTypeDesc || type.IsArray || type.IsDelegate() || type == typeof(void) ||
            type.ContainsGenericParameters)
        {
            return new ArgumentException(SR.NotSupported_Type);
        }
        if (type.IsInterface) return new MemberAccessException("Cannot create an instance of an interface.");
        if (type.IsAbstract) return new MemberAccessException("Cannot create an abstract class.");
        return type.IsByRefLike ? new NotSupportedException(SR.NotSupported_ByRefLike) : null;
    }

    public static MissingMethodException NoDefaultConstructor(RuntimeType type) =>
        new(ObstacleToCreating(type) is { } obstacle
            ? SR.Format(SR.Activator_CannotCreateInstance, type, obstacle.Message)
            : SR.Format(SR.Arg_NoDefCTor, type));
}
