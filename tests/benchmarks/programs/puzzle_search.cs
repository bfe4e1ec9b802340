// Backtracking: a generic search with struct moves solves queens and knight's tours, and throws when its budget runs out.
using System;
using System.Collections.Generic;

interface IPuzzle<TMove> where TMove : struct
{
    bool IsSolved { get; }
    void ListMoves(List<TMove> moves);
    void Play(TMove move);
    void Undo(TMove move);
}

sealed class OutOfBudgetException(int depth) : Exception($"gave up at depth {depth}")
{
    public int Depth => depth;
}

sealed class Search<TMove>(IPuzzle<TMove> puzzle, int budget) where TMove : struct
{
    readonly List<List<TMove>> movesByDepth = [];
    public int Solutions { get; private set; }

    public void Explore(int depth)
    {
        if (--budget < 0) throw new OutOfBudgetException(depth);
        if (puzzle.IsSolved)
        {
            Solutions++;
            return;
        }
        if (depth == movesByDepth.Count) movesByDepth.Add([]);
        List<TMove> moves = movesByDepth[depth];
        moves.Clear();
        puzzle.ListMoves(moves);
        foreach (TMove move in moves)
        {
            puzzle.Play(move);
            Explore(depth + 1);
            puzzle.Undo(move);
        }
    }
}

readonly record struct Square(int Row, int Column)
{
    public static Square operator +(Square a, Square b) => new(a.Row + b.Row, a.Column + b.Column);
    public bool IsWithin(int size) => Row >= 0 && Row < size && Column >= 0 && Column < size;
}

sealed class Queens(int size, Square forbidden) : IPuzzle<Square>
{
    readonly bool[] columns = new bool[size], rising = new bool[2 * size], falling = new bool[2 * size];
    int row;
    public bool IsSolved => row == size;

    public void ListMoves(List<Square> moves)
    {
        for (int column = 0; column < size; column++)
        {
            var square = new Square(row, column);
            if (square != forbidden && !columns[column] && !rising[row + column] && !falling[size + row - column]) moves.Add(square);
        }
    }

    public void Play(Square move) => Mark(move, true);
    public void Undo(Square move) => Mark(move, false);

    void Mark(Square square, bool taken)
    {
        columns[square.Column] = rising[square.Row + square.Column] = falling[size + square.Row - square.Column] = taken;
        row += taken ? 1 : -1;
    }
}

readonly record struct Leap(Square From, Square To);

sealed class KnightsTour(int size, Square knight) : IPuzzle<Leap>
{
    static readonly Square[] Offsets = [new(1, 2), new(2, 1), new(2, -1), new(1, -2), new(-1, -2), new(-2, -1), new(-2, 1), new(-1, 2)];
    readonly bool[,] visited = new bool[size, size];
    int leaps;
    public bool IsSolved => leaps == size * size - 1;

    public void ListMoves(List<Leap> moves)
    {
        foreach (Square offset in Offsets)
        {
            Square target = knight + offset;
            if (target.IsWithin(size) && !visited[target.Row, target.Column]) moves.Add(new Leap(knight, target));
        }
    }

    public void Play(Leap move) => (visited[move.From.Row, move.From.Column], knight, leaps) = (true, move.To, leaps + 1);
    public void Undo(Leap move) => (visited[move.From.Row, move.From.Column], knight, leaps) = (false, move.From, leaps - 1);
}

static class Program
{
    const int Rounds = 800;
    static long solutions, abandoned, depths;

    static void Solve<TMove>(IPuzzle<TMove> puzzle, int budget) where TMove : struct
    {
        var search = new Search<TMove>(puzzle, budget);
        try
        {
            search.Explore(0);
        }
        catch (OutOfBudgetException exception)
        {
            abandoned++;
            depths += exception.Depth;
        }
        solutions += search.Solutions;
    }

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(12);
        for (int round = 0; round < Rounds * scale; round++)
        {
            Solve(new Queens(random.Next(7, 12), new Square(random.Next(7), random.Next(7))), random.Next(40_000));
            Solve(new KnightsTour(random.Next(4, 7), new Square(random.Next(4), random.Next(4))), random.Next(40_000));
        }
        Console.WriteLine($"solutions {solutions} abandoned {abandoned} depths {depths}");
    }
}
