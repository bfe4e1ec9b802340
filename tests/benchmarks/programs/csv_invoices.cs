// Parsing and formatting: writing invoices as CSV, reading them back and totalling them in string-keyed dictionaries.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

enum Status { Open, Paid, Disputed }

sealed class Account
{
    public decimal Owed { get; set; }
    public double Weight { get; set; }
    public DateOnly Latest { get; set; }
    public Dictionary<string, int> Quantities { get; } = new(StringComparer.OrdinalIgnoreCase);
}

static class Program
{
    const int Files = 60, Rows = 5000;
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly string[] Items = ["bolt", "Bolt", "washer", "hinge, brass", "3\" nail", "bracket", "WASHER", "rope, 10 m"];

    static string Quote(string field) => field.AsSpan().ContainsAny(',', '"') ? $"\"{field.Replace("\"", "\"\"")}\"" : field;

    static string Export(Random random)
    {
        var text = new StringBuilder("date,customer,item,quantity,price,weight,status\n");
        for (int row = 0; row < Rows; row++)
        {
            DateOnly date = new DateOnly(2024, 1, 1).AddDays(random.Next(700));
            text.Append(Invariant, $"{date:yyyy-MM-dd},customer-{random.Next(800):D5},{Quote(Items[random.Next(Items.Length)])},");
            text.Append(Invariant, $"{random.Next(1, 500)},{random.Next(10_000) / 100m},{random.Next(4000) / 16.0},");
            text.Append((Status)random.Next(3)).Append('\n');
        }
        return text.ToString();
    }

    static List<string> SplitFields(string line)
    {
        var fields = new List<string>();
        var field = new StringBuilder();
        bool quoted = false;
        for (int i = 0; i < line.Length; i++)
        {
            if (line[i] == ',' && !quoted)
            {
                fields.Add(field.ToString());
                field.Clear();
            }
            else if (line[i] != '"') field.Append(line[i]);
            else if (quoted && i + 1 < line.Length && line[i + 1] == '"') field.Append(line[++i]);
            else quoted = !quoted;
        }
        fields.Add(field.ToString());
        return fields;
    }

    static Dictionary<string, Account> Import(TextReader reader)
    {
        var columns = new Dictionary<string, int>();
        foreach (string name in reader.ReadLine().Split(',')) columns[name] = columns.Count;
        var accounts = new Dictionary<string, Account>();
        while (reader.ReadLine() is { } line)
        {
            List<string> fields = SplitFields(line);
            string Field(string name) => fields[columns[name]];

            if (!accounts.TryGetValue(Field("customer"), out Account account)) accounts[Field("customer")] = account = new();
            int quantity = int.Parse(Field("quantity"), Invariant);
            DateOnly date = DateOnly.ParseExact(Field("date"), "yyyy-MM-dd", Invariant);
            if (date > account.Latest) account.Latest = date;
            if (Enum.Parse<Status>(Field("status")) != Status.Paid) account.Owed += quantity * decimal.Parse(Field("price"), Invariant);
            account.Weight += double.Parse(Field("weight"), Invariant);
            account.Quantities[Field("item")] = account.Quantities.GetValueOrDefault(Field("item")) + quantity;
        }
        return accounts;
    }

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(7);
        long checksum = 0;
        for (int file = 0; file < Files * scale; file++)
        {
            foreach (var (customer, account) in Import(new StringReader(Export(random))))
            {
                string line = string.Format(Invariant, "{0,-16}{1,14:N2}{2,9:F1} kg {3:d} {4}",
                    customer, account.Owed, account.Weight, account.Latest, string.Join('/', account.Quantities.Values));
                foreach (char c in line) checksum = checksum * 31 + c;
            }
        }
        Console.WriteLine($"checksum {checksum}");
    }
}
