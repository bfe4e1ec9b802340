using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// What the Marshal class needs of a type. This class itself stands for every type that has no native form.
//
// Where code names the type, its object is a constant and the calls are direct. A program that calls Find gets
// Describe<T> in the dispatch map of each type that may need it (compiler/analysis/world.c).
public unsafe class NativeType
{
    private const ulong DispatchKey = 2; // CILC_KEY_NATIVE_TYPE

    [DllImport(Intrinsics.Runtime)] private static extern void* cilc_find_dispatch(TypeTable* table, ulong key);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static NativeType Of<T>() => (NativeType)Intrinsics.Singleton(typeof(NativeType<>), typeof(T));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static NativeType Of<T>(T value) where T : notnull =>
        Layouts.IsExact<T>() ? Of<T>() : Find((RuntimeType)value.GetType());

    public static NativeType Describe<T>() => Of<T>();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static NativeType Find(RuntimeType type)
    {
        var describe = (delegate*<NativeType>)cilc_find_dispatch(TypeTable.Of(type), DispatchKey);
        if (describe != null) return describe();
        bool hasForm = !type.ContainsGenericParameters && !type.IsByRefLike && type != typeof(void) &&
            (!type.IsAutoLayout || (type.IsDelegate() && !type.IsGenericType));
        return hasForm
            ? throw new PlatformNotSupportedException("cilc did not compile the marshalling of " + type.ToString() +
                ". Name the type in the call instead, as in Marshal.SizeOf<T>().")
            : (NativeType)Intrinsics.Singleton(typeof(NativeType));
    }

    public virtual bool HasLayout => false;

    public virtual int Size => -1;

    public virtual bool IsBlittable => false;

    // Throws what converting would, if there is no size.
    public int CheckedSize
    {
        get
        {
            Site site = default;
            if (Size < 0) Free(null, ref site);
            return Size;
        }
    }

    public virtual int OffsetOf(string field) => -1;

    public virtual object? Construct() => null;

    public virtual void ToNative(ref byte fields, byte* native, ref Site site) => throw NoLayout();

    public virtual void ToManaged(ref byte fields, byte* native, ref Site site) => throw NoLayout();

    public virtual void Free(byte* native, ref Site site) => throw NoLayout();

    // Null for a generic delegate.
    public virtual void* CallbackEntry => null;

    public virtual Delegate DelegateFor(nint code) =>
        Callback.Find(code) ?? throw new ArgumentException(SR.Arg_MustBeDelegate);

    private static ArgumentException NoLayout() => new(SR.Argument_MustHaveLayoutOrBeBlittable, "structure");
}

public sealed unsafe class NativeType<T> : NativeType
{
    public override bool HasLayout => Layouts.HasLayout<T>();

    public override int Size => Layouts.Size<T>();

    public override bool IsBlittable => Layouts.HasLayout<T>() && Layouts.IsBlittable<T>();

    public override int OffsetOf(string field) => Layouts.HasLayout<T>() ? Layouts.OffsetOf<T>(field) : -1;

    public override object? Construct() => Layouts.HasLayout<T>() ? Layouts.Construct<T>() : null;

    public override void ToNative(ref byte fields, byte* native, ref Site site)
    {
        if (!Layouts.HasLayout<T>())
            base.ToNative(ref fields, native, ref site);
        else if (Layouts.IsBlittable<T>())
            Unsafe.CopyBlockUnaligned(ref *native, ref fields, (uint)Layouts.Size<T>());
        else
            Layouts.ToNative<T>(ref fields, native, ref site);
    }

    public override void ToManaged(ref byte fields, byte* native, ref Site site)
    {
        if (!Layouts.HasLayout<T>())
            base.ToManaged(ref fields, native, ref site);
        else if (Layouts.IsBlittable<T>())
            Unsafe.CopyBlockUnaligned(ref fields, ref *native, (uint)Layouts.Size<T>());
        else
            Layouts.ToManaged<T>(ref fields, native, ref site);
    }

    public override void Free(byte* native, ref Site site)
    {
        if (Layouts.HasLayout<T>())
            Layouts.Free<T>(native, ref site);
        else
            base.Free(native, ref site);
    }

    public override void* CallbackEntry => Layouts.CallbackEntry<T>();

    public override Delegate DelegateFor(nint code) => Layouts.NativeThunk<T>() == null
        ? base.DelegateFor(code)
        : Callback.Find(code) ??
            Callback.Wrap((MulticastDelegate)(object)Layouts.Allocate<T>()!, Layouts.NativeThunk<T>(), code);
}
