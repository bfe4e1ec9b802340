// Interpreted regular expressions: parsing, classifying and redacting the lines of a web server's log.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

static class Program
{
    const int Lines = 125_000;

    static readonly Regex Entry = new(
        """^(?<host>\d{1,3}(?:\.\d{1,3}){3}) \[(?<hour>\d\d):\d\d:\d\d\] "(?<verb>[A-Z]+) (?<path>[^ ?]+)\S*" (?<status>\d{3}) (?<note>.*)$""");
    static readonly Regex Parameter = new(@"[?&](\w+)=([^& ""]*)");
    static readonly Regex Email = new(@"\b([\w.]+)@((?:\w+\.)+[a-z]{2,})\b");
    static readonly Regex Trouble = new(@"time(?:d )?out|refused|retry(?:ing)? \d+", RegexOptions.IgnoreCase);
    static readonly (string Name, Regex Pattern)[] Routes =
    [
        ("asset", new(@"\.(?:png|css|js)$")),
        ("order", new(@"^/api/v\d+/orders/\d+$")),
        ("profile", new(@"^/users/[a-z]+\d*/(?:profile|settings)$")),
        ("other", new("^/")),
    ];

    static readonly string[] Verbs = ["GET", "GET", "GET", "POST", "PUT", "DELETE"];
    static readonly string[] Users = ["admin", "guest", "sales", "support", "billing"];

    static string Generate(Random random)
    {
        string user = Users[random.Next(Users.Length)];
        string path = random.Next(4) switch
        {
            0 => $"/static/{random.Next(1 << 20):x}/{(random.Next(2) == 0 ? "logo.png" : "site.css")}",
            1 => $"/api/v{random.Next(1, 4)}/orders/{random.Next(100_000)}?expand=items&page={random.Next(9)}",
            2 => $"/users/{user}{random.Next(100)}/settings",
            _ => $"/search?q={user}+report&limit={random.Next(200)}&sort=date",
        };
        string note = random.Next(6) switch
        {
            0 => $"receipt sent to {user}.{random.Next(50)}@mail.example.org after checkout",
            1 => $"upstream Timed Out, retrying {random.Next(5)} more times",
            _ => $"served in {random.Next(900)} ms from the cache",
        };
        return $"192.0.2.{random.Next(256)} [{random.Next(24):00}:{random.Next(60):00}:{random.Next(60):00}] " +
            $"\"{Verbs[random.Next(Verbs.Length)]} {path}\" {(random.Next(50) == 0 ? "-" : random.Next(2, 6) * 100)} {note}";
    }

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(8);
        var totals = new Dictionary<string, long>();
        void Add(string key, long amount) => totals[key] = totals.GetValueOrDefault(key) + amount;

        for (int i = 0; i < Lines * scale; i++)
        {
            string line = Generate(random);
            Match entry = Entry.Match(line);
            if (!entry.Success)
            {
                Add("malformed", 1);
                continue;
            }
            string path = entry.Groups["path"].Value, note = entry.Groups["note"].Value;
            Add(Routes.First(route => route.Pattern.IsMatch(path)).Name, int.Parse(entry.Groups["status"].ValueSpan));
            foreach (Match parameter in Parameter.Matches(line)) Add(parameter.Groups[1].Value, parameter.Groups[2].Length);
            Add("trouble", Trouble.Count(note));
            Add("redacted", Email.Replace(note, match => $"{match.Value[0]}***@{match.Groups[2].Value}").Length);
        }
        foreach (var (key, total) in totals.OrderBy(pair => pair.Key, StringComparer.Ordinal)) Console.WriteLine($"{key} {total}");
    }
}
