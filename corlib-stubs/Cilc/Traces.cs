using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Cilc;

// A trace is an array of return addresses, innermost first. It never changes once made, so threads can share it.
[StackTraceHidden]
public static unsafe class Traces
{
    // In place of an address: an ExceptionDispatchInfo was captured here.
    private const nint Boundary = 0;

    // CilcSourceFrame
    public struct SourceFrame
    {
        public byte* Method, Assembly, File;
        public uint Line, Flags, Caller;

        public readonly bool IsHidden => (Flags & 1) != 0;
    }

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_capture_trace(nint* returnAddresses, int capacity);

    [DllImport(Intrinsics.Runtime)]
    private static extern uint cilc_frame_at(nint returnAddress);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_describe_frame(uint frame, SourceFrame* description);

    public static nint[] Append(object? trace, nint* returnAddresses, int count)
    {
        nint[]? before = Unsafe.As<nint[]>(trace);
        int start = before?.Length ?? 0;
        var after = new nint[start + count];
        for (int i = 0; i < start; i++) after[i] = before![i];
        for (int i = 0; i < count; i++) after[start + i] = returnAddresses[i];
        return after;
    }

    // A trace that the next throw continues instead of replacing.
    public static nint[]? Freeze(object? trace)
    {
        nint boundary = Boundary;
        return trace is null ? null : Append(trace, &boundary, 1);
    }

    public static bool AwaitsMore(object? trace) => Unsafe.As<nint[]>(trace) is [.., Boundary];

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static string OfCurrentThread()
    {
        var trace = new nint[cilc_capture_trace(null, 0)];
        fixed (nint* addresses = trace) cilc_capture_trace(addresses, trace.Length);
        return Format(trace);
    }

    // The lines have no newline after the last.
    public static string Format(object? trace)
    {
        var text = new StringBuilder();
        bool lastWasShown = false;
        foreach (nint address in Unsafe.As<nint[]>(trace) ?? new nint[0])
        {
            if (address == Boundary)
            {
                if (lastWasShown) text.Append('\n').Append(SR.Exception_EndStackTraceFromPreviousThrow);
                lastWasShown = false;
                continue;
            }
            SourceFrame frame;
            for (uint next = cilc_frame_at(address); cilc_describe_frame(next, &frame); next = frame.Caller)
            {
                lastWasShown = !frame.IsHidden;
                if (lastWasShown) AppendLine(text, &frame);
            }
        }
        return text.ToString();
    }

    // The name of the assembly whose code threw.
    public static string? Source(object trace)
    {
        foreach (nint address in Unsafe.As<nint[]>(trace))
        {
            SourceFrame frame;
            for (uint next = cilc_frame_at(address); cilc_describe_frame(next, &frame); next = frame.Caller)
            {
                string? assembly = CText.Decode(frame.Assembly);
                if (!frame.IsHidden || assembly != Assemblies.OverlayName) return assembly;
            }
        }
        return null;
    }

    private static void AppendLine(StringBuilder text, SourceFrame* frame)
    {
        if (text.Length > 0) text.Append('\n');
        text.Append("   at ").Append(CText.Decode(frame->Method));
        if (frame->File == null || frame->Line == 0) return;

        text.Append(" in ").Append(CText.Decode(frame->File)).Append(":line ").Append(frame->Line.ToString());
    }
}
