using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Threading;
using static Cilc.Threads;

namespace Cilc.Patches;

[Patch(typeof(Monitor))]
public static class MonitorPatch
{
    public static void Enter(object obj)
    {
        ArgumentNullException.ThrowIfNull(obj);
        Succeeded(cilc_monitor_enter(obj, Timeout.Infinite));
    }

    public static void Enter(object obj, ref bool lockTaken)
    {
        if (lockTaken)
            Monitor.ThrowLockTakenException();
        Monitor.Enter(obj);
        lockTaken = true;
    }

    public static bool TryEnter(object obj) => Monitor.TryEnter(obj, 0);

    public static bool TryEnter(object obj, int millisecondsTimeout)
    {
        ArgumentNullException.ThrowIfNull(obj);
        ArgumentOutOfRangeException.ThrowIfLessThan(millisecondsTimeout, Timeout.Infinite, "timeout");
        return Succeeded(cilc_monitor_enter(obj, millisecondsTimeout));
    }

    public static void TryEnter_Timeout_WithLockTaken(object obj, int millisecondsTimeout, ref bool lockTaken) =>
        lockTaken = Monitor.TryEnter(obj, millisecondsTimeout);

    public static void Exit(object obj)
    {
        ArgumentNullException.ThrowIfNull(obj);
        Succeeded(cilc_monitor_exit(obj));
    }

    public static bool IsEnteredNative(object obj) => cilc_monitor_is_entered(obj);

    public static bool Wait(object obj, int millisecondsTimeout)
    {
        ArgumentNullException.ThrowIfNull(obj);
        ArgumentOutOfRangeException.ThrowIfLessThan(millisecondsTimeout, Timeout.Infinite);
        return Succeeded(cilc_monitor_wait(obj, millisecondsTimeout));
    }

    public static void Pulse(object obj)
    {
        ArgumentNullException.ThrowIfNull(obj);
        Succeeded(cilc_monitor_pulse(obj, all: false));
    }

    public static void PulseAll(object obj)
    {
        ArgumentNullException.ThrowIfNull(obj);
        Succeeded(cilc_monitor_pulse(obj, all: true));
    }

    public static long GetLockContentionCount() => cilc_monitor_contention_count();

    [StackTraceHidden]
    private static bool Succeeded(WaitResult result)
    {
        if (result < 0)
            Fail(result);
        return result == WaitResult.Signalled;
    }

    [StackTraceHidden]
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Fail(WaitResult result) =>
        throw (result == WaitResult.NotOwner ? new SynchronizationLockException() : new ThreadInterruptedException());
}
