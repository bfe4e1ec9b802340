using System;
using System.Diagnostics;
using System.Reflection;
using System.Text;

namespace Cilc.Patches;

// The trace table has the text of each frame, so none of this needs reflection.
[Patch(typeof(StackTrace))]
public static unsafe class StackTracePatch
{
    public static void CaptureStackTrace(StackTrace self, int skipFrames, bool needFileInfo, Exception? e)
    {
        StackFrame[] frames = e is null ? Traces.FramesOfCurrentThread(needFileInfo) : Traces.FramesOf(e, needFileInfo);
        int first = e is null ? Traces.CountInDiagnostics(frames) : 0;
        self._stackFrames = frames;
        self._methodsToSkip = first + Math.Min(skipFrames, frames.Length - first);
        self._numOfFrames = frames.Length - self._methodsToSkip;
    }

    public static StackFrame? GetFrame(StackTrace self, int index)
    {
        StackFramePatch.s_framesEscape = true;
        return FrameAt(self, index);
    }

    public static StackFrame[] GetFrames(StackTrace self)
    {
        StackFramePatch.s_framesEscape = true;
        if (self._stackFrames is null || self._numOfFrames <= 0) return [];

        var frames = new StackFrame[self._numOfFrames];
        Array.Copy(self._stackFrames, self._methodsToSkip, frames, 0, frames.Length);
        return frames;
    }

    private static StackFrame? FrameAt(StackTrace self, int index) =>
        index >= 0 && index < self._numOfFrames ? self._stackFrames?[index + self._methodsToSkip] : null;

    // A hidden method is shown when it is the last.
    public static void ToString(StackTrace self, StackTrace.TraceFormat format, StringBuilder text)
    {
        int start = text.Length;
        for (int i = 0; i < self._numOfFrames; i++)
        {
            if (FrameAt(self, i) is not { } frame) continue;
            var source = SourceFrame.Of(frame);
            if (source.Method == null || (source.IsHidden && i < self._numOfFrames - 1)) continue;

            if (text.Length > start) text.Append('\n');
            text.Append("   at ").Append(CText.Decode(source.Method));
            if (frame.GetFileName() is { } file)
                text.Append(" in ").Append(file).Append(":line ").Append(((uint)frame.GetFileLineNumber()).ToString());
            if (frame.IsLastFrameFromForeignExceptionStackTrace && !source.IsAsync)
                text.Append('\n').Append(SR.Exception_EndStackTraceFromPreviousThrow);
        }
        if (format == StackTrace.TraceFormat.TrailingNewLine) text.Append('\n');
    }
}

[Patch(typeof(StackFrame))]
public static unsafe class StackFramePatch
{
    // Every program has frames and calls ToString on something. Only one that can hold a frame needs metadata for that,
    // and the analysis sees when nothing sets this.
    internal static bool s_framesEscape;

    // The number is a frame of the trace table.
    [Target(".ctor")]
    public static void Construct(StackFrame self, StackFrameHelper? helper, int frame, bool needFileInfo)
    {
        self._nativeOffset = frame;
        self._ilOffset = StackFrame.OFFSET_UNKNOWN;
        if (!needFileInfo) return;

        var source = SourceFrame.Of(self);
        self._fileName = CText.Decode(source.File);
        self._lineNumber = (int)source.Line;
        self._columnNumber = source.Column;
    }

    public static void BuildStackFrame(StackFrame self, int skipFrames, bool needFileInfo)
    {
        s_framesEscape = true;
        StackFrame[] frames = Traces.FramesOfCurrentThread(withLines: false);
        long index = (long)Traces.CountInDiagnostics(frames) + skipFrames;
        if (index < 0 || index >= frames.Length) return;

        Construct(self, null, frames[index]._nativeOffset, needFileInfo);
        // The number means a DynamicMethod only while that lives.
        if (Intrinsics.HasMetadata && Traces.KeepCode != null) self._method = GetMethod(frames[index]);
    }

    public static int GetNativeOffset(StackFrame self) => StackFrame.OFFSET_UNKNOWN;

    public static MethodBase? GetMethod(StackFrame self) => self._method ??= Callers.MethodOf(SourceFrame.Of(self));

    public static string ToString(StackFrame self)
    {
        if (!s_framesEscape || GetMethod(self) is not { } method) return "<null>\n";

        string arguments = method.IsGenericMethod ? "<" + string.Join(",", (object[])method.GetGenericArguments()) + ">" : "";
        return $"{method.Name}{arguments} at offset <offset unknown> in file:line:column " +
               $"{self._fileName ?? "<filename unknown>"}:{self._lineNumber}:{self._columnNumber}\n";
    }
}
