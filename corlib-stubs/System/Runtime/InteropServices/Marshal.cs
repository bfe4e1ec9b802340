using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cilc.Native;

namespace Cilc.Patches;

// The generic forms name their type, so they need no search by Type.
[Patch(typeof(Marshal))]
public static unsafe class MarshalPatch
{
    [ThreadStatic] private static int t_lastError;

    public static int GetLastPInvokeError() => t_lastError;

    public static void SetLastPInvokeError(int error) => t_lastError = error;

    public static int SizeOfHelper(RuntimeType t, bool throwIfNotMarshalable) =>
        t.IsPointer || t.IsFunctionPointer ? sizeof(nint) : t == typeof(void) ? 1
            : Structures.SizeOf(NativeType.Find(t), t);

    public static int SizeOf<T>() => Structures.SizeOf(NativeType.Of<T>(), Structures.Plain(typeof(T), "T"));

    public static int SizeOf<T>(T structure)
    {
        if (structure is null) throw new ArgumentNullException(nameof(structure));
        return Structures.SizeOf(NativeType.Of(structure), structure.GetType());
    }

    public static nint OffsetOf(Type t, string fieldName)
    {
        ArgumentNullException.ThrowIfNull(t);
        return t is RuntimeType type
            ? Structures.OffsetOf(NativeType.Find(type), t, fieldName)
            : throw new ArgumentException(SR.Argument_MustBeRuntimeFieldInfo, nameof(fieldName));
    }

    public static nint OffsetOf<T>(string fieldName) => Structures.OffsetOf(NativeType.Of<T>(), typeof(T), fieldName);

    public static void StructureToPtr(object structure, nint ptr, bool fDeleteOld) =>
        StructureToPtr<object>(structure, ptr, fDeleteOld);

    public static void StructureToPtr<T>(T structure, nint ptr, bool fDeleteOld)
    {
        ArgumentNullException.ThrowIfNull((void*)ptr, nameof(ptr));
        if (structure is null) throw new ArgumentNullException(nameof(structure));
        ref byte fields = ref Layouts.IsExact<T>() && typeof(T).IsValueType
            ? ref Unsafe.As<T, byte>(ref structure)
            : ref structure.GetRawData();
        Structures.Write(NativeType.Of(structure), structure.GetType(), ref fields, ptr, fDeleteOld);
    }

    public static void PtrToStructure(nint ptr, object structure) => Structures.ReadInto(structure, ptr);

    public static void PtrToStructure<T>(nint ptr, T structure) => Structures.ReadInto(structure, ptr);

    public static object? PtrToStructure(nint ptr, Type structureType)
    {
        ArgumentNullException.ThrowIfNull(structureType);
        if (ptr == 0) return null;
        RuntimeType type = Structures.Plain(structureType, nameof(structureType));
        return Structures.Create(NativeType.Find(type), type, ptr);
    }

    public static T? PtrToStructure<T>(nint ptr)
    {
        if (ptr == 0) return (T)(object)null!;
        RuntimeType type = Structures.Plain(typeof(T), "T");
        if (!typeof(T).IsValueType) return (T)Structures.Create(NativeType.Of<T>(), type, ptr);
        T structure = Layouts.Construct<T>()!;
        Structures.Read(NativeType.Of<T>(), ref Unsafe.As<T, byte>(ref structure), ptr);
        return structure;
    }

    public static void DestroyStructure(nint ptr, Type structuretype)
    {
        ArgumentNullException.ThrowIfNull((void*)ptr, nameof(ptr));
        Structures.Destroy(NativeType.Find(Structures.Plain(structuretype, nameof(structuretype))), ptr);
    }

    public static void DestroyStructure<T>(nint ptr)
    {
        ArgumentNullException.ThrowIfNull((void*)ptr, nameof(ptr));
        Structures.Plain(typeof(T), "structuretype");
        Structures.Destroy(NativeType.Of<T>(), ptr);
    }

    public static Delegate GetDelegateForFunctionPointerInternal(nint ptr, RuntimeType t) =>
        NativeType.Find(t).DelegateFor(ptr);

