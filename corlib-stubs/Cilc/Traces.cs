using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// CilcSourceFrame, with the flags of runtime/abi/trace.h.
public unsafe struct SourceFrame
{
    public byte* Method, Signature, Assembly, File;
    public uint Line;
    public ushort Column, Flags;
    public uint Token, Caller;
    public MethodEntity* Loaded;

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_describe_frame(uint frame, SourceFrame* description);

    public readonly bool IsHidden => (Flags & 1) != 0;

    public readonly bool IsAsync => (Flags & 2) != 0;

    public readonly bool IsInDiagnostics => (Flags & 4) != 0;

    // All zero for frame 0.
    public static SourceFrame Of(uint frame)
    {
        SourceFrame description = default;
        cilc_describe_frame(frame, &description);
        return description;
    }

    // A StackFrame has no field to spare, and no offset would mean anything, so that one holds its frame in the table.
    public static SourceFrame Of(StackFrame frame) => Of(frame._nativeOffset > 0 ? (uint)frame._nativeOffset : 0);
}

// A trace is an array of return addresses, innermost first. It never changes once made, so threads can share it.
//
// A negative entry is the token of the method that caught the exception at the address before. Whatever that method is
// inlined in is not part of the trace.
public static unsafe class Traces
{
    // In place of an address: an ExceptionDispatchInfo was captured here.
    private const nint Boundary = 0;

    // Added to the address of a rethrow, whose own method the trace already has.
    public const long Rethrown = 1L << 62;

    // Set once there is code that can be freed. It keeps the code at an address for as long as the object lives.
    public static Action<object, nint>? KeepCode;

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_capture_trace(nint* returnAddresses, int capacity);

    [DllImport(Intrinsics.Runtime)]
    private static extern uint cilc_frame_at(nint returnAddress);

    public static nint[] Append(object? trace, nint* returnAddresses, int count)
    {
        nint[]? before = Unsafe.As<nint[]>(trace);
        int start = before?.Length ?? 0;
        var after = new nint[start + count];
        for (int i = 0; i < start; i++) after[i] = before![i];
        for (int i = 0; i < count; i++) after[start + i] = returnAddresses[i];
        for (int i = 0; Intrinsics.HasMetadata && KeepCode != null && i < after.Length; i++) KeepCode(after, (nint)(after[i] & ~Rethrown));
        GC.KeepAlive(before);
        return after;
    }

    // A trace that the next throw continues instead of replacing.
    public static nint[]? Freeze(object? trace)
    {
        nint boundary = Boundary;
        return trace is null ? null : Append(trace, &boundary, 1);
    }

    public static bool AwaitsMore(object? trace) => Unsafe.As<nint[]>(trace) is [.., Boundary];

    public static StackFrame[] FramesOf(Exception exception, bool withLines) =>
        exception._stackTrace is { } trace ? Frames(Unsafe.As<nint[]>(trace), withLines) : new StackFrame[0];

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static StackFrame[] FramesOfCurrentThread(bool withLines)
    {
        var trace = new nint[cilc_capture_trace(null, 0)];
        fixed (nint* addresses = trace) cilc_capture_trace(addresses, trace.Length);
        return Frames(trace, withLines);
    }

    // How many of the first frames only serve to take the trace.
    public static int CountInDiagnostics(StackFrame[] frames)
    {
        int count = 0;
        while (count < frames.Length && SourceFrame.Of(frames[count]).IsInDiagnostics) count++;
        return count;
    }

    private static StackFrame[] Frames(nint[] trace, bool withLines)
    {
        var frames = new StackFrame[Expand(trace, null, withLines)];
        Expand(trace, frames, withLines);
        return frames;
    }

    // Counts the frames, and makes them if there is an array.
    private static int Expand(nint[] trace, StackFrame[]? frames, bool withLines)
    {
        int count = 0;
        for (int i = 0; i < trace.Length; i++)
        {
            bool hasNext = i + 1 < trace.Length;
            if (trace[i] == Boundary && hasNext && count > 0)
                frames?[count - 1]._isLastFrameFromForeignExceptionStackTrace = true;
            if (trace[i] <= Boundary) continue;

            bool skips = (trace[i] & Rethrown) != 0;
            for (uint next = cilc_frame_at((nint)(trace[i] & ~Rethrown)); next != 0; skips = false)
            {
                var frame = SourceFrame.Of(next);
                if (frame.Method != null && !skips)
                {
                    frames?[count] = new StackFrame(null!, (int)next, withLines);
                    if (Intrinsics.HasMetadata && frames != null) KeepCode?.Invoke(frames[count], (nint)(trace[i] & ~Rethrown));
                    count++;
                }
                next = hasNext && frame.Token != 0 && trace[i + 1] == -frame.Token ? 0 : frame.Caller;
            }
        }
        return count;
    }
}
