// Floating-point kernels: k-means clustering of samples, then a least-squares fit and a smoothing filter for each cluster.
using System;
using System.Collections.Generic;

sealed class Matrix(int rows, int columns)
{
    readonly double[] cells = new double[rows * columns];
    public int Rows => rows;
    public int Columns => columns;
    public ref double this[int row, int column] => ref cells[row * columns + column];

    public Matrix TransposeTimes(Matrix other)
    {
        var product = new Matrix(Columns, other.Columns);
        for (int i = 0; i < Columns; i++)
            for (int j = 0; j < other.Columns; j++)
            {
                double sum = 0;
                for (int k = 0; k < Rows; k++) sum += this[k, i] * other[k, j];
                product[i, j] = sum;
            }
        return product;
    }

    // By Gauss-Seidel, with the last column as the right-hand side.
    public double[] SolveForLast()
    {
        var solution = new double[Columns - 1];
        for (int sweep = 0; sweep < 40; sweep++)
            for (int i = 0; i < solution.Length; i++)
            {
                double rest = this[i, solution.Length];
                for (int j = 0; j < solution.Length; j++)
                    if (j != i) rest -= this[i, j] * solution[j];
                solution[i] = rest / (this[i, i] + 1);
            }
        return solution;
    }
}

static class Program
{
    const int Rounds = 30, Samples = 6000, Features = 22, Clusters = 14, Passes = 12;

    static int Nearest(double[] sample, double[][] centres)
    {
        (int nearest, double least) = (0, double.MaxValue);
        for (int c = 0; c < centres.Length; c++)
        {
            double distance = 0;
            for (int f = 0; f < sample.Length; f++) distance += (sample[f] - centres[c][f]) * (sample[f] - centres[c][f]);
            if (distance < least) (nearest, least) = (c, distance);
        }
        return nearest;
    }

    static List<double[]>[] Cluster(double[][] samples)
    {
        double[][] centres = samples[..Clusters];
        var members = new List<double[]>[Clusters];
        for (int pass = 0; pass < Passes; pass++)
        {
            for (int c = 0; c < Clusters; c++) members[c] = [];
            foreach (double[] sample in samples) members[Nearest(sample, centres)].Add(sample);
            for (int c = 0; c < Clusters; c++)
            {
                centres[c] = new double[Features];
                foreach (double[] sample in members[c])
                    for (int f = 0; f < Features; f++) centres[c][f] += sample[f] / members[c].Count;
            }
        }
        return members;
    }

    static double Roughness(List<double[]> members, double[] weights)
    {
        double total = 0;
        for (int i = 0; i + weights.Length <= members.Count; i++)
        {
            double smooth = 0;
            for (int k = 0; k < weights.Length; k++) smooth += weights[k] * members[i + k][0];
            total += Math.Sqrt(Math.Abs(smooth - members[i][0]));
        }
        return total;
    }

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(13);
        double checksum = 0;
        for (int round = 0; round < Rounds * scale; round++)
        {
            var samples = new double[Samples][];
            for (int i = 0; i < Samples; i++)
            {
                samples[i] = new double[Features];
                for (int f = 0; f < Features; f++) samples[i][f] = random.NextDouble() + (i * (f + 3) % 7) * 0.3;
            }
            foreach (List<double[]> members in Cluster(samples))
            {
                var data = new Matrix(members.Count, Features);
                for (int i = 0; i < data.Rows; i++)
                    for (int f = 0; f < Features; f++) data[i, f] = members[i][f];
                checksum += Roughness(members, data.TransposeTimes(data).SolveForLast());
            }
        }
        Console.WriteLine($"checksum {checksum:F6}");
    }
}
