// test: optimised
// Loops that run several iterations at once: every size round a round's width, with outputs that overlap inputs, and
// with exceptions part of the way through. Each line is a hash of every bit that the runs of one kernel left behind.
using System;
using System.Runtime.CompilerServices;

static unsafe class Program
{
    struct Body { public double X, Y, SpeedX, SpeedY, Mass; }
    sealed class Total { public double Sum; public float Peak; }

    static readonly Random random = new(5);
    static ulong hash;
    static int failures;

    static void Mix(long bits) => hash = (hash ^ (ulong)bits) * 0x100000001B3 + (hash >> 29);
    static void Mix(double value) => Mix(double.IsNaN(value) ? 1 : BitConverter.DoubleToInt64Bits(value));
    static void Mix(double[] values) => Array.ForEach(values ?? [], Mix);
    static void Mix(double[][] rows) => Array.ForEach(rows, Mix);

    static T[] Fill<T>(int count, Func<T> next)
    {
        var values = new T[count];
        for (int i = 0; i < count; i++) values[i] = next();
        return values;
    }

    static double[] Row(int count) => Fill(count, () => random.NextDouble() - 0.5);
    static double[][] Matrix(int count) => Fill(count, () => Row(count));

    static void Try(Action run)
    {
        try { run(); }
        catch (SystemException exception)
        {
            failures++;
            Mix(exception.GetType().Name.Length);
        }
    }

    static void Check(string name, Action<int, int> run)
    {
        (hash, failures) = (0, 0);
        for (int size = 1; size <= 41; size++)
            for (int twist = 0; twist < 6; twist++) run(size, twist);
        Console.WriteLine($"{name}: {hash:x16}, {failures} exceptions");
    }

    static void CheckJagged(string name, Action<double[][], double[][], double[][], int> kernel) => Check(name, (n, twist) =>
    {
        double[][] a = Matrix(n), b = Matrix(n), c = twist == 1 ? a : twist == 2 ? b : Matrix(n);
        double[][] victim = new[] { a, b, c }[random.Next(3)];
        if (twist == 3) c[random.Next(n)] = b[random.Next(n)];
        if (twist == 4) victim[random.Next(n)] = Row(random.Next(n));
        if (twist == 5) victim[random.Next(n)] = null;
        Try(() => kernel(a, b, c, n));
        Mix(a); Mix(b); Mix(c);
    });

    delegate void Flat(Span<double> a, Span<double> b, Span<double> c, int n);

