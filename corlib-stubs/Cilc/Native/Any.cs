using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Cilc.Native;

// AsAny: the object's class decides, when the call is made. The site's Spare is the object.
public unsafe struct Any<TCharacter>
{
    private static bool IsWide => typeof(TCharacter) == typeof(char);

    public static void AllocateNative(ref object? managed, byte** native, int length, ref Site site)
    {
        site.Spare = managed;
        if (managed is null) return;
        if (managed is string text)
            *native = (byte*)(IsWide ? Marshal.StringToCoTaskMemUni(text) : Marshal.StringToCoTaskMemUTF8(text));
        else
            *native = (byte*)NativeMemory.AllocZeroed(SizeOf(managed));
    }

    public static void ToNative(ref object? managed, byte** native, int length, ref Site site)
    {
        switch (managed)
        {
            case null or string: break;
            case StringBuilder text when IsWide: Utf16Buffer.ToNative(ref text!, (char**)native, 0, ref site); break;
            case StringBuilder text: Utf8Buffer.ToNative(ref text!, (nint*)native, 0, ref site); break;
            case bool[] flags:
                FixedArray<bool, IntBoolean>.ToNative(ref flags!, *native, flags.Length, ref site);
                break;
            case char[] letters when !IsWide:
                FixedArray<char, NarrowCharacter>.ToNative(ref letters!, *native, letters.Length, ref site);
                break;
            case Array array:
                SpanHelpers.Memmove(ref **native, ref MemoryMarshal.GetArrayDataReference(array), SizeOf(array));
                break;
            default: NativeType.Of(managed).ToNative(ref managed.GetRawData(), *native, ref site); break;
        }
    }

    public static void ToManaged(ref object? managed, byte** native, int length, ref Site site)
    {
        switch (managed)
        {
            case null or string: break;
            case StringBuilder text when IsWide: Utf16Buffer.ToManaged(ref text!, (char**)native, 0, ref site); break;
            case StringBuilder text: Utf8Buffer.ToManaged(ref text!, (nint*)native, 0, ref site); break;
            case bool[] flags:
                InlineElements<bool, IntBoolean>.ToManaged(
                    ref MemoryMarshal.GetArrayDataReference(flags), *native, flags.Length, ref site);
                break;
            case char[] letters when !IsWide:
                InlineElements<char, NarrowCharacter>.ToManaged(
                    ref MemoryMarshal.GetArrayDataReference(letters), *native, letters.Length, ref site);
                break;
            case Array array:
                SpanHelpers.Memmove(ref MemoryMarshal.GetArrayDataReference(array), ref **native, SizeOf(array));
                break;
            default: NativeType.Of(managed).ToManaged(ref managed.GetRawData(), *native, ref site); break;
        }
    }

    public static void Free(byte** native, int length, ref Site site)
    {
        if (*native != null && site.Spare is not (string or StringBuilder or Array))
            NativeType.Of(site.Spare!).Free(*native, ref site);
        NativeMemory.Free(*native);
    }

    private static nuint SizeOf(object value) => value switch
    {
        StringBuilder text => ((nuint)text.Capacity + 2) * (nuint)Marshal.SystemMaxDBCSCharSize,
        bool[] flags => (nuint)flags.Length * sizeof(int),
        Array array when array.GetType().GetElementType()!.IsPrimitive => array.NativeLength * array.GetElementSize(),
        ArrayWithOffset => throw new ArgumentException(SR.Arg_MarshalAsAnyRestriction),
        _ when NativeType.Of(value).HasLayout => (nuint)NativeType.Of(value).CheckedSize,
        _ => throw new ArgumentException(SR.Arg_PInvokeBadObject),
    };
}
