// Allocation: a store that keeps its recent versions, in a persistent balanced tree and immutable collections.
using System;
using System.Collections.Generic;
using System.Collections.Immutable;

sealed class Tree<TKey, TValue>(TKey key, TValue value, Tree<TKey, TValue> left, Tree<TKey, TValue> right)
    where TKey : IComparable<TKey>
{
    public TKey Key { get; } = key;
    public TValue Value { get; } = value;
    public Tree<TKey, TValue> Left { get; } = left;
    public Tree<TKey, TValue> Right { get; } = right;
    public int Height { get; } = 1 + Math.Max(left?.Height ?? 0, right?.Height ?? 0);
    int Lean => (Right?.Height ?? 0) - (Left?.Height ?? 0);

    Tree<TKey, TValue> With(Tree<TKey, TValue> left, Tree<TKey, TValue> right) => new(Key, Value, left, right);
    Tree<TKey, TValue> RotateLeft() => Right.With(With(Left, Right.Left), Right.Right);
    Tree<TKey, TValue> RotateRight() => Left.With(Left.Left, With(Left.Right, Right));

    Tree<TKey, TValue> Balance() => Lean switch
    {
        > 1 => (Right.Lean < 0 ? With(Left, Right.RotateRight()) : this).RotateLeft(),
        < -1 => (Left.Lean > 0 ? With(Left.RotateLeft(), Right) : this).RotateRight(),
        _ => this,
    };

    public static Tree<TKey, TValue> Set(Tree<TKey, TValue> tree, TKey key, TValue value) => tree?.Key.CompareTo(key) switch
    {
        null => new(key, value, null, null),
        0 => new(key, value, tree.Left, tree.Right),
        > 0 => tree.With(Set(tree.Left, key, value), tree.Right).Balance(),
        < 0 => tree.With(tree.Left, Set(tree.Right, key, value)).Balance(),
    };

    public TValue Find(TKey key) => Key.CompareTo(key) switch
    {
        0 => Value,
        > 0 => Left == null ? default : Left.Find(key),
        < 0 => Right == null ? default : Right.Find(key),
    };
}

sealed record Page(int Revision, ImmutableList<int> Links);

sealed record Snapshot(Tree<int, Page> Pages, ImmutableDictionary<int, int> EditsByAuthor)
{
    public Snapshot Edit(int author, int id, int link)
    {
        Page page = Pages?.Find(id) ?? new Page(0, []);
        ImmutableList<int> links = page.Links.Count < 8 ? page.Links : page.Links.RemoveAt(0);
        return new Snapshot(
            Tree<int, Page>.Set(Pages, id, new Page(page.Revision + 1, links.Add(link))),
            EditsByAuthor.SetItem(author, EditsByAuthor.GetValueOrDefault(author) + 1));
    }
}

static class Program
{
    const int Edits = 220_000, Pages = 20_000, Authors = 200, Kept = 2000;

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(10);
        var history = new Snapshot[Kept];
        var current = new Snapshot(null, ImmutableDictionary<int, int>.Empty);
        long checksum = 0;
        for (int edit = 0; edit < Edits * scale; edit++)
        {
            current = history[edit % Kept] = current.Edit(random.Next(Authors), random.Next(Pages), random.Next(Pages));
            Snapshot earlier = history[random.Next(Math.Min(edit + 1, Kept))];
            if (random.Next(5000) == 0) current = earlier;
            if (earlier.Pages.Find(random.Next(Pages)) is not { } page) continue;
            foreach (int link in page.Links) checksum = checksum * 31 + link + page.Revision;
        }
        foreach (var (author, edits) in current.EditsByAuthor) checksum += author * edits;
        Console.WriteLine($"height {current.Pages.Height} checksum {checksum}");
    }
}