    static void CheckFlat(string name, Flat kernel) => Check(name, (n, twist) =>
    {
        int count = n * n, start = twist is 1 or 2 ? random.Next(2 * count) : twist == 3 ? 0 : 2 * count;
        double[] all = Row(3 * count);
        Try(() => kernel(all.AsSpan(0, count), all.AsSpan(count, twist == 4 ? random.Next(count) : count),
            all.AsSpan(start, twist == 5 ? random.Next(count) : count), n));
        Mix(all);
    });

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Attract(Body[] bodies, int count, int skip)
    {
        for (int i = 0; i < count; i++)
        {
            ref Body a = ref bodies[i];
            for (int j = Math.Max(0, i + skip); j < count; j++)
            {
                ref Body b = ref bodies[j];
                double x = b.X - a.X, y = b.Y - a.Y, squared = x * x + y * y + 0.1;
                double pull = 0.01 / (squared * Math.Sqrt(squared));
                a.SpeedX += x * b.Mass * pull;
                a.SpeedY += y * b.Mass * pull;
                b.SpeedX -= x * a.Mass * pull;
                b.SpeedY -= y * a.Mass * pull;
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Rectangular(float[,] a, float[,] b, float[,] c, int n)
    {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++) c[i, j] += a[i, k] * b[k, j];
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Integers(int[] a, int[] b, int[] c, int n)
    {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
            {
                int sum = 0;
                for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
                c[i * n + j] = sum;
            }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Accumulate(Total total, float[] values, int count)
    {
        for (int i = count - 1; i >= 0; i--)
        {
            total.Sum += Math.Sqrt(values[i]) / (i + 1);
            total.Peak = MathF.Max(total.Peak, 1 / values[i]);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double UpToTerminator(double* values)
    {
        double sum = 0;
        for (; *values != 0; values++) sum += 1 / Math.Sqrt(*values);
        return sum;
    }

    static void Main()
    {
        CheckJagged("product", (a, b, c, n) =>
        {
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                {
                    double sum = 0;
                    for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
                    c[i][j] = sum;
                }
        });
        CheckJagged("product in place", (a, b, c, n) =>
        {
            for (int i = 0; i < n; i++)
                for (int j = n - 1; j >= 0; j--)
                    for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
        });
        CheckJagged("rows by rows", (a, b, c, n) =>
        {
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                {
                    double sum = 0;
                    for (int k = 0; k < i; k++) sum += a[i][k] * b[j][k];
                    c[i][j] -= sum;
                }
        });
        CheckJagged("nearest", (a, b, c, n) =>
        {
            for (int i = 0; i < n; i++)
            {
                (double best, int nearest) = (double.MaxValue, -1);
                for (int j = 0; j < n; j++)
                {
                    double distance = 0;
                    for (int k = 0; k < n; k++) distance += (a[i][k] - b[j][k]) * (a[i][k] - b[j][k]);
                    if (distance < best) (best, nearest) = (distance, j);
                }
                c[i][nearest] = best;
            }
        });
        CheckFlat("flat product", (a, b, c, n) =>
        {
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                {
                    double sum = 0;
                    for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
                    if (i % 3 != 1) c[i * n + j] = sum;
                }
        });
        CheckFlat("convolution", (a, b, c, n) =>
        {
            for (int i = 0; i + n <= a.Length; i += 2)
            {
                double sum = 0;
                for (int k = 0; k < n; k++) sum += a[i + k] * b[k];
                c[i] = sum;
                c[i + 1] = -sum;
            }
        });
        CheckFlat("sum through memory", (a, b, c, n) =>
        {
            for (int i = 0; i < a.Length; i++) c[n / 2] += a[i] / (2 + b[i] * b[i]);
        });
        CheckFlat("until a large one", (a, b, c, n) =>
        {
            double sum = 0;
            for (int i = 0; i < a.Length && a[i] < 0.49; i++)
            {
                sum += Math.Sqrt(Math.Abs(a[i])) / 3;
                c[i] = b[i] / 7;
            }
            Mix(sum);
        });
        Check("bodies", (n, twist) =>
        {
            Body[] bodies = Fill(n, () => new Body { X = random.NextDouble(), Y = random.NextDouble(), Mass = random.Next(9) });
            Try(() => Attract(bodies, twist == 5 ? n + 2 : n, 1 - twist * twist));
            foreach (Body body in bodies) Mix([body.SpeedX, body.SpeedY]);
        });
        Check("rectangular", (n, twist) =>
        {
            float[,] a = new float[n, n], b = new float[n, twist == 4 ? random.Next(n) : n];
            float[,] c = twist == 1 ? a : twist == 2 ? b : new float[n, twist == 5 ? random.Next(n) : n];
            foreach (float[,] matrix in new[] { a, b })
                for (int i = 0; i < matrix.Length; i++) matrix[i % n, i / n] = random.NextSingle() / n;
            Try(() => Rectangular(a, b, c, n));
            foreach (float value in c) Mix(value);
        });
        Check("integers", (n, twist) =>
        {
            int[] a = Fill(n * n, random.Next), b = Fill(twist == 4 ? random.Next(n * n) : n * n, random.Next);
            int[] c = twist == 1 ? a : twist == 2 ? b : new int[twist == 5 ? random.Next(n * n) : n * n];
            Try(() => Integers(a, b, c, n));
            foreach (int value in c) Mix(value);
        });
        Check("fields", (n, twist) =>
        {
            var total = new Total();
            Try(() => Accumulate(twist == 5 ? null : total, Fill(n, random.NextSingle), twist == 4 ? n + 1 : n));
            Mix([total.Sum, total.Peak]);
        });
        Check("terminator", (n, twist) =>
        {
            fixed (double* values = (double[])[.. Fill(n, () => 1 + random.NextDouble()), 0]) Mix(UpToTerminator(values));
        });
    }
}
