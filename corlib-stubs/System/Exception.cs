using System;
using System.Reflection;

namespace Cilc.Patches;

// _stackTrace holds what Cilc.Traces makes.
[Patch(typeof(Exception))]
public static class ExceptionPatch
{
    public static uint GetExceptionCount() => Tracing.ExceptionCount;

    // No exception is preallocated.
    public static bool IsImmutableAgileException(Exception e) => false;

    // A frozen trace itself tells the next throw to continue it.
    public static void PrepareForForeignExceptionRaise() { }

    public static Exception.DispatchState CaptureDispatchState(Exception self) =>
        new(Traces.Freeze(self._stackTrace), self._remoteStackTraceString, 0, null);

    // The assembly whose code threw.
    [Target("get_Source")]
    public static unsafe string? GetSource(Exception self) => self._source ??= self._stackTrace is null ? null
        : Traces.FramesOf(self, withLines: false) is [var first, ..] ? CText.Decode(SourceFrame.Of(first).Assembly)
        : "<unknown>";

    public static MethodBase? GetExceptionMethodFromStackTrace(Exception self) =>
        Traces.FramesOf(self, withLines: false) is [var first, ..] ? first.GetMethod() : null;

    public static string GetMessageFromNativeResources(Exception.ExceptionMessageKind kind) => kind switch
    {
        Exception.ExceptionMessageKind.ThreadAbort => "Thread was being aborted.",
        Exception.ExceptionMessageKind.ThreadInterrupted => "Thread was interrupted from a waiting state.",
        _ => "Insufficient memory to continue the execution of the program.",
    };
}
