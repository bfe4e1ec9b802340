using System.Runtime.CompilerServices;
using System.StubHelpers;
using System.Threading;

namespace Cilc.Patches;

// A string that came from a BSTR of odd length remembers the last byte, for when it goes back.
[Patch(typeof(StubHelpers))]
public static class StubHelpersPatch
{
    private static ConditionalWeakTable<string, StrongBox<byte>>? s_trailBytes;

    public static void SetStringTrailByte(string text, byte last)
    {
        if (s_trailBytes is null) Interlocked.CompareExchange(ref s_trailBytes, [], null);
        s_trailBytes.AddOrUpdate(text, new(last));
    }

    public static bool TryGetStringTrailByte(string text, out byte last)
    {
        StrongBox<byte>? box = null;
        s_trailBytes?.TryGetValue(text, out box);
        last = box?.Value ?? 0;
        return box is not null;
    }
}
