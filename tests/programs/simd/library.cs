// test: x86-64-v2
// The class library's vectorised routines, at every length from a few bytes to several vectors.
using System;
using System.Buffers;
using System.Buffers.Binary;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text;

static class Program
{
    static readonly OrderedDictionary<string, uint> Checksums = [];
    static readonly SearchValues<char> Ascii = SearchValues.Create("qZ7_ &x"), Wide = SearchValues.Create("éж世qZ7€ß");
    static readonly SearchValues<byte> Bytes = SearchValues.Create(1, 90, 113, 169, 200, 228, 255);
    static readonly SearchValues<string> Words =
        SearchValues.Create(["abq", "ZZa", "b7a", "qqb", "aZ7b"], StringComparison.OrdinalIgnoreCase);

    static void Note(object result, [CallerArgumentExpression(nameof(result))] string expression = null)
    {
        string text = result is Array array ? string.Join(',', array.Cast<object>()) : result.ToString();
        uint checksum = Checksums.GetValueOrDefault(expression);
        foreach (char character in text)
            checksum = (checksum + character) * 16777619;
        Checksums[expression] = checksum;
    }

    static void CheckText(string text)
    {
        ReadOnlySpan<char> span = text;
        string tail = text[^Math.Min(3, text.Length)..], upper = text.ToUpperInvariant();
        Note(upper); Note(text.IndexOf('q')); Note(text.LastIndexOf('Z')); Note(span.IndexOfAny('7', 'q', 'ж'));
        Note(span.IndexOf(tail)); Note(span.LastIndexOf("ab")); Note(span.IndexOfAnyExcept('a', 'b'));
        Note(upper.IndexOf(tail, StringComparison.OrdinalIgnoreCase)); Note(span.IndexOfAnyInRange('0', 'Z'));
        Note(text.Equals(upper, StringComparison.OrdinalIgnoreCase)); Note(string.CompareOrdinal(text, upper));
        Note(span.IndexOfAny(Ascii)); Note(span.LastIndexOfAny(Ascii)); Note(span.IndexOfAny(Wide));
        Note(span.IndexOfAny(Words)); Note(span.Count('b')); Note(text.Replace('a', '-')); Note(text.Split('q', '7'));
        Note(span.CommonPrefixLength(text.Replace('7', '8'))); Note(System.Text.Ascii.IsValid(span));
    }

    static void CheckBytes(byte[] bytes)
    {
        Note(bytes); Note(Encoding.UTF8.GetString(bytes)); Note(Encoding.Latin1.GetString(bytes));
        Note(bytes.AsSpan().IndexOfAny(Bytes)); Note(bytes.AsSpan().IndexOf("ab7"u8));
        Note(Convert.ToBase64String(bytes)); Note(Convert.FromBase64String(Convert.ToBase64String(bytes)));
        Note(Convert.ToHexString(bytes)); Note(Convert.FromHexString(Convert.ToHexStringLower(bytes)));
        bool[] bits = new bool[bytes.Length * 8];
        new BitArray(bytes).Not().CopyTo(bits, 0);
        Note(bits); Note(new BitArray(bits).HasAllSet());
        if (bytes.Length >= 16) Note(new Guid(bytes.AsSpan(0, 16)));
    }

    static void CheckNumbers(int[] numbers)
    {
        Note(numbers.Sum()); Note(numbers.Min()); Note(numbers.Max()); Note(numbers.Average());
        Note(Array.IndexOf(numbers, numbers[^1])); Note(Enumerable.Range(numbers[0], numbers.Length).ToArray());
        Array.Reverse(numbers);
        BinaryPrimitives.ReverseEndianness(numbers, numbers);
        numbers.AsSpan(numbers.Length / 3).Fill(numbers[0]);
        Note(numbers); Note(BitOperations.Crc32C(1, (uint)numbers[0]));
        Note(decimal.MaxValue / (numbers.Length + 0.5m)); Note(UInt128.MaxValue / (ulong)(numbers[0] | 1));
    }

    static void Main()
    {
        Random random = new(1);
        for (int length = 1; length < 150; length++)
        {
            string alphabet = new string('a', length) + new string('b', length) + (length % 2 == 0 ? "qZ7" : "qZ7éж世");
            string text = new(random.GetItems<char>(alphabet, length));
            CheckText(text);
            CheckBytes(Encoding.UTF8.GetBytes(text));
            CheckNumbers([.. text.Select(_ => random.Next(-100000, 100000))]);
        }
        foreach ((string name, uint checksum) in Checksums)
            Console.WriteLine($"{name} {checksum:x8}");
    }
}
