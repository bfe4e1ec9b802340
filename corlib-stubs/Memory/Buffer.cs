using System;

namespace Cilc.Patches;

[Patch(typeof(Buffer))]
public static class BufferReferencesPatch
{
    public static void BulkMoveWithWriteBarrier(ref byte destination, ref byte source, nuint byteCount) =>
        Collector.cilc_move_references(ref destination, ref source, byteCount);
}
