using System;

namespace Cilc.Patches;

[Patch(typeof(SpanHelpers))]
public static class SpanHelpersReferencesPatch
{
    // LLVM would turn CoreLib's loop into memset, which may be stopped in the middle of a reference.
    public static void ClearWithReferences(ref nint ip, nuint pointerSizeLength) =>
        Collector.cilc_clear_references(ref ip, pointerSizeLength * (nuint)IntPtr.Size);
}
