using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// The work of the Marshal class's methods for structures, once the type is found.
public static unsafe class Structures
{
    public static int SizeOf(NativeType native, Type type) => native.Size >= 0 ? native.Size : throw NoSize(type);

    public static nint OffsetOf(NativeType native, Type type, string fieldName)
    {
        ArgumentNullException.ThrowIfNull(fieldName, "name");
        SizeOf(native, type);
        int offset = native.OffsetOf(fieldName);
        return offset >= 0
            ? offset
            : throw new ArgumentException(
                SR.Format(SR.Argument_OffsetOfFieldNotFound, type.FullName), nameof(fieldName));
    }

    public static void Write(NativeType native, Type type, ref byte fields, nint ptr, bool deleteOld)
    {
        if (type.IsGenericType) throw new ArgumentException(SR.Argument_NeedNonGenericObject, "structure");
        Site site = default;
        if (deleteOld) native.Free((byte*)ptr, ref site);
        if (!native.IsBlittable) NativeMemory.Clear((void*)ptr, (nuint)native.CheckedSize);
        try
        {
            native.ToNative(ref fields, (byte*)ptr, ref site);
        }
        catch
        {
            Destroy(native, ptr);
            throw;
        }
        finally
        {
            Stubs.ReleaseHandles(ref site);
        }
    }

    public static void Read(NativeType native, ref byte fields, nint ptr)
    {
        Site site = default;
        native.ToManaged(ref fields, (byte*)ptr, ref site);
    }

    public static void ReadInto<T>(T structure, nint ptr)
    {
        ArgumentNullException.ThrowIfNull((void*)ptr, nameof(ptr));
        ArgumentNullException.ThrowIfNull(structure);
        if (structure.GetType().IsValueType)
            throw new ArgumentException(SR.Argument_StructMustNotBeValueClass, nameof(structure));
        Read(NativeType.Of(structure), ref structure.GetRawData(), ptr);
    }

    public static object Create(NativeType native, RuntimeType type, nint ptr)
    {
        if (!native.HasLayout) throw new ArgumentException(SR.Argument_MustHaveLayoutOrBeBlittable, "structure");
        object? structure;
        try
        {
            structure = native.Construct();
        }
        catch (Exception cause)
        {
            throw new TargetInvocationException(cause);
        }
        Read(native, ref (structure ?? throw Objects.NoDefaultConstructor(type)).GetRawData(), ptr);
        return structure;
    }

    public static void Destroy(NativeType native, nint ptr)
    {
        if (!native.HasLayout) throw new ArgumentException(SR.Argument_MustHaveLayoutOrBeBlittable, "structuretype");
        Site site = default;
        native.Free((byte*)ptr, ref site);
        if (!native.IsBlittable) NativeMemory.Clear((void*)ptr, (nuint)native.Size);
    }

    public static RuntimeType Plain(Type type, string name)
    {
        ArgumentNullException.ThrowIfNull(type, name);
        if (type is not RuntimeType runtimeType) throw new ArgumentException(SR.Argument_MustBeRuntimeType, name);
        return type.IsGenericType ? throw new ArgumentException(SR.Argument_NeedNonGenericType, name) : runtimeType;
    }

    private static ArgumentException NoSize(Type type) => new("Type '" + type.ToString() +
        "' cannot be marshaled as an unmanaged structure; no meaningful size or offset can be computed.");
}
