// test: optimised
// Generic types and methods over value and reference types, constraints, per-instantiation statics, and the standard collections.
using System;
using System.Collections;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Runtime.InteropServices;

static class Tally<T> { public static int Count; }
record Dog { public int Legs { get; init; } = 4; }
readonly record struct Cell(int Row, int Column);

class Tree<TKey, TValue> : IEnumerable<KeyValuePair<TKey, TValue>> where TKey : IComparable<TKey>
{
    sealed class Node(TKey key, TValue value)
    {
        public readonly TKey Key = key;
        public TValue Value = value;
        public Node Left, Right;
    }

    Node root;

    public void Add(TKey key, TValue value)
    {
        ref Node at = ref root;
        while (at != null && key.CompareTo(at.Key) is var order and not 0)
            at = ref order < 0 ? ref at.Left : ref at.Right;
        (at ??= new Node(key, value)).Value = value;
    }

    public IEnumerator<KeyValuePair<TKey, TValue>> GetEnumerator()
    {
        var path = new Stack<Node>();
        for (Node at = root; at != null || path.Count > 0; at = at.Right)
        {
            for (; at != null; at = at.Left) path.Push(at);
            at = path.Pop();
            yield return new(at.Key, at.Value);
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

static class Program
{
    static void Show<T>(string label, IEnumerable<T> items) => Console.WriteLine($"{label}: {string.Join(" ", items)}");
    static string Describe<T>() =>
        $"{typeof(T)} default=[{default(T)}] null={default(T) == null} array={new T[1].GetType().Name} uses={++Tally<T>.Count}";
    static T Make<T>() where T : new() => new T();
    static int CountOf<T>(params object[] items) { int n = 0; foreach (object o in items) if (o is T) n++; return n; }

    static void Main()
    {
        Console.WriteLine(string.Join("\n", Describe<int>(), Describe<string>(), Describe<object>(), Describe<int>(),
            Describe<long?>(), Describe<Dictionary<string, Cell[]>>(), Describe<string>()));
        Console.WriteLine($"{Make<Dog>()} {Make<Cell>()} {Make<List<int>>().Count} " +
            $"{CountOf<IComparable>(1, "s", new Dog(), null)} {CountOf<int?>(1, 2L, null)}");
        Show("tree", new Tree<int, string> { { 5, "e" }, { 2, "b" }, { 9, "i" }, { 2, "B" } });
        Show("tree", new Tree<(int, char), Cell> { { (2, 'a'), new(1, 2) }, { (1, 'z'), new(3, 4) } });

        List<int> list = [5, 3, 8, 1, 9, 2];
        list.InsertRange(2, [7, 7]);
        list.RemoveAll(n => n == 3);
        list.Sort();
        Show($"list (8 at {list.BinarySearch(8)}, 6 at {list.BinarySearch(6)})", list.ConvertAll(n => n * 0.5));
        try { foreach (int n in list) list.Add(n); }
        catch (InvalidOperationException) { Console.WriteLine("modified during enumeration: " + list.Count); }

        var words = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase);
        foreach (string word in "the cat The hat THE Cat sat".Split(' '))
            CollectionsMarshal.GetValueRefOrAddDefault(words, word, out _)++;
        words.Remove("hat");
        words["mat"] = 9;
        Show("words", words);
        Console.WriteLine($"{words.TryAdd("CAT", 0)} {words.GetValueOrDefault("dog", -1)} " +
            $"{words.GetAlternateLookup<ReadOnlySpan<char>>()["a mat".AsSpan(2)]} {words.ToFrozenDictionary()["sat"]}");

        var cells = new HashSet<Cell> { new(0, 0), new(1, 1), new(0, 0), new(2, 2) };
        cells.SymmetricExceptWith([new(1, 1), new(3, 3)]);
        Show("cells", cells);
        Show("view", new SortedSet<int>(list).GetViewBetween(2, 8).Reverse());
        Show("sorted", new SortedDictionary<DayOfWeek, int?> { [DayOfWeek.Friday] = 5, [DayOfWeek.Monday] = null });
        Show("by length",
            new SortedList<string, bool>(Comparer<string>.Create((a, b) => a.Length - b.Length)) { ["ccc"] = true, ["a"] = false });

        var linked = new LinkedList<char>("ace");
        linked.AddAfter(linked.First, 'b');
        linked.RemoveLast();
        var queue = new Queue<char>(linked);
        queue.Enqueue(queue.Dequeue());
        Show("queue", queue);
        var heap = new PriorityQueue<string, double>([("late", 9.5), ("soon", 0.5), ("next", 2)]);
        while (heap.TryDequeue(out string item, out double priority)) Console.WriteLine($"heap: {item} {priority}");

        ImmutableList<int> before = [1, 2, 3];
        Show("immutable", before.SetItem(0, 10).AddRange(before));
        Show("immutable map", ImmutableSortedDictionary<int, string>.Empty.Add(2, "b").Add(1, "a"));
        int[] keys = [3, 1, 2];
        string[] values = ["c", "a", "b"];
        Array.Sort(keys, values);
        Show("keyed sort", values);
        var legacy = new Hashtable { [1] = "one", ["two"] = new ArrayList { 2, 2.5 } };
        Console.WriteLine($"{legacy[1]} {((IList)legacy["two"])[1]} {new BitArray([5]).Not()[1]}");
    }
}
