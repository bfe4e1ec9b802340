// test: optimised
// The smallest ordinary program: start-up, an empty argument list, UTF-8 console output and a normal exit.
using System;

static class Program
{
    static int Main(string[] args)
    {
        Console.WriteLine("Hello, world!");
        Console.Write("arguments: ");
        Console.WriteLine(args.Length);
        Console.WriteLine("Grüße, 世界");
        return 0;
    }
}
