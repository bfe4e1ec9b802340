using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(string))]
public static unsafe class StringPatch
{
    private static class Pool
    {
        public static readonly HashSet<string> Strings = Literals();
    }

    [DllImport(Intrinsics.Runtime)] private static extern string? cilc_string_literal(int index);

    [DllImport(Intrinsics.Runtime)] private static extern string? cilc_reflect_find_literal(Blob utf16);

    public static string Intern(string str)
    {
        lock (Pool.Strings)
        {
            string pooled = IsInterned(str) ?? str;
            Pool.Strings.Add(pooled);
            return pooled;
        }
    }

    public static string? IsInterned(string str)
    {
        ArgumentNullException.ThrowIfNull(str);
        lock (Pool.Strings)
        {
            if (Pool.Strings.TryGetValue(str, out string? pooled)) return pooled;
        }
        if (!Intrinsics.HasMetadata) return null;

        fixed (char* text = str) return DynamicLiterals.Find(str) ?? cilc_reflect_find_literal(new((byte*)text, str.Length * sizeof(char)));
    }

    // With metadata there can be more literals later, so each is looked for when it is wanted.
    private static HashSet<string> Literals()
    {
        var literals = new HashSet<string> { "" };
        for (int i = 0; !Intrinsics.HasMetadata && cilc_string_literal(i) is { } literal; i++) literals.Add(literal);
        return literals;
    }
}
