// Number kernels: a segmented sieve on a bit set, Miller-Rabin tests in 128-bit arithmetic, and BigInteger products.
using System;
using System.Collections.Generic;
using System.Numerics;

sealed class BitSet(int length)
{
    readonly ulong[] words = new ulong[(length + 63) / 64];

    public void Add(int index) => words[index / 64] |= 1UL << index;
    public void Clear() => Array.Clear(words);

    public int NextAbsent(int from)
    {
        for (; from < length; from = (from | 63) + 1)
        {
            ulong absent = ~words[from / 64] >> from;
            if (absent != 0) return from + BitOperations.TrailingZeroCount(absent);
        }
        return length;
    }
}

static class Program
{
    const int Rounds = 13, Segment = 1 << 17, Segments = 100, Candidates = 15_000, Factors = 6000;
    static readonly ulong[] Witnesses = [2, 3, 5, 7, 11, 13, 17];

    static List<int> Sieve(int segments)
    {
        var primes = new List<int>();
        var composite = new BitSet(Segment);
        for (int start = 0; start < segments * Segment; start += Segment)
        {
            composite.Clear();
            foreach (int prime in primes)
            {
                if (prime * prime >= start + Segment) break;
                for (int i = (prime - start % prime) % prime; i < Segment; i += prime) composite.Add(i);
            }
            for (int i = composite.NextAbsent(start == 0 ? 2 : 0); i < Segment; i = composite.NextAbsent(i + 1))
            {
                primes.Add(start + i);
                if (start > 0) continue;
                for (int multiple = 2 * i; multiple < Segment; multiple += i) composite.Add(multiple);
            }
        }
        return primes;
    }

    static ulong Multiply(ulong a, ulong b, ulong modulus) => (ulong)((UInt128)a * b % modulus);

    static ulong Power(ulong factor, ulong exponent, ulong modulus)
    {
        ulong result = 1;
        for (; exponent > 0; exponent /= 2, factor = Multiply(factor, factor, modulus))
            if (exponent % 2 == 1) result = Multiply(result, factor, modulus);
        return result;
    }

    // Exact for odd numbers from 19 to 3.4e14.
    static bool IsPrime(ulong number)
    {
        int twos = BitOperations.TrailingZeroCount(number - 1);
        foreach (ulong witness in Witnesses)
        {
            ulong x = Power(witness, (number - 1) >> twos, number);
            if (x == 1) continue;
            for (int i = 1; i < twos && x != number - 1; i++) x = Multiply(x, x, number);
            if (x != number - 1) return false;
        }
        return true;
    }

    static BigInteger Product(List<int> factors, int start, int count) => count == 1
        ? factors[start]
        : Product(factors, start, count / 2) * Product(factors, start + count / 2, count - count / 2);

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        long twins = 0, large = 0, digitSum = 0;
        for (int round = 0; round < Rounds * scale; round++)
        {
            List<int> primes = Sieve(Segments + round % 5);
            for (int i = 1; i < primes.Count; i++)
                if (primes[i] - primes[i - 1] == 2) twins++;
            ulong first = 100_000_000_000_001 + 2 * Candidates * (ulong)round;
            for (ulong candidate = first; candidate < first + 2 * Candidates; candidate += 2)
                if (IsPrime(candidate)) large++;
            foreach (char digit in (Product(primes, round, Factors) + 1).ToString()) digitSum += digit - '0';
        }
        Console.WriteLine($"twins {twins} large primes {large} digit sum {digitSum}");
    }
}
