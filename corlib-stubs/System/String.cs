using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(string))]
public static class StringPatch
{
    private static class Pool
    {
        public static readonly HashSet<string> Strings = Literals();
    }

    [DllImport(Intrinsics.Runtime)] private static extern string? cilc_string_literal(int index);

    public static string Intern(string str)
    {
        lock (Pool.Strings)
        {
            if (IsInterned(str) is { } pooled) return pooled;

            Pool.Strings.Add(str);
            return str;
        }
    }

    public static string? IsInterned(string str)
    {
        ArgumentNullException.ThrowIfNull(str);
        lock (Pool.Strings) return Pool.Strings.TryGetValue(str, out string? pooled) ? pooled : null;
    }

    private static HashSet<string> Literals()
    {
        var literals = new HashSet<string> { "" };
        for (int i = 0; cilc_string_literal(i) is { } literal; i++) literals.Add(literal);
        return literals;
    }
}
