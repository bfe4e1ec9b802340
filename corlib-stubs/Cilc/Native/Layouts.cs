using System.Runtime.CompilerServices;

namespace Cilc.Native;

// What the compiler works out about the native form of T: compiler/import/native_intrinsics.c.
public static unsafe class Layouts
{
    // No value of the type belongs to another.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool IsExact<T>();

    // Sequential or explicit.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool HasLayout<T>();

    // -1 when it cannot be marshalled.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern int Size<T>();

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool IsBlittable<T>();

    // These run each field's converter, or throw TypeLoadException for a field that has none.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern void ToNative<T>(ref byte fields, byte* native, ref Site site);

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern void ToManaged<T>(ref byte fields, byte* native, ref Site site);

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern void Free<T>(byte* native, ref Site site);

    // Folds MatchField over the fields, from -1.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern int OffsetOf<T>(string name);

    public static int MatchField(int soFar, string wanted, string name, int offset) => wanted == name ? offset : soFar;

    // An object on which no constructor has run. Null for an abstract class.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern T Allocate<T>();

    // Runs the constructor without parameters, however private. Without one, it gives the default value.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern T? Construct<T>();

    // The code that takes a call from native code to a delegate, and the other way. Null for any other type.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern void* CallbackEntry<T>();

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern void* NativeThunk<T>();
}
