using System;
using System.Threading;
using Microsoft.Win32.SafeHandles;
using Counts = System.Threading.LowLevelLifoSemaphore.Counts;

namespace Cilc.Patches;

// Where the thread pool's workers wait for work. While they spin, they poll sockets: see runtime/threads/socket_watch.h.
[Patch(typeof(LowLevelLifoSemaphore))]
public static unsafe class LowLevelLifoSemaphorePatch
{
    // Null until the program has sockets to watch.
    internal static volatile delegate*<void> s_pollSockets;

    // The spin from which CoreLib's waiter also yields the processor.
    private const int FirstYield = 10;

    // A poll is a system call, and a server gains nothing from more of them.
    private const int SpinsPerPoll = 2;

    private enum Role { Working, Spinning, Sleeping }

    public static bool Wait(LowLevelLifoSemaphore self, int timeoutMs, bool spinWait)
    {
        ref Counts counts = ref self._separated._counts;
        int spinsLeft = spinWait && timeoutMs != 0 ? Spins(self) : 0;
        Role role = Role.Working;
        while ((role = ChangeRole(ref counts, role, maySpin: spinsLeft > 0)) == Role.Spinning)
            spinsLeft = SpinForSignal(self, spinsLeft);
        return role == Role.Working || self.WaitForSignal(timeoutMs);
    }

    // A thread works if it gets a signal. Otherwise it is counted, so that the next signal knows whether to wake one.
    private static Role ChangeRole(ref Counts counts, Role role, bool maySpin)
    {
        while (true)
        {
            Counts seen = new(Volatile.Read(in counts._data)), next = seen;
            if (role == Role.Spinning)
                next.DecrementSpinnerCount();
            Role taken = seen.SignalCount != 0 ? Role.Working
                : maySpin && next.SpinnerCount < byte.MaxValue ? Role.Spinning
                : Role.Sleeping;
            switch (taken)
            {
                case Role.Working: next.DecrementSignalCount(); break;
                case Role.Spinning: next.IncrementSpinnerCount(); break;
                default: next.IncrementWaiterCount(); break;
            }
            if (counts.InterlockedCompareExchange(next, seen)._data == seen._data)
                return taken;
        }
    }

    // Gives the spins that are left when there is a signal, which another thread may yet take.
    private static int SpinForSignal(LowLevelLifoSemaphore self, int spinsLeft)
    {
        delegate*<void> poll = s_pollSockets;
        if (poll != null)
            Threads.cilc_begin_idling();
        for (; spinsLeft > 0 && !HasSignal(self); spinsLeft--)
        {
            int spin = Spins(self) - spinsLeft;
            if (poll != null && spin % SpinsPerPoll == 0)
            {
                poll();
                if (HasSignal(self))
                    break;
            }
            LowLevelSpinWaiter.Wait(spin, FirstYield, Environment.IsSingleProcessor);
        }
        if (poll != null)
            Threads.cilc_end_idling();
        return spinsLeft;
    }

    // The setting counts pairs of a pause and a yield.
    private static int Spins(LowLevelLifoSemaphore self) => 2 * self._spinCount;

    private static bool HasSignal(LowLevelLifoSemaphore self) =>
        new Counts(Volatile.Read(in self._separated._counts._data)).SignalCount != 0;

    // The thread pool never closes its semaphore.
    public static int WaitNative(SafeWaitHandle handle, int timeoutMs)
    {
        nint semaphore = handle.DangerousGetHandle();
        WaitResult result = Threads.cilc_wait(&semaphore, 1, timeoutMs, WaitFlags.InFront | WaitFlags.Uninterruptibly);
        GC.KeepAlive(handle);
        return (int)result;
    }
}
