using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(Delegate))]
public static unsafe class DelegatePatch
{
    private const ulong MulticastThunkKey = 1; // CILC_KEY_MULTICAST_THUNK

    [DllImport(Intrinsics.Runtime)] private static extern nint cilc_resolve_dispatch(MethodTable* table, ulong key);

    public static nint GetMulticastInvoke(Delegate self) =>
        cilc_resolve_dispatch(RuntimeHelpers.GetMethodTable(self), MulticastThunkKey);

    // A multicast delegate keeps this in _methodPtrAux, where it only has to be the same for the type, and not 0.
    public static nint GetInvokeMethod(Delegate self) => GetMulticastInvoke(self);

    // CoreLib asks when the addresses differ. Only a struct's Equals or GetHashCode that was left to the JIT has two.
    public static bool InternalEqualMethodHandles(Delegate left, Delegate right)
    {
        if (!Intrinsics.HasMetadata || left._target is not ValueType) return false;

        MethodEntity* method = Methods.At((void*)left._methodPtr);
        return method != null && method == Methods.At((void*)right._methodPtr);
    }
}
