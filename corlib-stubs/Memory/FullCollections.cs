using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Cilc;

// For GC.RegisterForFullGCNotification. An object that nothing refers to is finalized after each collection, and looks
// at what that left.
public sealed class FullCollections
{
    private static readonly ManualResetEvent s_approach = new(false), s_complete = new(false);

    // A registration is a new token, which ends the watch of the last.
    private static object? s_registration;

    private readonly object _registration;
    private readonly int _threshold, _count = GC.CollectionCount(GC.MaxGeneration);

    private FullCollections(object registration, int threshold) => (_registration, _threshold) = (registration, threshold);

    ~FullCollections()
    {
        lock (s_approach)
        {
            if (_registration != s_registration) return;
            if (new FullCollections(_registration, _threshold)._count == _count)
            {
                if (Collector.cilc_percent_until_major() <= _threshold) Signal(s_approach, s_complete);
            }
            else if (s_approach.WaitOne(0))
            {
                Signal(s_complete, s_approach);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Watch(int threshold)
    {
        lock (s_approach)
        {
            s_approach.Reset();
            s_complete.Reset();
            _ = new FullCollections(s_registration = new(), threshold);
        }
    }

    public static void Cancel()
    {
        lock (s_approach)
        {
            s_registration = null;
            s_approach.Set();
            s_complete.Set();
        }
    }

    public static GCNotificationStatus WaitForApproach(int milliseconds) => Wait(s_approach, milliseconds);

    public static GCNotificationStatus WaitForCompletion(int milliseconds) => Wait(s_complete, milliseconds);

    private static void Signal(ManualResetEvent begun, ManualResetEvent over)
    {
        over.Reset();
        begun.Set();
    }

    private static GCNotificationStatus Wait(ManualResetEvent signal, int milliseconds)
    {
        if (Volatile.Read(ref s_registration) is null) return GCNotificationStatus.NotApplicable;
        bool wasSignalled = signal.WaitOne(milliseconds);
        return Volatile.Read(ref s_registration) is null ? GCNotificationStatus.Canceled
            : wasSignalled ? GCNotificationStatus.Succeeded : GCNotificationStatus.Timeout;
    }
}
