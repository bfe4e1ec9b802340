// The invariant culture's collator is opened on first use, by any of these calls.
using System;
using System.Globalization;

CompareInfo invariant = CultureInfo.InvariantCulture.CompareInfo;
const string Text = "Cafe\u0301 au lait, café";
Console.WriteLine(DateOnly.ParseExact("2024-02-03", "yyyy-MM-dd", CultureInfo.InvariantCulture).DayNumber);
foreach (string time in new[] { "04:05 PM GMT", "04:05 pm gmt", "04:05 pm GMX", "04:05 xm GMT" })
    Console.WriteLine(DateTime.TryParseExact(time, "hh:mm tt GMT", CultureInfo.InvariantCulture, default, out _));
Console.WriteLine(invariant.IndexOf(Text, "é"));
Console.WriteLine(invariant.LastIndexOf(Text, "e\u0301"));
Console.WriteLine($"{invariant.Compare("a", "B")} {invariant.Compare("é", "e\u0301")}");
Console.WriteLine($"{invariant.IsPrefix(Text, "Café")} {invariant.IsPrefix(Text, "Cafe")}");
Console.WriteLine($"{invariant.IsSuffix(Text, "fe\u0301")} {invariant.IsSuffix(Text, "fè")}");
Console.WriteLine(SortKey.Compare(invariant.GetSortKey("é"), invariant.GetSortKey("f")));
Console.WriteLine(invariant.GetHashCode("É", CompareOptions.IgnoreCase) == invariant.GetHashCode("é", CompareOptions.IgnoreCase));
Console.WriteLine(invariant.Version.FullVersion != 0);
Console.WriteLine($"{invariant.Compare("ä", "z")} {CompareInfo.GetCompareInfo("sv-SE").Compare("ä", "z")}");
