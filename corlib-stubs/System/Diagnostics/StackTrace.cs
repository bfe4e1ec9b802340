using System;
using System.Diagnostics;
using System.Text;

namespace Cilc.Patches;

// Its frames are MethodBase objects. The text of Exception.StackTrace and Environment.StackTrace needs none.
[Patch(typeof(StackTrace))]
public static class StackTracePatch
{
    public static void CaptureStackTrace(StackTrace self, int skipFrames, bool needFileInfo, Exception? e) =>
        throw Unsupported.Reflection("System.Diagnostics.StackTrace");

    public static void ToString(StackTrace self, StackTrace.TraceFormat format, StringBuilder text) =>
        throw Unsupported.Reflection("StackTrace.ToString");
}
