// Sorting and searching with comparers: ranking players by several orders, with sorted collections and binary search.
using System;
using System.Collections.Generic;

sealed class Player(int id, string name)
{
    public int Id => id;
    public string Name => name;
    public int Rating { get; set; } = 1500;
    public int Wins { get; set; }
}

readonly record struct Result(int Margin, int Winner, int Loser) : IComparable<Result>
{
    public int CompareTo(Result other) =>
        Margin != other.Margin ? other.Margin.CompareTo(Margin) : (Winner, Loser).CompareTo((other.Winner, other.Loser));
}

sealed class ByRating : IComparer<Player>
{
    public int Compare(Player a, Player b) => a.Rating != b.Rating ? b.Rating.CompareTo(a.Rating) : a.Id.CompareTo(b.Id);
}

sealed class League
{
    readonly Random random = new(6);
    readonly List<Player> players = [];
    readonly ByRating byRating = new();
    readonly SortedSet<Player> ladder;
    readonly SortedDictionary<string, Player> directory = new(StringComparer.OrdinalIgnoreCase);

    public League(int size)
    {
        string[] syllables = ["an", "Bel", "cor", "Da", "el", "Fin", "gar", "Hal", "is", "Jo", "ka", "Lu"];
        while (players.Count < size)
        {
            var player = new Player(players.Count, string.Concat(random.GetItems(syllables, 5)));
            if (directory.TryAdd(player.Name, player)) players.Add(player);
        }
        ladder = new SortedSet<Player>(players, byRating);
    }

    void Adjust(Player player, int points)
    {
        ladder.Remove(player);
        player.Rating += points;
        ladder.Add(player);
    }

    public long PlaySeason()
    {
        var results = new Result[players.Count];
        for (int i = 0; i < results.Length; i++)
        {
            Player winner = players[random.Next(players.Count)], loser = directory[players[i].Name];
            int points = Math.Clamp(16 + (loser.Rating - winner.Rating) / 25, 1, 31);
            winner.Wins++;
            Adjust(winner, points);
            Adjust(loser, -points);
            results[i] = new Result(random.Next(40), winner.Id, loser.Id);
        }
        Array.Sort(results);

        long checksum = ladder.Min.Id;
        players.Sort(byRating);
        foreach (Result result in results) checksum = checksum * 31 + players.BinarySearch(players[result.Winner], byRating);
        foreach (Player rival in ladder.GetViewBetween(players[100], players[400])) checksum += rival.Wins;
        players.Sort((a, b) => a.Wins != b.Wins ? b.Wins - a.Wins : string.CompareOrdinal(a.Name, b.Name));
        return checksum + players[players.Count / 2].Id;
    }
}

static class Program
{
    const int Seasons = 32, Players = 10_000;

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var league = new League(Players);
        long checksum = 0;
        for (int season = 0; season < Seasons * scale; season++) checksum = checksum * 31 + league.PlaySeason();
        Console.WriteLine($"checksum {checksum}");
    }
}
