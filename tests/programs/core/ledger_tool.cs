// test: optimised
// A small bookkeeping tool: reads journal files, parses them with spans into records, applies them by
// pattern matching, and saves and reloads a binary snapshot.
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

abstract record Entry(DateOnly Date);
record Open(DateOnly Date, string Account, decimal Limit) : Entry(Date);
record Deposit(DateOnly Date, string Account, decimal Amount) : Entry(Date);
record Transfer(DateOnly Date, string From, string To, decimal Amount) : Entry(Date);
record Malformed(string File, int Line) : Entry(DateOnly.MinValue);
record Account(decimal Balance, decimal Limit);

static class Program
{
    static Entry Parse(ReadOnlySpan<char> line, string file, int number)
    {
        if (line.Length < 11 || !DateOnly.TryParseExact(line[..10], "yyyy-MM-dd", out DateOnly date))
            return new Malformed(file, number);
        ReadOnlySpan<char> rest = line[10..];
        Span<Range> fields = stackalloc Range[6];
        var words = new string[rest.Split(fields, ' ', StringSplitOptions.RemoveEmptyEntries)];
        for (int i = 0; i < words.Length; i++) words[i] = rest[fields[i]].ToString();
        decimal? amount = words is [.., var last] && decimal.TryParse(last, CultureInfo.InvariantCulture, out decimal d) ? d : null;
        return (words, amount) switch
        {
            (["open", var name], _) => new Open(date, name, 0),
            (["open", var name, "limit", _], { } limit) => new Open(date, name, limit),
            (["deposit", var name, _], > 0) => new Deposit(date, name, amount.Value),
            (["move", var from, "->", var to, _], > 0 and < 1_000_000) => new Transfer(date, from, to, amount.Value),
            _ => new Malformed(file, number),
        };
    }

    static IEnumerable<Entry> Read(string path)
    {
        using var reader = new StreamReader(path);
        for (int number = 1; reader.ReadLine() is { } line; number++)
            if (line.AsSpan().Trim() is not ([] or ['#', ..]))
                yield return Parse(line.AsSpan().Trim(), Path.GetFileName(path), number);
    }

    static string Apply(SortedDictionary<string, Account> book, Entry entry)
    {
        void Credit(string name, decimal amount) => book[name] = book[name] with { Balance = book[name].Balance + amount };
        switch (entry)
        {
            case Malformed(var file, var line): return $"cannot parse {file}:{line}";
            case Open(_, var name, var limit): return book.TryAdd(name, new(0, limit)) ? "opened " + name : "duplicate " + name;
            case Transfer { Date.DayOfWeek: DayOfWeek.Saturday or DayOfWeek.Sunday }: return "weekend: " + entry;
            case Deposit d when book.ContainsKey(d.Account): Credit(d.Account, d.Amount); return $"{d.Account} += {d.Amount}";
            case Transfer t when book.TryGetValue(t.From, out Account from) && book.ContainsKey(t.To):
                if (from.Balance + from.Limit < t.Amount) return "insufficient: " + from;
                Credit(t.From, -t.Amount);
                Credit(t.To, t.Amount);
                return $"{t.From} -> {t.To} {t.Amount}";
            default: return "unknown account: " + entry;
        }
    }

    static void Main()
    {
        DirectoryInfo root = Directory.CreateTempSubdirectory("ledger");
        try
        {
            string year = root.CreateSubdirectory("2024").FullName, february = Path.Combine(year, "feb.journal");
            File.WriteAllLines(Path.Combine(root.FullName, "setup.journal"),
                ["# accounts", "2024-01-02 open cash", "2024-01-02 open café limit 50", "", "2024-01-03 open cash"]);
            File.WriteAllText(february,
                "2024-02-01 deposit cash 1200.50\r\n2024-02-03 move cash -> café 5\n  2024-02-05 move café -> cash 49.99\n");
            File.AppendAllText(february,
                "2024-02-06 move café -> cash 0.02\n2024-02-30 deposit cash 1\n2024-02-07 deposit bank 7\n2024-02-08 deposit cash -1");
            File.Copy(february, Path.ChangeExtension(february, "bak"));

            string[] files = [.. Directory.EnumerateFiles(root.FullName, "*.journal", SearchOption.AllDirectories)
                .Order(StringComparer.Ordinal)];
            foreach (string file in files)
                Console.WriteLine($"{Path.GetRelativePath(root.FullName, file)} {new FileInfo(file).Length} bytes");
            var book = new SortedDictionary<string, Account>(StringComparer.Ordinal);
            foreach (Entry entry in files.SelectMany(Read).Distinct().OrderBy(e => e.Date))
                Console.WriteLine($"{entry.Date:MMM dd} {Apply(book, entry)}");

            string snapshot = Path.Combine(root.FullName, "book.bin");
            using (var writer = new BinaryWriter(File.Create(snapshot + ".tmp")))
            {
                writer.Write(book.Count);
                foreach (var (name, (balance, limit)) in book) { writer.Write(name); writer.Write(balance); writer.Write(limit); }
            }
            File.Move(snapshot + ".tmp", snapshot);
            using (var reader = new BinaryReader(File.OpenRead(snapshot)))
                for (int left = BinaryPrimitives.ReadInt32LittleEndian(reader.ReadBytes(4)); left > 0; left--)
                {
                    string name = reader.ReadString();
                    var account = new Account(reader.ReadDecimal(), reader.ReadDecimal());
                    Console.WriteLine($"{name,-6}{account.Balance,10:N2} same={account == book[name]} offset={reader.BaseStream.Position}");
                }
            try { File.ReadAllText(snapshot + ".tmp"); }
            catch (FileNotFoundException e) { Console.WriteLine("missing " + Path.GetFileName(e.FileName)); }
        }
        finally { root.Delete(recursive: true); }
        Console.WriteLine("left behind: " + Directory.Exists(root.FullName));
    }
}
