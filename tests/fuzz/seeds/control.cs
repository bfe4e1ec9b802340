// Branches, loops and every kind of clause that C# has.
using System;
using System.Runtime.CompilerServices;

public static class Control
{
    static int counter = Environment.TickCount;

    static long Arithmetic(int a, long b, double c, byte d, uint e) =>
        checked(a * b - (short)c + (long)(e + d)) / (b % 7) ^ (a << d) ^ (long)((ulong)b >> a) ^ (long)(-c * e) ^ ~a;

    static double Loops(int[] items, float scale, object other)
    {
        double sum = 0;
        for (int i = items.Length - 1; i >= 0; i--)
        {
            sum += i > 3 && other != null ? items[i] * scale : counter++;
            switch (items[i])
            {
                case 0: continue;
                case 1: other = null; break;
                case 2: goto done;
                case 3: other = "text"; goto case 0;
            }
        }
    done:
        return sum;
    }

    static int Clauses(string text, int divisor, Guid id)
    {
        try
        {
            try { return text.Length / divisor; }
            catch (ArithmeticException e) when (e.Message == text || id == default) { divisor++; throw; }
            finally { counter += divisor; }
        }
        catch (Exception) { text = null; }
        return text == null ? 1 : 2;
    }

    static void Cleanup(IDisposable resource, int count)
    {
        while (count-- > 0)
            using (resource)
                try { if (count == 4) break; if (count == 6) continue; counter = 1 / count; }
                finally { try { counter /= count; } catch { counter = 0; } }
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    static int Locked(int value) => value > 0 ? value : throw new InvalidOperationException();
}
