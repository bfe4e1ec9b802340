// Lists the commonest words of the named files, or of standard input.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

var counts = new Dictionary<string, int>();
try
{
    if (args.Length == 0)
        Count(Console.In.ReadToEnd());
    foreach (string path in args)
        Count(File.ReadAllText(path));
}
catch (Exception error) when (error is IOException or UnauthorizedAccessException)
{
    Console.Error.WriteLine($"word_frequency: {error.Message}");
    return 1;
}

int total = counts.Values.Sum();
Console.WriteLine($"{total} words, {counts.Count} different");
var ranking = counts.OrderByDescending(entry => entry.Value).ThenBy(entry => entry.Key, StringComparer.Ordinal);
foreach ((string word, int count) in ranking.Take(10))
    Console.WriteLine($"{count,7} {100.0 * count / total,5:F1}%  {word}");
return 0;

void Count(ReadOnlySpan<char> text)
{
    int start = 0;
    for (int end = 0; end <= text.Length; end++)
    {
        if (end < text.Length && char.IsLetter(text[end]))
            continue;
        if (end > start)
        {
            string word = text[start..end].ToString().ToLowerInvariant();
            counts[word] = counts.GetValueOrDefault(word) + 1;
        }
        start = end + 1;
    }
}
