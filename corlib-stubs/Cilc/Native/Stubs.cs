using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// A result of two registers.
public struct Pair<TFirst, TSecond>
{
    public TFirst First;
    public TSecond Second;
}

// What marshalling stubs call besides converters.
[StackTraceHidden]
public static unsafe class Stubs
{
    private static class Marshalers
    {
        public static readonly Dictionary<(Type, string), ICustomMarshaler> Known = [];
    }

    public static void Refuse(string message) => throw new MarshalDirectiveException(message);

    public static MissingMethodException NoConstructor() => new(".ctor");

    public static void CheckResult(int hresult) => Marshal.ThrowExceptionForHR(hresult);

    public static int Culture(bool hasPlace) => hasPlace ? CultureInfo.CurrentCulture.LCID
        : throw new IndexOutOfRangeException(
            "The value of the LCID conversion attribute must not exceed the number of parameters.");

    public static int Length(long parameter, int constant) => checked((int)(parameter + constant));

    public static void ReleaseHandles(ref Site site)
    {
        for (; site.Handles is { } held; site.Handles = held.Next) held.Handle.DangerousRelease();
    }

    // One instance serves every use of a marshaler with the same cookie.
    public static void FindMarshaler(
        ref Site site, Type type, string cookie, delegate*<string, ICustomMarshaler?> create)
    {
        ICustomMarshaler? marshaler;
        lock (Marshalers.Known) Marshalers.Known.TryGetValue((type, cookie), out marshaler);
        if (marshaler is null)
        {
            marshaler = create(cookie) ?? throw new ApplicationException(
                "A call to GetInstance() for custom marshaler '" + type.ToString() +
                    "' returned null, which is not allowed.");
            lock (Marshalers.Known)
            {
                if (!Marshalers.Known.TryAdd((type, cookie), marshaler)) marshaler = Marshalers.Known[(type, cookie)];
            }
        }
        site.Held = marshaler;
    }
}