    public static TDelegate GetDelegateForFunctionPointer<TDelegate>(nint ptr)
    {
        ArgumentNullException.ThrowIfNull((void*)ptr, nameof(ptr));
        if (!Structures.Plain(typeof(TDelegate), nameof(TDelegate)).IsDelegate() &&
            typeof(TDelegate) != typeof(MulticastDelegate))
            throw new ArgumentException(SR.Arg_MustBeDelegate, nameof(TDelegate));
        return (TDelegate)(object)NativeType.Of<TDelegate>().DelegateFor(ptr);
    }

    public static nint GetFunctionPointerForDelegateInternal(Delegate d) => Callback.CodeFor(d, NativeType.Of(d));

    public static nint GetFunctionPointerForDelegate<TDelegate>(TDelegate d) where TDelegate : notnull =>
        Callback.CodeFor((Delegate)(object)d ?? throw new ArgumentNullException(nameof(d)), NativeType.Of(d));

    public static byte ReadByte(nint ptr, int ofs) => Unsafe.ReadUnaligned<byte>(Address(ptr, ofs));

    public static void WriteByte(nint ptr, int ofs, byte val) => Unsafe.WriteUnaligned(Address(ptr, ofs), val);

    public static short ReadInt16(nint ptr, int ofs) => Unsafe.ReadUnaligned<short>(Address(ptr, ofs));

    public static void WriteInt16(nint ptr, int ofs, short val) => Unsafe.WriteUnaligned(Address(ptr, ofs), val);

    public static int ReadInt32(nint ptr, int ofs) => Unsafe.ReadUnaligned<int>(Address(ptr, ofs));

    public static void WriteInt32(nint ptr, int ofs, int val) => Unsafe.WriteUnaligned(Address(ptr, ofs), val);

    public static long ReadInt64(nint ptr, int ofs) => Unsafe.ReadUnaligned<long>(Address(ptr, ofs));

    public static void WriteInt64(nint ptr, int ofs, long val) => Unsafe.WriteUnaligned(Address(ptr, ofs), val);

    public static T ReadValueSlow<T>(object? ptr, int ofs, Func<nint, int, T> read)
    {
        T value = default!;
        Borrow(ptr, native => value = read(native, ofs), copiesBack: false);
        return value;
    }

    public static void WriteValueSlow<T>(object? ptr, int ofs, T val, Action<nint, int, T> write) =>
        Borrow(ptr, native => write(native, ofs, val), copiesBack: true);

    public static Exception GetExceptionForHRInternal(int errorCode, nint errorInfo) => Results.ExceptionFor(errorCode);

    public static void PrelinkCore(MethodInfo m)
    {
        if (m is not RuntimeMethodInfo) throw new ArgumentException(SR.Argument_MustBeRuntimeMethodInfo, nameof(m));
        if (m.GetCustomAttribute<DllImportAttribute>() is not { } import) return;
        void* cell;
        fixed (byte* library = CText.Encode(import.Value), name = CText.Encode(import.EntryPoint ?? m.Name))
            NativeCalls.Resolve(
                &cell, &TypeTable.Of((RuntimeType)m.DeclaringType!)->Core, library, name, searchPath: -1);
    }

    // No exception in flight comes from the operating system.
    public static nint GetExceptionPointers() => 0;

    public static int GetExceptionCode() => 0;

    // CoreLib waits for the fault, which compiled code cannot catch.
    private static void* Address(nint start, int offset)
    {
        const nuint NullReach = 4096;
        if ((nuint)(start + offset) < NullReach) ThrowAccessViolation();
        return (void*)(start + offset);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ThrowAccessViolation() => throw new AccessViolationException();

    private static void Borrow(object? value, Action<nint> use, bool copiesBack)
    {
        if (value is null) throw new AccessViolationException();
        Site site = default;
        byte* native = null;
        try
        {
            Any<byte>.AllocateNative(ref value, &native, 0, ref site);
            Any<byte>.ToNative(ref value, &native, 0, ref site);
            use((nint)native);
            if (copiesBack) Any<byte>.ToManaged(ref value, &native, 0, ref site);
        }
        finally
        {
            Any<byte>.Free(&native, 0, ref site);
            Stubs.ReleaseHandles(ref site);
        }
    }
}
