// P/Invoke and callbacks against marshalling.c, and the Marshal class.
// test: optimised
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Text;
using static System.Runtime.InteropServices.UnmanagedType;

#pragma warning disable CS0169, CS0618, CS0649

record struct Bytes(byte A, byte B, byte C);
record struct Floats(float A, float B, float C);
record struct Mixed(double A, int B);
record struct Shared(int A, float B);
record struct Longs(long A, long B);
record struct Large(long A, double B, short C);
[StructLayout(LayoutKind.Sequential, Pack = 1)] record struct Packed(byte A, int B);
unsafe struct Buffer { public fixed byte A[12]; public Buffer(byte last) => A[11] = last; public override string ToString() => $"{A[11]}"; }
[InlineArray(4)] struct FloatBuffer { float first; public FloatBuffer(float last) => this[3] = last; public override string ToString() => $"{this[3]}"; }
[StructLayout(LayoutKind.Explicit)] record struct Either([field: FieldOffset(0)] float A, [field: FieldOffset(0)] int B, [field: FieldOffset(4)] float C);
record struct Switches(bool A, [field: MarshalAs(UnmanagedType.U1)] bool B, char C, float D);
struct Label
{
    [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 6)] public string A;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] public short[] B;
    public override string ToString() => A + string.Join(",", B ?? []);
}

delegate int Unary(int value);
record struct Inner([field: MarshalAs(LPWStr)] string Title, DateTime Date);
struct Person
{
    public string Name;
    public bool Flag;
    public Inner Inner;
    public Unary Function;
    [MarshalAs(ByValArray, SizeConst = 2)] public string[] Aliases;
    public override string ToString() => $"{Name} {Flag} {Inner.Title} {Inner.Date:s} {Function?.Invoke(5)} {Aliases?[0]}";
}
[StructLayout(LayoutKind.Sequential)] class Named { public string Name; public bool Flag; }
[StructLayout(LayoutKind.Sequential)] class Member : Named { public Inner Inner; public Unary Function; public Pair Aliases; }
[StructLayout(LayoutKind.Sequential)] sealed class Pair { public string First, Second = "made"; }
[StructLayout(LayoutKind.Sequential)] class Point { public short X; public int Y; }
[StructLayout(LayoutKind.Auto)] struct Automatic { int a; }
[StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode)]
struct Wide { public char A; [MarshalAs(ByValTStr, SizeConst = 3)] public string B; [MarshalAs(ByValArray, SizeConst = 2)] public bool[] C; }
[InlineArray(2)] struct TwoFlags { bool first; }
struct Money { byte a; [MarshalAs(Currency)] public decimal B; public decimal C; public Guid D; }
struct HoldsHandle { public Handle Handle; }
struct HoldsArray { int[] items; }
struct HoldsObject { object item; }
struct HoldsBuilder { StringBuilder text; }
struct HoldsAutomatic { Automatic inner; }
struct Generic<T> { public T Value; }
struct Empty { }
enum Color : byte { Red = 200 }

class Handle : SafeHandle
{
    Handle() : base(-1, true) { }
    public Handle(nint value) : this() => SetHandle(value);
    public override bool IsInvalid => handle == -1;
    protected override bool ReleaseHandle() { Console.Write($"[released {handle}] "); return true; }
    public override string ToString() => $"handle {handle}";
}

class Critical() : CriticalHandle(-2)
{
    public override bool IsInvalid => true;
    protected override bool ReleaseHandle() => true;
    public override string ToString() => $"critical {handle}";
}

class Unmakeable(int value) : SafeHandle(value, false)
{
    public override bool IsInvalid => true;
    protected override bool ReleaseHandle() => true;
}

class Shouting(string cookie) : ICustomMarshaler
{
    static ICustomMarshaler GetInstance(string cookie) { Console.Write($"[new {cookie}] "); return new Shouting(cookie); }
    public nint MarshalManagedToNative(object value) => Marshal.StringToHGlobalAnsi(value + cookie);
    public object MarshalNativeToManaged(nint native) => Marshal.PtrToStringAnsi(native).ToUpperInvariant();
    public void CleanUpNativeData(nint native) { Console.Write("[free] "); Marshal.FreeHGlobal(native); }
    public void CleanUpManagedData(object value) => Console.Write($"[drop {value}] ");
    public int GetNativeDataSize() => -1;
}

static unsafe class Program
{
    const string Library = "marshalling";

    [DllImport(Library)] static extern string said();

    static void Show(string title, Func<object> run)
    {
        Console.Write(title + ": ");
        try { Console.Write(run()); }
        catch (Exception e) { Console.Write($"{e.GetType().Name}: {e.Message}"); }
        Console.WriteLine(" | " + said());
    }

