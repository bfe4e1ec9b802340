using System;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

// Parsing a date, or searching ASCII text, takes the invariant culture's CompareInfo but seldom needs ICU. So its
// collator is opened by the first call that does, and its handle stays 0.
[Patch(typeof(CompareInfo))]
public static class CompareInfoPatch
{
    public static void IcuInitSortHandle(CompareInfo self, string interopCultureName)
    {
        self._isAsciiEqualityOrdinal = self.GetIsAsciiEqualityOrdinal(interopCultureName);
        if (!GlobalizationMode.Invariant && interopCultureName.Length != 0)
            self._sortHandle = CompareInfo.SortHandleCache.GetCachedSortHandle(interopCultureName);
    }
}

// All the calls that take a sort handle.
[Patch(typeof(Interop.Globalization))]
public static unsafe class CollationPatch
{
    private const string Shim = "libSystem.Globalization.Native";

    private static nint invariantHandle;

    private static nint Open(nint handle)
    {
        if (handle != 0) return handle;
        if (invariantHandle == 0) invariantHandle = CompareInfo.SortHandleCache.GetCachedSortHandle("");
        return invariantHandle;
    }

    [DllImport(Shim)]
    private static extern int GlobalizationNative_CompareString(nint handle, char* first, int firstLength, char* second,
        int secondLength, CompareOptions options);

    [DllImport(Shim)]
    private static extern int GlobalizationNative_IndexOf(nint handle, char* target, int targetLength, char* source,
        int sourceLength, CompareOptions options, int* matched);

    [DllImport(Shim)]
    private static extern int GlobalizationNative_LastIndexOf(nint handle, char* target, int targetLength, char* source,
        int sourceLength, CompareOptions options, int* matched);

    [DllImport(Shim)]
    private static extern int GlobalizationNative_StartsWith(nint handle, char* target, int targetLength, char* source,
        int sourceLength, CompareOptions options, int* matched);

    [DllImport(Shim)]
    private static extern int GlobalizationNative_EndsWith(nint handle, char* target, int targetLength, char* source,
        int sourceLength, CompareOptions options, int* matched);

    [DllImport(Shim)]
    private static extern int GlobalizationNative_GetSortKey(nint handle, char* text, int length, byte* key,
        int keyLength, CompareOptions options);

    [DllImport(Shim)]
    private static extern int GlobalizationNative_GetSortVersion(nint handle);

    public static int CompareString(nint handle, char* first, int firstLength, char* second, int secondLength,
        CompareOptions options) =>
        GlobalizationNative_CompareString(Open(handle), first, firstLength, second, secondLength, options);

    public static int IndexOf(nint handle, char* target, int targetLength, char* source, int sourceLength,
        CompareOptions options, int* matched) =>
        GlobalizationNative_IndexOf(Open(handle), target, targetLength, source, sourceLength, options, matched);

    public static int LastIndexOf(nint handle, char* target, int targetLength, char* source, int sourceLength,
        CompareOptions options, int* matched) =>
        GlobalizationNative_LastIndexOf(Open(handle), target, targetLength, source, sourceLength, options, matched);

    public static bool StartsWith(nint handle, char* target, int targetLength, char* source, int sourceLength,
        CompareOptions options, int* matched) =>
        GlobalizationNative_StartsWith(Open(handle), target, targetLength, source, sourceLength, options, matched) != 0;

    public static bool EndsWith(nint handle, char* target, int targetLength, char* source, int sourceLength,
        CompareOptions options, int* matched) =>
        GlobalizationNative_EndsWith(Open(handle), target, targetLength, source, sourceLength, options, matched) != 0;

    public static int GetSortKey(nint handle, char* text, int length, byte* key, int keyLength,
        CompareOptions options) => GlobalizationNative_GetSortKey(Open(handle), text, length, key, keyLength, options);

    public static int GetSortVersion(nint handle) => GlobalizationNative_GetSortVersion(Open(handle));
}
