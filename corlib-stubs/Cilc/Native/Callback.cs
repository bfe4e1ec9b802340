using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// The code address of a delegate that native code was given. It lasts as long as the delegate: see runtime/callbacks.h.
public sealed unsafe class Callback
{
    public struct Cell
    {
        public void* Entry;
        public nint Handle;
    }

    private static class Table
    {
        public static readonly ConditionalWeakTable<Delegate, Callback> ByDelegate = [];
    }

    // What CoreLib's _invocationCount is in a delegate that stands for a native function.
    private const int NativeMark = -1;

    [DllImport(Intrinsics.Runtime)] private static extern Cell* cilc_callback_create(void* entry, nint handle);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_callback_destroy(Cell* cell);
    [DllImport(Intrinsics.Runtime)] private static extern nint cilc_callback_code(Cell* cell);
    [DllImport(Intrinsics.Runtime)] private static extern Cell* cilc_callback_find(nint code);

    private readonly GCHandle _handle;
    private readonly Cell* _cell;

    private Callback(Delegate target, void* entry)
    {
        _handle = GCHandle.Alloc(target, GCHandleType.WeakTrackResurrection);
        _cell = cilc_callback_create(entry, (nint)_handle);
        if (_cell == null) throw new OutOfMemoryException();
    }

    // The delegate's owner may still use it in a finalizer of its own.
    ~Callback()
    {
        if (_cell != null && _handle.Target is Delegate target &&
            Table.ByDelegate.TryGetValue(target, out Callback? kept) && kept == this)
        {
            GC.ReRegisterForFinalize(this);
            return;
        }
        if (_cell != null) cilc_callback_destroy(_cell);
        if (_handle.IsAllocated) _handle.Free();
    }

    public static nint CodeFor(Delegate target, NativeType type)
    {
        if (Unsafe.As<MulticastDelegate>(target).IsUnmanagedFunctionPtr()) return target._methodPtrAux;
        if (!Table.ByDelegate.TryGetValue(target, out Callback? callback))
        {
            if (type.CallbackEntry == null) throw new ArgumentException(SR.Argument_NeedNonGenericType, "delegate");
            callback = Table.ByDelegate.GetOrAdd(target, new Callback(target, type.CallbackEntry));
        }
        return cilc_callback_code(callback._cell);
    }

    // The delegate that has this address, or null.
    public static Delegate? Find(nint code)
    {
        Cell* cell = cilc_callback_find(code);
        return cell == null ? null : Unsafe.As<Delegate?>(GCHandle.InternalGet(cell->Handle));
    }

    public static Delegate Wrap(MulticastDelegate blank, void* thunk, nint code)
    {
        blank._target = blank;
        blank._methodPtr = (nint)thunk;
        blank._methodPtrAux = code;
        blank._invocationCount = NativeMark;
        return blank;
    }

    // For a delegate type's entry.
    private static object DelegateOf(Cell* cell, Type type) => GCHandle.InternalGet(cell->Handle) ?? Collected(type);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object Collected(Type type)
    {
        Environment.FailFast("A callback was made on a garbage collected delegate of type '" + type.ToString() + "'.");
        return null;
    }
}
