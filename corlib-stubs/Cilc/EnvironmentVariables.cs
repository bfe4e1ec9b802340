using System;
using System.Collections;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc;

// The environment as it was at start-up, under the program's own changes. As on .NET, native code sees none of those.
public static unsafe class EnvironmentVariables
{
    // A removed variable has a null value.
    private static Hashtable? s_changes;

    [DllImport(Intrinsics.Runtime)] private static extern byte** cilc_environment();
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_environment_value(byte* name);

    public static string? Get(string name)
    {
        // Through the interface, so that only a program that makes changes contains Hashtable.
        if ((IDictionary?)s_changes is { } changes && changes.Contains(name)) return (string?)changes[name];

        fixed (byte* key = CText.Encode(name)) return CText.Decode(cilc_environment_value(key));
    }

    public static void Set(string name, string? value)
    {
        if (s_changes is null) Interlocked.CompareExchange(ref s_changes, new Hashtable(), null);
        lock (s_changes) s_changes[UpToTerminator(name)] = value is null ? null : UpToTerminator(value);
    }

    public static Hashtable All()
    {
        var variables = new Hashtable();
        for (byte** entry = cilc_environment(); *entry != null; entry++)
        {
            if (CText.Decode(*entry)!.Split('=', 2) is [[_, ..] name, var value]) variables[name] ??= value;
        }
        if (s_changes is null) return variables;

        lock (s_changes)
        {
            foreach (DictionaryEntry change in s_changes)
            {
                if (change.Value is null) variables.Remove(change.Key);
                else variables[change.Key] = change.Value;
            }
        }
        return variables;
    }

    private static string UpToTerminator(string text) => text.IndexOf('\0') is >= 0 and int end ? text[..end] : text;
}