    static void Show(string title, Action run) => Show(title, () => { run(); return "ok"; });

    static string List<T>(IEnumerable<T> items) => items is null ? "null" : string.Join(",", items);

    delegate Bytes RelayBytes(long a, long b, long c, long d, long e, Bytes value, float f, int g, Bytes other);
    [DllImport(Library)] static extern Bytes echo_Bytes(Bytes value);
    [DllImport(Library)] static extern Bytes relay_Bytes(RelayBytes callback, Bytes value, Bytes other);
    [DllImport(Library)] static extern Bytes crowd_Bytes(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Bytes value, int m, float n, Bytes other, float o);
    delegate Floats RelayFloats(long a, long b, long c, long d, long e, Floats value, float f, int g, Floats other);
    [DllImport(Library)] static extern Floats echo_Floats(Floats value);
    [DllImport(Library)] static extern Floats relay_Floats(RelayFloats callback, Floats value, Floats other);
    [DllImport(Library)] static extern Floats crowd_Floats(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Floats value, int m, float n, Floats other, float o);
    delegate Mixed RelayMixed(long a, long b, long c, long d, long e, Mixed value, float f, int g, Mixed other);
    [DllImport(Library)] static extern Mixed echo_Mixed(Mixed value);
    [DllImport(Library)] static extern Mixed relay_Mixed(RelayMixed callback, Mixed value, Mixed other);
    [DllImport(Library)] static extern Mixed crowd_Mixed(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Mixed value, int m, float n, Mixed other, float o);
    delegate Shared RelayShared(long a, long b, long c, long d, long e, Shared value, float f, int g, Shared other);
    [DllImport(Library)] static extern Shared echo_Shared(Shared value);
    [DllImport(Library)] static extern Shared relay_Shared(RelayShared callback, Shared value, Shared other);
    [DllImport(Library)] static extern Shared crowd_Shared(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Shared value, int m, float n, Shared other, float o);
    delegate Longs RelayLongs(long a, long b, long c, long d, long e, Longs value, float f, int g, Longs other);
    [DllImport(Library)] static extern Longs echo_Longs(Longs value);
    [DllImport(Library)] static extern Longs relay_Longs(RelayLongs callback, Longs value, Longs other);
    [DllImport(Library)] static extern Longs crowd_Longs(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Longs value, int m, float n, Longs other, float o);
    delegate Large RelayLarge(long a, long b, long c, long d, long e, Large value, float f, int g, Large other);
    [DllImport(Library)] static extern Large echo_Large(Large value);
    [DllImport(Library)] static extern Large relay_Large(RelayLarge callback, Large value, Large other);
    [DllImport(Library)] static extern Large crowd_Large(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Large value, int m, float n, Large other, float o);
    delegate Packed RelayPacked(long a, long b, long c, long d, long e, Packed value, float f, int g, Packed other);
    [DllImport(Library)] static extern Packed echo_Packed(Packed value);
    [DllImport(Library)] static extern Packed relay_Packed(RelayPacked callback, Packed value, Packed other);
    [DllImport(Library)] static extern Packed crowd_Packed(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Packed value, int m, float n, Packed other, float o);
    delegate Buffer RelayBuffer(long a, long b, long c, long d, long e, Buffer value, float f, int g, Buffer other);
    [DllImport(Library)] static extern Buffer echo_Buffer(Buffer value);
    [DllImport(Library)] static extern Buffer relay_Buffer(RelayBuffer callback, Buffer value, Buffer other);
    [DllImport(Library)] static extern Buffer crowd_Buffer(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Buffer value, int m, float n, Buffer other, float o);
    delegate FloatBuffer RelayFloatBuffer(long a, long b, long c, long d, long e, FloatBuffer value, float f, int g, FloatBuffer other);
    [DllImport(Library)] static extern FloatBuffer echo_FloatBuffer(FloatBuffer value);
    [DllImport(Library)] static extern FloatBuffer relay_FloatBuffer(RelayFloatBuffer callback, FloatBuffer value, FloatBuffer other);
    [DllImport(Library)] static extern FloatBuffer crowd_FloatBuffer(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, FloatBuffer value, int m, float n, FloatBuffer other, float o);
    delegate Either RelayEither(long a, long b, long c, long d, long e, Either value, float f, int g, Either other);
    [DllImport(Library)] static extern Either echo_Either(Either value);
    [DllImport(Library)] static extern Either relay_Either(RelayEither callback, Either value, Either other);
    [DllImport(Library)] static extern Either crowd_Either(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Either value, int m, float n, Either other, float o);
    delegate Switches RelaySwitches(long a, long b, long c, long d, long e, Switches value, float f, int g, Switches other);
    [DllImport(Library)] static extern Switches echo_Switches(Switches value);
    [DllImport(Library)] static extern Switches relay_Switches(RelaySwitches callback, Switches value, Switches other);
    [DllImport(Library)] static extern Switches crowd_Switches(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Switches value, int m, float n, Switches other, float o);
    delegate Label RelayLabel(long a, long b, long c, long d, long e, Label value, float f, int g, Label other);
    [DllImport(Library)] static extern Label echo_Label(Label value);
    [DllImport(Library)] static extern Label relay_Label(RelayLabel callback, Label value, Label other);
    [DllImport(Library)] static extern Label crowd_Label(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, Label value, int m, float n, Label other, float o);

