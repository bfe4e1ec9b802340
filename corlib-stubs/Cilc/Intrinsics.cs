using System;
using System.Runtime.CompilerServices;

namespace Cilc;

// What the compiler works out for each instantiation. Type and string arguments must be constants.
public static unsafe class Intrinsics
{
    // The DllImport library of the C runtime. Its functions are called as managed methods are: with no marshalling and
    // no transition, and they may throw.
    public const string Runtime = "cilc";

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern MethodTable* TableOf<T>() where T : allows ref struct;

    // The one object, made at build time, of a class without fields. No constructor runs.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern object Singleton(Type type);

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern object Singleton(Type definition, Type argument);

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern object Singleton(Type definition, Type first, Type second);

    // True for a value type without one too. False for an abstract class.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool HasPublicDefaultConstructor<T>() where T : allows ref struct;

    // `new T()`, with no exception wrapped.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern T Construct<T>() where T : allows ref struct;

    // A setting of runtimeconfig.json, or cilc's default for it, or else the fallback.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool Switch(string name, bool fallback);

    // Whether the program embeds its assemblies and the loader, and whether it also has the JIT.
    public static extern bool HasMetadata { [MethodImpl(MethodImplOptions.InternalCall)] get; }

    public static extern bool HasJit { [MethodImpl(MethodImplOptions.InternalCall)] get; }

    // Whether the program may meet an IDynamicInterfaceCastable.
    public static extern bool MayHaveClaims { [MethodImpl(MethodImplOptions.InternalCall)] get; }

    // Runs the program's module initialiser and Main. Gives Main's result, or Environment.ExitCode if it has none.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern int InvokeMain(string[] arguments);

    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool IsInlineArray<T>();

    // No padding, floats, references or fields that override Equals.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool CanCompareBits<T>();

    // Folds ValueTypes.FieldEquals over the fields, from true. Pointers are passed as IntPtr.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern bool FieldsEqual<T>(ref T left, ref T right);

    // Folds ValueTypes.FieldHash over the fields, from 0.
    [MethodImpl(MethodImplOptions.InternalCall)]
    public static extern int HashFields<T>(ref T value);
}
