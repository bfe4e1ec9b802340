using System;

namespace Cilc;

public static class Unsupported
{
    public static PlatformNotSupportedException Reflection(string member) =>
        new(member + " needs the metadata of members, which cilc does not put in programs.");
}
