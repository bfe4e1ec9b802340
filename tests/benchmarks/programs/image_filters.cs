// Arrays and spans: greyscale conversion, blurring, edge detection and histogram equalisation of generated photographs.
using System;

readonly record struct Colour(byte Red, byte Green, byte Blue);

sealed class Image<T>(int width, int height)
{
    public int Width => width;
    public int Height => height;
    public T[] Pixels { get; } = new T[width * height];
    public ref T this[int x, int y] => ref Pixels[y * width + x];
    public Span<T> Row(int y) => Pixels.AsSpan(y * width, width);
}

static class Program
{
    const int Frames = 100, Width = 960, Height = 540;
    static readonly float[] Gaussian = [0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f];

    static void Paint(Image<Colour> photo, Random random)
    {
        for (int patch = 0; patch < 60; patch++)
        {
            var colour = new Colour((byte)random.Next(256), (byte)random.Next(256), (byte)random.Next(256));
            int left = random.Next(photo.Width - 120), top = random.Next(photo.Height - 90), width = random.Next(120);
            for (int y = top + random.Next(90); y >= top; y--) photo.Row(y).Slice(left, width).Fill(colour);
        }
    }

    static void ToGrey(ReadOnlySpan<Colour> source, Span<float> target)
    {
        for (int i = 0; i < source.Length; i++)
            target[i] = 0.299f * source[i].Red + 0.587f * source[i].Green + 0.114f * source[i].Blue;
    }

    static void Blur(Image<float> image, Image<float> scratch, ReadOnlySpan<float> kernel)
    {
        int radius = kernel.Length / 2;
        for (int y = 0; y < image.Height; y++)
        {
            Span<float> source = image.Row(y), target = scratch.Row(y);
            for (int x = 0; x < source.Length; x++)
            {
                float sum = 0;
                for (int k = 0; k < kernel.Length; k++) sum += kernel[k] * source[Math.Clamp(x + k - radius, 0, source.Length - 1)];
                target[x] = sum;
            }
        }
        for (int y = 0; y < image.Height; y++)
        {
            Span<float> target = image.Row(y);
            target.Clear();
            for (int k = 0; k < kernel.Length; k++)
            {
                Span<float> source = scratch.Row(Math.Clamp(y + k - radius, 0, image.Height - 1));
                for (int x = 0; x < target.Length; x++) target[x] += kernel[k] * source[x];
            }
        }
    }

    static void FindEdges(Image<float> image, Image<byte> edges)
    {
        for (int y = 1; y < image.Height - 1; y++)
        {
            for (int x = 1; x < image.Width - 1; x++)
            {
                float falling = image[x + 1, y + 1] - image[x - 1, y - 1], rising = image[x + 1, y - 1] - image[x - 1, y + 1];
                float across = falling + rising + 2 * (image[x + 1, y] - image[x - 1, y]);
                float down = falling - rising + 2 * (image[x, y + 1] - image[x, y - 1]);
                edges[x, y] = (byte)Math.Min(255, (int)MathF.Sqrt(across * across + down * down));
            }
        }
    }

    static void Equalise(Span<byte> pixels)
    {
        Span<int> counts = stackalloc int[256];
        foreach (byte pixel in pixels) counts[pixel]++;
        for (int level = 1; level < counts.Length; level++) counts[level] += counts[level - 1];
        for (int level = 0; level < counts.Length; level++) counts[level] = counts[level] * 255 / pixels.Length;
        foreach (ref byte pixel in pixels) pixel = (byte)counts[pixel];
    }

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(4);
        var photo = new Image<Colour>(Width, Height);
        Image<float> grey = new(Width, Height), scratch = new(Width, Height);
        long checksum = 0;
        for (int frame = 0; frame < Frames * scale; frame++)
        {
            var edges = new Image<byte>(Width, Height);
            Paint(photo, random);
            ToGrey(photo.Pixels, grey.Pixels);
            Blur(grey, scratch, Gaussian);
            FindEdges(grey, edges);
            Equalise(edges.Pixels);
            foreach (byte pixel in edges.Pixels) checksum = checksum * 31 + pixel;
        }
        Console.WriteLine($"checksum {checksum}");
    }
}
