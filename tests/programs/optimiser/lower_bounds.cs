// test: optimised
// Lower bounds cost nothing in programs that have none. Here the only ones come from a static constructor.
using System;

static class Program
{
    static readonly int[,] Shifted = (int[,])Array.CreateInstance(typeof(int), [3, 4], [-1, 10]);

    static int Fill(int[,] table)
    {
        int count = 0;
        for (int i = table.GetLowerBound(0); i <= table.GetUpperBound(0); i++)
            for (int j = table.GetLowerBound(1); j <= table.GetUpperBound(1); j++) table[i, j] = ++count * j;
        return count;
    }

    static void Main()
    {
        var plain = new int[2, 5];
        Console.WriteLine($"{Fill(Shifted)} {Shifted[1, 13]} {Fill(plain)} {plain[1, 4]}");
        try { Console.WriteLine(Shifted[0, 0]); }
        catch (IndexOutOfRangeException) { Console.WriteLine("out of range"); }
    }
}