    delegate T Crowd<T>(long a, long b, long c, long d, long e, double f, double g, double h, double i, double j, double k, double l, T value, int m, float n, T other, float o);

    static T Choose<T>(long a, long b, long c, long d, long e, T value, float f, int g, T other)
    {
        Console.Write($"{a + b + c + d + e} {f} {g} {value} -> ");
        return other;
    }

    static void Pass<T>(T value, Func<T, T> echo, Crowd<T> crowd, Func<T, T, T> relay)
    {
        Show(typeof(T).Name, () => $"{echo(value)} {crowd(1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 6, 7, value, 1, 8, default, 9)} " +
            $"{crowd(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, default, 0, 2, value, 3)}");
        Show("  relayed", () => relay(value, value));
    }

    static void Structs()
    {
        Pass<Bytes>(new(1, 2, 3), echo_Bytes, crowd_Bytes, (x, y) => relay_Bytes(Choose, x, y));
        Pass<Floats>(new(1, 2, 3), echo_Floats, crowd_Floats, (x, y) => relay_Floats(Choose, x, y));
        Pass<Mixed>(new(1.5, 2), echo_Mixed, crowd_Mixed, (x, y) => relay_Mixed(Choose, x, y));
        Pass<Shared>(new(1, 2), echo_Shared, crowd_Shared, (x, y) => relay_Shared(Choose, x, y));
        Pass<Longs>(new(-1, 2), echo_Longs, crowd_Longs, (x, y) => relay_Longs(Choose, x, y));
        Pass<Large>(new(1, 2, -3), echo_Large, crowd_Large, (x, y) => relay_Large(Choose, x, y));
        Pass<Packed>(new(1, 2), echo_Packed, crowd_Packed, (x, y) => relay_Packed(Choose, x, y));
        Pass<Buffer>(new(9), echo_Buffer, crowd_Buffer, (x, y) => relay_Buffer(Choose, x, y));
        Pass<FloatBuffer>(new(9), echo_FloatBuffer, crowd_FloatBuffer, (x, y) => relay_FloatBuffer(Choose, x, y));
        Pass<Either>(new(0, 0x40000000, 3), echo_Either, crowd_Either, (x, y) => relay_Either(Choose, x, y));
        Pass<Switches>(new(true, true, 'c', 4), echo_Switches, crowd_Switches, (x, y) => relay_Switches(Choose, x, y));
        Pass<Label>(new() { A = "truncated", B = [1, 2, 3, 4] }, echo_Label, crowd_Label, (x, y) => relay_Label(Choose, x, y));
    }

