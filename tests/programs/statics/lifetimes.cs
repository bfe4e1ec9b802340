// Objects that static constructors make can be pinned, locked and watched, and die when they would on .NET.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

sealed class Node { public Node Next; public int Value; }
sealed class Mortal { public static int Deaths; ~Mortal() => Deaths++; }

static class Kept
{
    public static readonly int[] Numbers = { 4, 5, 6 };
    public static readonly Node Ring = new();
    public static readonly object Key = new();
}

static class Finalizable { public static Mortal Mortal = new(); }
static class Droppable { public static int[] Array = new int[3]; }
static class Growing { public static readonly List<object> List = new(1); }

static class Program
{
    static void Show(params object[] values) => Console.WriteLine(string.Join(" ", values));

    static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }

    static void AsOrdinaryObjects()
    {
        Kept.Ring.Next = new Node { Value = 70 };
        var handle = GCHandle.Alloc(Kept.Numbers, GCHandleType.Pinned);
        var weak = new WeakReference(Kept.Ring);
        var attached = new ConditionalWeakTable<object, string> { { Kept.Key, new string('y', 2) } };
        int hash = Kept.Ring.GetHashCode();
        lock (Kept.Ring) Collect();
        Show(Kept.Ring.Next.Value, Marshal.ReadInt32(handle.AddrOfPinnedObject(), 4));
        Show(weak.IsAlive, attached.TryGetValue(Kept.Key, out string text), text, hash == Kept.Ring.GetHashCode());
        Show(GC.GetGeneration(Kept.Ring) <= GC.MaxGeneration, ((int[])Kept.Numbers.Clone())[1]);
    }

    static void Lifetimes()
    {
        WeakReference array = null, element = null;
        var thread = new System.Threading.Thread(() =>
        {
            array = new WeakReference(Droppable.Array);
            Droppable.Array = null;
            Finalizable.Mortal = null;
            Growing.List.Add(new object());
            element = new WeakReference(Growing.List[0]);
            Growing.List.Add(null);
            Growing.List.Clear();
        });
        thread.Start();
        thread.Join();
        Collect();
        Show(array.IsAlive, element.IsAlive, Mortal.Deaths);
    }

    static void Main()
    {
        AsOrdinaryObjects();
        Lifetimes();
    }
}
