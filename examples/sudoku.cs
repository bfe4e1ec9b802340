// Solves the Sudoku puzzles on standard input: one a line, 81 characters, with dots for the empty cells.
#nullable enable
using System;
using System.Linq;
using System.Numerics;

while (Console.ReadLine() is { } line)
{
    if (string.IsNullOrWhiteSpace(line))
        continue;
    Grid? grid = Grid.Parse(line.Trim());
    if (grid is null)
        Console.WriteLine("Not a puzzle: it needs 81 cells, and no digit twice in a row, column or box.");
    else if (grid.Solve())
        Console.WriteLine($"Solved with {grid.Placements} placements:\n{grid}\n");
    else
        Console.WriteLine("No solution.");
}

sealed class Grid
{
    const int AllDigits = 0b11_1111_1110;

    readonly int[] cells = new int[81];

    // Bit d is set where digit d is taken.
    readonly int[] rows = new int[9], columns = new int[9], boxes = new int[9];

    public int Placements { get; private set; }

    public static Grid? Parse(string text)
    {
        if (text.Length != 81)
            return null;
        var grid = new Grid();
        for (int cell = 0; cell < 81; cell++)
        {
            if (text[cell] is '.' or '0')
                continue;
            int digit = text[cell] - '0';
            if (digit is < 1 or > 9 || (grid.Candidates(cell) & 1 << digit) == 0)
                return null;
            grid.Toggle(cell, digit);
        }
        return grid;
    }

    // Backtracks, always on the cell with the fewest candidates.
    public bool Solve()
    {
        int cell = MostConstrainedCell();
        if (cell < 0)
            return true;
        for (int left = Candidates(cell); left != 0; left &= left - 1)
        {
            int digit = BitOperations.TrailingZeroCount(left);
            Placements++;
            Toggle(cell, digit);
            if (Solve())
                return true;
            Toggle(cell, digit);
        }
        return false;
    }

    public override string ToString() => string.Join('\n', cells.Chunk(9).Select(row => string.Join(' ', row)));

    int MostConstrainedCell()
    {
        int best = -1, fewest = int.MaxValue;
        for (int cell = 0; cell < 81 && fewest > 1; cell++)
        {
            if (cells[cell] != 0)
                continue;
            int count = int.PopCount(Candidates(cell));
            if (count < fewest)
                (best, fewest) = (cell, count);
        }
        return best;
    }

    int Candidates(int cell) => AllDigits & ~(rows[cell / 9] | columns[cell % 9] | boxes[Box(cell)]);

    // Places a digit, or takes it back.
    void Toggle(int cell, int digit)
    {
        cells[cell] ^= digit;
        rows[cell / 9] ^= 1 << digit;
        columns[cell % 9] ^= 1 << digit;
        boxes[Box(cell)] ^= 1 << digit;
    }

    static int Box(int cell) => cell / 27 * 3 + cell % 9 / 3;
}
