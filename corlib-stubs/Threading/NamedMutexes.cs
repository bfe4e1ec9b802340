using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static Cilc.Threads;

namespace Cilc;

// runtime/threads/named_mutex.h. The handle of such a mutex has its lowest bit set.
public static unsafe class NamedMutexes
{
    private const uint Global = 1, OfUser = 2, MayCreate = 4, OwnIfNew = 8;
    private const int LongestName = 255, NoEntry = 2, AccessDenied = 13, Invalid = 22;

    private enum Error
    {
        FileNotFound = 2,
        AccessDenied = 5,
        InvalidHandle = 6,
        InvalidParameter = 87,
        OpenFailed = 110,
        InvalidName = 123,
        AlreadyExists = 183,
        NameTooLong = 206,
    }

    // Callers test this first, so that the compiler can drop the rest from a program that opens none.
    private static bool s_exist;

    [DllImport(Intrinsics.Runtime)]
    private static extern nint cilc_named_mutex_open(byte* name, uint flags, bool* isNew);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_named_mutex_close(nint mutex);
    [DllImport(Intrinsics.Runtime)]
    private static extern WaitResult cilc_named_mutex_wait(nint mutex, int milliseconds);
    [DllImport(Intrinsics.Runtime)] private static extern WaitResult cilc_named_mutex_release(nint mutex);

    public static bool Exist => s_exist;

    public static bool Has(nint handle) => (handle & 1) != 0 && handle != -1;

    public static void Close(nint handle) => cilc_named_mutex_close(handle - 1);

    public static WaitResult Wait(nint handle, int milliseconds) => cilc_named_mutex_wait(handle - 1, milliseconds);

    public static WaitResult Release(nint handle) => cilc_named_mutex_release(handle - 1);

    // CoreLib reads the outcome from the last error, in Win32's numbers.
    public static SafeWaitHandle Open(string name, bool currentUserOnly, bool mayCreate, bool ownIfNew)
    {
        uint flags = (currentUserOnly ? OfUser : 0) | (mayCreate ? MayCreate : 0) | (ownIfNew ? OwnIfNew : 0);
        if (name.StartsWith(@"Global\", StringComparison.Ordinal)) flags |= Global;
        if ((flags & Global) != 0 || name.StartsWith(@"Local\", StringComparison.Ordinal))
            name = name[(name.IndexOf('\\') + 1)..];
        byte[] file = CText.Encode(name);
        if (name.Length == 0) return Outcome(0, Error.InvalidParameter);
        if (file.Length > LongestName + 1) return Outcome(0, Error.NameTooLong);
        if (name.AsSpan().ContainsAny('/', '\\')) return Outcome(0, Error.InvalidName);

        s_exist = true;
        bool isNew;
        nint mutex;
        fixed (byte* text = file) mutex = cilc_named_mutex_open(text, flags, &isNew);
        if (mutex != 0) return Outcome(mutex + 1, isNew ? 0 : Error.AlreadyExists);
        return Outcome(0, Marshal.GetLastSystemError() switch
        {
            NoEntry => Error.FileNotFound,
            AccessDenied => Error.AccessDenied,
            Invalid => Error.InvalidHandle,
            _ => Error.OpenFailed,
        });
    }

    private static SafeWaitHandle Outcome(nint handle, Error error)
    {
        var result = new SafeWaitHandle(handle, ownsHandle: true);
        Marshal.SetLastPInvokeError((int)error);
        return result;
    }
}
