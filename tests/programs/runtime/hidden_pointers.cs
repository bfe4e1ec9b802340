// test: jit
// test: optimised
// test: environment CILC_GC_STRESS=1
// Loops in which an optimiser prefers addresses outside the array, while nothing else on the stack refers to it. A
// collection that missed the array would free or move it, and poison the memory that the loop goes on to read.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

record struct Narrow(int A, int B, int C);

record struct Wide(long A, string Name, long B);

static unsafe class Program
{
    const int Length = 300, Laps = 40;

    // The two are equal, but the compiler cannot know that.
    static int s_start = 1_000_000, s_far = 1_000_000;
    static Narrow[] s_narrow, s_otherNarrow;
    static Wide[] s_wide, s_otherWide;

    [MethodImpl(NoInlining)]
    static Narrow[] MakeNarrow()
    {
        var items = new Narrow[Length];
        for (int i = 0; i < items.Length; i++) items[i] = new(i, 2 * i, 3 * i);
        return items;
    }

    [MethodImpl(NoInlining)]
    static Wide[] MakeWide()
    {
        var items = new Wide[Length];
        for (int i = 0; i < items.Length; i++) items[i] = new(i, i % 50 == 0 ? new string('x', i) : "", 5 * i);
        return items;
    }

    [MethodImpl(NoInlining)]
    static void Prepare() =>
        (s_narrow, s_otherNarrow, s_wide, s_otherWide) = (MakeNarrow(), MakeNarrow(), MakeWide(), MakeWide());

    // Overwrites the references that were left in dead frames and in the registers for arguments.
    [MethodImpl(NoInlining)]
    static void Wipe(long a, long b, long c, long d, long e, long f)
    {
        long* dead = stackalloc long[512];
        for (int i = 0; i < 512; i++) dead[i] = a + b + c + d + e + f + i;
        s_start += (int)(dead[s_far & 255] - dead[s_start & 255]); // Adds 0, but makes the fill necessary.
    }

    // With no call, which would save the reference on the stack.
    [MethodImpl(AggressiveInlining)]
    static T[] Take<T>(ref T[] holder)
    {
        T[] items = holder;
        holder = null;
        return items;
    }

    static ref T First<T>(T[] items) => ref MemoryMarshal.GetArrayDataReference(items);

    static long Mix(long hash, long value) => (hash * 31 + value) % 1_000_003;

    [MethodImpl(NoInlining)]
    static long CountDown(long start, long far)
    {
        Narrow[] first = Take(ref s_narrow), second = Take(ref s_otherNarrow);
        long hash = 0;
        for (long i = start + Length - 1; i >= start; i--) hash = Mix(hash, first[i - far].A + second[i - 1_000_000].C);
        return hash;
    }

    [MethodImpl(NoInlining)]
    static long OffsetIndex(long start, long far)
    {
        Wide[] first = Take(ref s_wide), second = Take(ref s_otherWide);
        long hash = 0;
        for (long i = start; i < start + Length; i++)
            hash = Mix(hash, first[i - far].B + second[i - 1_000_000].Name.Length);
        return hash;
    }

    // The array is never read in the loop, only pointed into.
    [MethodImpl(NoInlining)]
    static ref Wide Search(nint start, nint far)
    {
        ref Wide origin = ref First(Take(ref s_wide));
        ref Wide found = ref Unsafe.NullRef<Wide>();
        long hash = 0;
        for (int i = 0; i < 10 * Length; i++)
        {
            hash = Mix(hash, i);
            nint index = start + (nint)(hash & 255);
            if (i > 10 * Length - 20 && hash % 3 == 0) found = ref Unsafe.Add(ref origin, index - far);
        }
        return ref found;
    }

    // Which array it is depends on a branch.
    [MethodImpl(NoInlining)]
    static long EitherArray(nint start, nint far)
    {
        ref Narrow origin = ref start == far ? ref Take(ref s_narrow)[0] : ref s_otherNarrow[start];
        long hash = 0;
        for (int i = 0; i < 10 * Length; i++)
            hash = Mix(hash, i + Unsafe.Add(ref origin, start + (nint)(hash & 255) - far).B);
        return hash;
    }

    // No index and no negative offset, but an unrolled loop may still step its pointer past the end.
    [MethodImpl(NoInlining)]
    static long SteppingPointer(int count)
    {
        ref Narrow item = ref First(Take(ref s_narrow));
        long hash = 0;
        for (; count > 0; count--, item = ref Unsafe.Add(ref item, 1)) hash = Mix(hash, item.C);
        return hash;
    }

    [MethodImpl(NoInlining)]
    static long Vectorised(nint start, nint far)
    {
        ref int origin = ref Unsafe.As<Narrow, int>(ref First(Take(ref s_narrow)));
        int sum = 0;
        for (int lap = 0; lap < Laps; lap++)
            for (nint i = start + lap; i < start + 3 * Length; i++) sum += Unsafe.Add(ref origin, i - far) ^ (int)i;
        return sum;
    }

    // Each copy is the last use of its source.
    [MethodImpl(NoInlining)]
    static long Copies()
    {
        Narrow[] items = Take(ref s_narrow);
        for (int lap = 0; lap < Laps; lap++) items = items.AsSpan().ToArray();
        return items[^1].C + items[Length / 2].B;
    }

    static long Run(Func<long> loop)
    {
        Prepare();
        Wipe(s_far, s_start, s_far, s_start, s_far, s_start);
        return loop();
    }

    // How many collections a loop meets is up to the timer, so each runs for a while and must always give the same.
    static void Repeat(string name, Func<long> loop)
    {
        long expected = Run(loop);
        int wrong = 0;
        for (long end = Environment.TickCount64 + 400; Environment.TickCount64 < end;)
            wrong += Run(loop) == expected ? 0 : 1;
        Console.WriteLine($"{name}: {expected}, wrong {wrong} times");
    }

    static void Main(string[] args)
    {
        s_far += args.Length;
        s_start += args.Length;
        Repeat("count down", () => CountDown(s_start, s_far));
        Repeat("offset index", () => OffsetIndex(s_start, s_far));
        Repeat("search", () => Search(s_start, s_far).B);
        Repeat("either array", () => EitherArray(s_start, s_far));
        Repeat("stepping pointer", () => SteppingPointer(Length - 1 + s_far - s_start));
        Repeat("vectorised", () => Vectorised(s_start, s_far));
        Repeat("copies", Copies);
    }
}