    [DllImport(Library, EntryPoint = "identity")] static extern nint FromBool(bool value);
    [DllImport(Library, EntryPoint = "identity")] static extern bool ToBool(nint value);
    [DllImport(Library, EntryPoint = "identity")][return: MarshalAs(I1)] static extern bool ToByteBool(nint value);
    [DllImport(Library, EntryPoint = "identity")] static extern char NarrowChar(char value);
    [DllImport(Library, EntryPoint = "identity", CharSet = CharSet.Unicode)] static extern char WideChar(char value);
    [DllImport(Library, EntryPoint = "identity")] static extern sbyte ToSByte(nint value);
    [DllImport(Library, EntryPoint = "identity")] static extern Color ToColor(Color value);
    [DllImport(Library, EntryPoint = "identity")] static extern Generic<long> ToGeneric(Generic<long> value);
    [DllImport(Library, EntryPoint = "identity")] static extern CLong ToCLong(CULong value);
    [DllImport(Library, EntryPoint = "identity"), SuppressGCTransition] static extern int Quick(int value);
    [DllImport(Library)] static extern void dump_and_fill(ref bool value, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill(in char value, int count, int fill);
    [DllImport(Library)] static extern void dump([MarshalAs(LPStruct)] Guid value, int count);
    [DllImport(Library)] static extern void dump(ref Money value, int count);
    [DllImport(Library)] static extern void dump(ref TwoFlags value, int count);
    [DllImport(Library, SetLastError = true)] static extern int fail_with(int error);
    [DllImport(Library, PreserveSig = false)] static extern string hresult_of(uint hresult);
    [DllImport(Library, EntryPoint = "identity", PreserveSig = false)] static extern void Check(uint hresult);

    static void Scalars()
    {
        Show("bool", () => $"{(int)FromBool(true)} {ToBool(256)} {ToBool(1 << 16)} {ToByteBool(256)} {ToByteBool(2)}");
        Show("char", () => $"{NarrowChar('a')} {(int)NarrowChar('é')} {WideChar('Ω')}");
        Show("small", () => $"{ToSByte(0x1FF)} {ToColor(Color.Red)} {ToGeneric(new() { Value = 3 }).Value} {ToCLong(new(4))} {Quick(5)}");
        Show("ref bool", () => { bool flag = true; dump_and_fill(ref flag, 4, 0); return flag; });
        Show("in char", () => { char letter = 'x'; dump_and_fill(in letter, 1, 65); return letter; });
        Show("LPStruct", () => dump(new Guid("00112233-4455-6677-8899-aabbccddeeff"), 16));
        Show("decimal", () => { var money = new Money { B = 1.5m, C = -2.5m }; dump(ref money, 32); return money.B + money.C; });
        Show("inline array", () => { TwoFlags flags = default; flags[1] = true; dump(ref flags, 8); return flags[1]; });
        Show("errno", () => $"{fail_with(13)} {Marshal.GetLastPInvokeError()} {fail_with(0)} {Marshal.GetLastPInvokeError()}");
        Show("PreserveSig", () => hresult_of(1));
        foreach (uint code in (uint[])[0, 0x80070057, 0x80004001, 0x80004005, 0x80041234]) Show($"{code:X}", () => Check(code));
    }

    [DllImport(Library)] static extern void dump(string text, int count);
    [DllImport(Library, EntryPoint = "dump", CharSet = CharSet.Unicode)] static extern void DumpWide(string text, int count);
    [DllImport(Library, EntryPoint = "dump", CharSet = CharSet.Auto)] static extern void DumpAuto(string text, int count);
    [DllImport(Library, EntryPoint = "dump")] static extern void DumpT([MarshalAs(LPTStr)] string text, int count);
    [DllImport(Library, EntryPoint = "dump")] static extern void DumpB([MarshalAs(BStr)] string text, int count);
    [DllImport(Library, EntryPoint = "dump")] static extern void DumpAnsiB([MarshalAs(AnsiBStr)] string text, int count);
    [DllImport(Library, EntryPoint = "duplicate")] static extern string Duplicate([MarshalAs(LPUTF8Str)] string text, int count);
    [DllImport(Library, EntryPoint = "duplicate", CharSet = CharSet.Unicode)] static extern string DuplicateWide(string text, int count);
    [DllImport(Library)] static extern void replace(ref string text, string other, int count);
    [DllImport(Library, EntryPoint = "replace", CharSet = CharSet.Unicode)] static extern void Produce(out string text, string other, int count);
    [DllImport(Library)] static extern void dump_and_fill(StringBuilder text, int count, int fill);
    [DllImport(Library, EntryPoint = "dump_and_fill")] static extern void FillIn([In] StringBuilder text, int count, int fill);
    [DllImport(Library, EntryPoint = "dump_and_fill", CharSet = CharSet.Unicode)] static extern void FillWide(StringBuilder text, int count, int fill);
    [DllImport(Library)] static extern void copy_into([Out] StringBuilder text, string other, int count);
    [DllImport(Library)] static extern void replace(ref StringBuilder text, string other, int count);
    [DllImport(Library, EntryPoint = "duplicate")]
    [return: MarshalAs(CustomMarshaler, MarshalTypeRef = typeof(Shouting), MarshalCookie = "?")]
    static extern object Shout([MarshalAs(CustomMarshaler, MarshalType = "Shouting", MarshalCookie = "!")] object value, int count);
    [DllImport(Library, EntryPoint = "dump_indirect")]
    static extern void ShoutBack([MarshalAs(CustomMarshaler, MarshalTypeRef = typeof(Shouting), MarshalCookie = "!")] ref string value, int count);

    [DllImport(Library, EntryPoint = "identity")][return: MarshalAs(BStr)] static extern string TakeB(nint text);

    [DllImport(Library, EntryPoint = "identity"), LCIDConversion(0)] static extern int CultureFirst(string other);
    [DllImport(Library, EntryPoint = "dump_and_fill"), LCIDConversion(2)] static extern void CultureLast(byte[] bytes, int count);
    [DllImport(Library, EntryPoint = "identity"), LCIDConversion(2)] static extern int CultureBeyond(int other);

    static void Strings()
    {
        Show("culture", () => { byte[] bytes = [1]; CultureLast(bytes, 1); return $"{CultureFirst("text")} {bytes[0]}"; });
        Show("culture beyond", () => CultureBeyond(1));
        Show("odd BSTR", () => { nint text = Marshal.StringToBSTR("abc"); ((int*)text)[-1] = 5; DumpB(TakeB(text), 6); });
        Show("narrow", () => { dump("é\uD800", 6); dump((string)null, 0); dump("", 1); DumpAuto("a", 2); });
        Show("wide", () => { DumpWide("aΩ", 6); DumpWide(null, 0); DumpT("b", 4); DumpB("c", 4); DumpAnsiB("d", 2); });
        Show("lengths", () => List(new[] { 84, 85, 86, 300 }.Select(n => Duplicate(new string('語', n), 3 * n + 1).Length)));
        Show("returned", () => DuplicateWide("wide Ω", 14));
        Show("ref", () => { string text = "old"; replace(ref text, "new", 4); Produce(out string other, "out", 8); return text + other; });
        Show("builder", () => { var text = new StringBuilder("abcdé", 8); dump_and_fill(text, 2, 'x'); FillIn(text, 2, 'y'); return text; });
        Show("wide builder", () => { var text = new StringBuilder("abc"); FillWide(text, 2, 3); return text; });
        Show("out builder", () => { var text = new StringBuilder("long text"); copy_into(text, "ü", 3); return text; });
        Show("ref builder", () => { StringBuilder text = new("a"), old = text; replace(ref text, "bc", 3); return $"{text} {old}"; });
        Show("custom", () => $"{Shout("a", 3)} {Shout(12, 4)}");
        Show("custom ref", () => { string text = "b"; ShoutBack(ref text, 2); return text; });
    }

    [DllImport(Library)] static extern void dump_and_fill(short[] items, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill(short[,] items, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill(Color[] items, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill(Bytes[] items, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill(bool[] items, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill([In, Out] char[] items, int count, int fill);
    [DllImport(Library)] static extern void dump_and_fill([In, Out] ArrayWithOffset items, int count, int fill);
    [DllImport(Library, EntryPoint = "dump_and_fill")] static extern void FillBytes([In, Out, MarshalAs(LPArray, ArraySubType = U1)] bool[] items, int count, int fill);
    [DllImport(Library, EntryPoint = "dump_and_fill", CharSet = CharSet.Unicode)] static extern void FillWide(char[] items, int count, int fill);
    [DllImport(Library, EntryPoint = "dump_and_fill")] static extern void FillAny([In, Out, MarshalAs(AsAny)] object value, int count, int fill);
    [DllImport(Library)] static extern void dump(int*[] items, int count);
    [DllImport(Library)] static extern void list_texts(string[] texts, int count);
    [DllImport(Library, EntryPoint = "list_texts")] static extern void SwapTexts([In, Out] string[] texts, int count);
    [DllImport(Library)] static extern void make_squares([MarshalAs(LPArray, SizeParamIndex = 1, SizeConst = 1)] out int[] items, out int count);
    [DllImport(Library)] static extern void replace(ref byte[] items, byte[] others, int count);

    static void Arrays()
    {
        Show("pinned", () => { short[] items = [1, 2]; dump_and_fill(items, 4, 1); dump_and_fill((short[])null, 0, 0); dump_and_fill(new short[0], 0, 0); return List(items); });
        Show("matrix", () => { short[,] items = { { 1 }, { 2 } }; dump_and_fill(items, 4, 1); return items[1, 0]; });
        Show("enums", () => { Color[] items = [Color.Red]; dump_and_fill(items, 1, 1); return List(items); });
        Show("structs", () => { Bytes[] items = [new(1, 2, 3)]; dump_and_fill(items, 3, 7); return List(items); });
        Show("bools", () => { bool[] items = [true, false]; dump_and_fill(items, 8, 1); return List(items); });
        Show("byte bools", () => { bool[] items = [true, false]; FillBytes(items, 2, 1); return List(items); });
        Show("chars", () => { char[] items = ['a', 'b']; dump_and_fill(items, 1, 'z'); FillWide(items, 2, 3); return List(items); });
        Show("offset", () => { byte[] items = [1, 2, 3]; dump_and_fill(new ArrayWithOffset(items, 1), 1, 9); return List(items); });
        Show("pointers", () => dump(new int*[] { (int*)5 }, 8));
        Show("texts", () => { string[] items = ["a", null]; list_texts(items, 2); return List(items); });
        Show("texts back", () => { string[] items = ["a", null]; SwapTexts(items, 2); return List(items); });
        Show("out", () => { make_squares(out int[] items, out _); return List(items); });
        Show("ref", () => { byte[] items = [1, 2]; replace(ref items, [3, 4], 2); return List(items); });
        Show("any array", () => { int[] items = [1]; FillAny(items, 2, 1); FillAny("text", 2, 1); return items[0]; });
        Show("any object", () => { var point = new Point { X = 3 }; var text = new StringBuilder("ab"); FillAny(point, 2, 1); FillAny(text, 1, 65); return $"{point.X} {text}"; });
        Show("any other", () => FillAny(new object(), 0, 0));
    }

    [DllImport(Library)] static extern void change_people(ref Person person, int count);
    [DllImport(Library)] static extern void change_people([In, Out] Person[] people, int count);
    [DllImport(Library)] static extern void change_people([In, Out] Named person, int count);
    [DllImport(Library, EntryPoint = "change_people")] static extern void ShowMember(Member person, int count);
    [DllImport(Library)] static extern void change_person_indirectly(ref Member person);
    [DllImport(Library)] static extern Person make_person(Person model);
    [DllImport(Library)] static extern void dump_and_fill(Point point, int count, int fill);
    [DllImport(Library)] static extern Point duplicate(Point point, int count);

    static void Objects()
    {
        var ann = new Person { Name = "Ann", Flag = true, Inner = new("Dr", new(1900, 1, 1)), Function = x => x + 1, Aliases = ["a", "b"] };
        Show("by value", () => make_person(ann));
        Show("by ref", () => { Person person = ann; change_people(ref person, 1); return person; });
        Show("array", () => { Person[] people = [ann, default]; change_people(people, 2); return List(people); });
        Show("short array", () => make_person(ann with { Aliases = [] }));
        Show("class in", () => { var member = new Member { Name = "Bo" }; ShowMember(member, 1); return member.Name; });
        Show("derived", () => { var member = new Member { Aliases = new() }; change_people(member, 1); return $"{member.Name} {member.Function(1)} {member.Aliases.Second}"; });
        Show("class ref", () => { Member member = new(), old = member; change_person_indirectly(ref member); return $"{member.Name} {member == old} {member.Aliases.Second}"; });
        Show("blittable class", () => { var point = new Point { X = 1, Y = 2 }; dump_and_fill(point, 8, 1); return duplicate(point, 8).Y; });
    }

    [DllImport(Library, EntryPoint = "identity")] static extern Handle Copy(SafeHandle handle);
    [DllImport(Library, EntryPoint = "identity")] static extern Critical Copy(HandleRef handle);
    [DllImport(Library, EntryPoint = "identity")] static extern nint Copy(Critical handle);
    [DllImport(Library, EntryPoint = "identity")] static extern Unmakeable Unmakeable(nint value);
    [DllImport(Library)] static extern void exchange(ref Handle handle, nint value);
    [DllImport(Library)] static extern void exchange(ref HoldsHandle holder, nint value);
    [DllImport(Library, EntryPoint = "exchange")] static extern void Produce(out Handle handle, nint value);
    [DllImport(Library, EntryPoint = "exchange")] static extern void Produce(out Critical handle, nint value);

    static void Handles()
    {
        Show("safe", () => { using Handle handle = new(5), copy = Copy(handle); return copy; });
        Show("closed", () => { var handle = new Handle(6); handle.Dispose(); return Copy(handle); });
        Show("null", () => Copy((SafeHandle)null));
        Show("ref", () =>
        {
            using Handle first = new(7);
            Handle handle = first;
            exchange(ref handle, 0);
            bool kept = handle == first;
            exchange(ref handle, 8);
            using (handle) return $"{kept} {handle}";
        });
        Show("out", () => { Produce(out Handle handle, 9); Produce(out Critical other, 10); using (handle) return $"{handle} {other}"; });
        Show("critical", () => Copy(Copy(new HandleRef(new object(), 11))));
        Show("no constructor", () => Unmakeable(1));
        Show("field", () => { using Handle handle = new(12); var holder = new HoldsHandle { Handle = handle }; exchange(ref holder, 0); exchange(ref holder, 1); });
    }

    delegate string Everything(string narrow, [MarshalAs(LPWStr)] string wide, bool flag, char letter,
        [In, Out, MarshalAs(LPArray, SizeParamIndex = 5)] int[] numbers, int count, ref string owned, StringBuilder buffer, ref Person person);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl, CharSet = CharSet.Unicode, SetLastError = true)] delegate void Dump(string text, int count);
    [UnmanagedFunctionPointer(CallingConvention.Cdecl, SetLastError = true)] delegate int Fail(int error);
    delegate nint Start(nint argument);
    [DllImport(Library)] static extern void call_with_everything(Everything callback);
    [DllImport(Library)] static extern int apply(Unary function, int value);
    [DllImport(Library)] static extern int apply(delegate* unmanaged<int, int> function, int value);
    [DllImport(Library, EntryPoint = "apply")] static extern int ApplyAny(Delegate function, int value);
    [DllImport(Library, EntryPoint = "identity")] static extern Unary Same(Unary function);
    [DllImport(Library)] static extern void on_new_thread(Start start);
    [DllImport(Library)] static extern Large relay_Large(delegate* unmanaged<long, long, long, long, long, Large, float, int, Large, Large> callback, Large value, Large other);

    [UnmanagedCallersOnly] static int Twice(int value) => 2 * value;
    [UnmanagedCallersOnly] static Large Sum(long a, long b, long c, long d, long e, Large x, float f, int g, Large y) => new(x.A + e, y.B + f, (short)g);

    static void Callbacks()
    {
        nint library = NativeLibrary.Load(Library, typeof(Program).Assembly, null);
        Show("everything", () => call_with_everything((string narrow, string wide, bool flag, char letter, int[] numbers, int _, ref string owned, StringBuilder buffer, ref Person person) =>
        {
            GC.Collect();
            Console.Write($"{narrow} {wide} {flag} {letter} {List(numbers)} {owned} {buffer} {person.Name} ");
            (numbers[2], owned, buffer[0], person.Name) = (30, "after", 'B', "Bea");
            return "résultat";
        }));
        Show("delegates", () => $"{apply(x => x + 1, 1)} {apply((Unary)null, 1)} {apply(&Twice, 4)} {ApplyAny((Unary)Math.Abs, -3)}");
        Show("multicast", () => apply((Unary)(x => { Console.Write("first "); return 0; }) + (x => x * x), 3));
        Show("struct", () => relay_Large(&Sum, new(1, 2, 3), new(4, 5, 6)));
        Show("identity", () => { Unary function = x => x; return $"{ReferenceEquals(Same(function), function)} {Same(null) is null}"; });
        Show("thread", () => on_new_thread(argument => { GC.Collect(); return argument + 1; }));
        Show("many", () => Enumerable.Range(0, 2000).Sum(i => { if (i % 500 == 0) { GC.Collect(); GC.WaitForPendingFinalizers(); } return apply(x => x + i, 1); }));
        Show("from pointer", () =>
        {
            nint code = NativeLibrary.GetExport(library, "fail_with");
            Marshal.GetDelegateForFunctionPointer<Dump>(NativeLibrary.GetExport(library, "dump"))("a", 4);
            var fail = (Fail)Marshal.GetDelegateForFunctionPointer(code, typeof(Fail));
            return $"{fail(7)} {Marshal.GetLastPInvokeError()} {Marshal.GetFunctionPointerForDelegate((Delegate)fail) == code} " +
                $"{fail.Equals(Marshal.GetDelegateForFunctionPointer<Fail>(code))} {fail.Target is null} {(fail + fail)(0)}";
        });
        Show("calli", () => ((delegate* unmanaged<string, int, void>)NativeLibrary.GetExport(library, "dump"))("ab", 3));
        Show("calli bool", () => ((delegate* unmanaged<int, bool>)NativeLibrary.GetExport(library, "identity"))(256));
        Show("generic", () => Marshal.GetFunctionPointerForDelegate(new Func<int>(() => 1)));
        Show("not a delegate", () => Marshal.GetDelegateForFunctionPointer<string>(1));
    }

    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(object value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(IDisposable value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Random value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(int a, [MarshalAs(I2)] int value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Automatic value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(HoldsAutomatic value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Generic<bool> value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Span<byte> value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(int? value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Func<int> value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Int128 value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(int[][] value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Point[] value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(Handle[] value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(ref HandleRef value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(HoldsArray value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(HoldsObject value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused(HoldsBuilder value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused([MarshalAs(VariantBool)] bool value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused([MarshalAs(I4)] char value);
    [DllImport(Library, EntryPoint = "identity")] static extern void Refused([MarshalAs(VBByRefStr)] ref string value);
    [DllImport(Library, EntryPoint = "identity")] static extern int[] ReturnsArray();
    [DllImport(Library, EntryPoint = "identity")] static extern SafeHandle ReturnsAbstract();

    static void Refusals()
    {
        Action[] calls =
        [
            () => Refused(new object()), () => Refused((IDisposable)null), () => Refused((Random)null), () => Refused(1, 2),
            () => Refused(new Automatic()), () => Refused(new HoldsAutomatic()), () => Refused(new Generic<bool>()),
            () => Refused(new Span<byte>()), () => Refused((int?)1), () => Refused(() => 1), () => Refused(Int128.One),
            () => Refused(new int[0][]), () => Refused(new Point[0]), () => Refused(new Handle[0]),
            () => { HandleRef handle = default; Refused(ref handle); }, () => Refused(new HoldsArray()),
            () => Refused(new HoldsObject()), () => Refused(new HoldsBuilder()), () => Refused(true), () => Refused('a'),
            () => ReturnsArray(), () => ReturnsAbstract(), () => { string text = ""; Refused(ref text); },
        ];
        for (int i = 0; i < calls.Length; i++) Show($"refusal {i}", calls[i]);
    }

    static void MarshalClass()
    {
        Type[] types = [typeof(Person), typeof(Member), typeof(Point), typeof(Wide), typeof(Money), typeof(TwoFlags), typeof(Empty), typeof(bool),
            typeof(char), typeof(Guid), typeof(int*), typeof(Color), typeof(string), typeof(DateTime), typeof(Automatic), typeof(HoldsArray),
            typeof(int[]), typeof(Generic<int>), typeof(Unary), typeof(decimal), typeof(void)];
        foreach (Type type in types) Show("SizeOf " + type.Name, () => Marshal.SizeOf(type));
        Show("SizeOf value", () => $"{Marshal.SizeOf(new Generic<long>())} {Marshal.SizeOf<Named>(new Member())} {Marshal.SizeOf<Label>()}");
        Show("OffsetOf", () => $"{Marshal.OffsetOf<Person>("Function")} {Marshal.OffsetOf(typeof(Member), "Flag")} {Marshal.OffsetOf<Money>("a")}");
        Show("near null", () => Marshal.ReadInt32(0, 8));
        Show("write near null", () => Marshal.WriteIntPtr(16, 1));
        Show("OffsetOf nothing", () => Marshal.OffsetOf<Person>("None"));
        nint block = (nint)NativeMemory.AllocZeroed(256);
        string Hex(int count) => Convert.ToHexString(new ReadOnlySpan<byte>((void*)block, count));
        Show("wide", () => { NativeMemory.Fill((void*)block, 16, 0xEE); Marshal.StructureToPtr(new Wide { A = 'Ω', B = "b", C = [false, true] }, block, false); return Hex(16); });
        Show("read", () => ((Wide)Marshal.PtrToStructure(block, typeof(Wide))).C[1]);
        Show("primitive", () => { Marshal.StructureToPtr((object)true, block, false); return Hex(4) + Marshal.PtrToStructure<int>(block); });
        Show("replace", () =>
        {
            Marshal.StructureToPtr(new Pair { First = "one" }, block, false);
            Marshal.StructureToPtr(new Pair { First = "two", Second = null }, block, true);
            var pair = new Pair();
            Marshal.PtrToStructure(block, pair);
            string made = Marshal.PtrToStructure<Pair>(block).First;
            Marshal.DestroyStructure<Pair>(block);
            return $"{pair.First} {pair.Second} {made} {Hex(16)}";
        });
        Show("no layout", () => Marshal.StructureToPtr("text", block, false));
        Show("bad field", () => Marshal.StructureToPtr(new HoldsArray(), block, false));
        Show("generic", () => Marshal.StructureToPtr(new Generic<int>(), block, false));
        Show("into a value", () => Marshal.PtrToStructure(block, new Wide()));
        Show("null", () => Marshal.PtrToStructure<Pair>(0) is null);
        Show("object", () => { var point = new Point { Y = 5 }; Marshal.WriteInt16(point, 0, 4); return Marshal.ReadInt32(point, 4) + point.X; });
    }

    [DllImport("renamed", EntryPoint = "identity")] static extern int ByResolver(int value);
    [DllImport("late", EntryPoint = "identity"), DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)] static extern int ByEvent(int value);
    [DllImport("libmarshalling.so", EntryPoint = "identity")] static extern int ByFileName(int value);
    [DllImport(Library)] static extern void absent();

    static void Binding()
    {
        nint Load() => NativeLibrary.Load(Library, typeof(Program).Assembly, null);
        NativeLibrary.SetDllImportResolver(typeof(Program).Assembly, (name, _, path) => { Console.Write($"[{name} {path}] "); return name == "renamed" ? Load() : 0; });
        AssemblyLoadContext.Default.ResolvingUnmanagedDll += (_, name) => name == "late" ? Load() : 0;
        Show("resolvers", () => ByResolver(1) + ByResolver(2) + ByEvent(3) + ByFileName(4));
        Show("no function", absent);
        Show("no library", () => NativeLibrary.TryLoad("absent", typeof(Program).Assembly, null, out _));
        Show("only beside", () => NativeLibrary.TryLoad("libm.so.6", typeof(Program).Assembly, DllImportSearchPath.AssemblyDirectory, out _));
    }

    static void Main()
    {
        Structs();
        Scalars();
        Strings();
        Arrays();
        Objects();
        Handles();
        Callbacks();
        Refusals();
        MarshalClass();
        Binding();
    }
}
