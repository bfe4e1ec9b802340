using System;
using System.Runtime.CompilerServices;

namespace Cilc;

public static class Unsupported
{
    // A program that reaches this is compiled again, with metadata.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static PlatformNotSupportedException Reflection(string member) =>
        new(member + " needs the metadata of members, which cilc does not put in programs.");
}
