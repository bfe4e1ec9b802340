// LINQ with iterators and closures: cleaning, smoothing and summarising streams of weather readings.
using System;
using System.Collections.Generic;
using System.Linq;

readonly record struct Reading(int Minute, double Temperature, int Humidity, bool Faulty);

sealed record Station(int Id, string Region, int Altitude);

static class Sequences
{
    public static IEnumerable<TState> Scan<T, TState>(this IEnumerable<T> source, TState state, Func<TState, T, TState> step)
    {
        foreach (T item in source) yield return state = step(state, item);
    }

    public static IEnumerable<List<T>> Runs<T>(this IEnumerable<T> source, Func<T, bool> belongs)
    {
        List<T> run = null;
        foreach (T item in source)
        {
            if (belongs(item)) (run ??= []).Add(item);
            else if (run != null)
            {
                yield return run;
                run = null;
            }
        }
        if (run != null) yield return run;
    }
}

static class Program
{
    const int Days = 150, Stations = 40, MinutesPerDay = 1440;
    static readonly string[] Regions = ["coast", "valley", "moor", "forest", "town"];

    static IEnumerable<Reading> Measure(Station station, Random random)
    {
        double temperature = 18 - station.Altitude / 150.0;
        for (int minute = 0; ; minute++)
        {
            temperature += random.NextDouble() - 0.5;
            int noise = random.Next(4000);
            yield return new Reading(minute, temperature, 30 + noise % 70, noise < 60);
        }
    }

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(9);
        var stations = Enumerable.Range(0, Stations).Select(id => new Station(id, Regions[id % Regions.Length], random.Next(900))).ToList();
        long checksum = 0;
        for (int day = 0; day < Days * scale; day++)
        {
            var summaries =
                from station in stations
                let readings = Measure(station, random).TakeWhile(r => r.Minute < MinutesPerDay).Where(r => !r.Faulty).ToArray()
                let mean = readings.Average(r => r.Temperature)
                let smooth = readings.Select(r => r.Temperature).Scan(mean, (level, next) => 0.9 * level + 0.1 * next)
                select new
                {
                    station.Region,
                    Mean = mean,
                    Jumps = readings.Zip(readings.Skip(1), (a, b) => b.Temperature - a.Temperature).Count(step => Math.Abs(step) > 0.45),
                    WarmSpell = smooth.Runs(level => level > mean).Select(run => run.Count).DefaultIfEmpty().Max(),
                    DampHours = readings.Chunk(60).Count(hour => hour.Sum(r => r.Humidity) > 65 * hour.Length),
                    Degrees = readings.Select(r => (int)r.Temperature).Distinct().ToList(),
                };
            foreach (var region in summaries.GroupBy(summary => summary.Region).OrderByDescending(group => group.Max(s => s.Mean)))
            {
                checksum = region.Aggregate(checksum, (hash, s) => hash * 31 + s.Jumps + s.WarmSpell * s.DampHours);
                checksum += region.SelectMany(s => s.Degrees).CountBy(degree => degree).Where(pair => pair.Value > 2).Sum(pair => pair.Key);
            }
        }
        Console.WriteLine($"checksum {checksum}");
    }
}
