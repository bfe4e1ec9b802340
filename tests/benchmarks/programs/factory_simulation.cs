// Interfaces, delegates and events: a discrete-event simulation of parts moving through a factory's stations.
using System;
using System.Collections.Generic;
using System.Linq;

sealed record Part(int Id, long Released, int Size);

sealed class Clock
{
    readonly PriorityQueue<Action, (long Time, long Order)> agenda = new();
    public long Now { get; private set; }
    public long Scheduled { get; private set; }

    public void After(int delay, Action action) => agenda.Enqueue(action, (Now + delay, Scheduled++));

    public void Run()
    {
        while (agenda.TryDequeue(out Action action, out var due))
        {
            Now = due.Time;
            action();
        }
    }
}

interface IStation
{
    int Backlog { get; }
    void Receive(Part part);
}

abstract class Workstation(Clock clock, IStation next) : IStation
{
    readonly Queue<Part> waiting = [];
    public event Action<Part, int> Finished;
    public int Backlog => waiting.Count;

    protected abstract int Duration(Part part);

    public void Receive(Part part)
    {
        waiting.Enqueue(part);
        if (waiting.Count == 1) Start(part);
    }

    void Start(Part part)
    {
        int duration = Duration(part);
        clock.After(duration, () =>
        {
            waiting.Dequeue();
            if (waiting.TryPeek(out Part following)) Start(following);
            Finished?.Invoke(part, duration);
            next.Receive(part);
        });
    }
}

sealed class Lathe(Clock clock, IStation next, int speed) : Workstation(clock, next)
{
    protected override int Duration(Part part) => 10 + part.Size * 10 / speed;
}

sealed class Press(Clock clock, IStation next) : Workstation(clock, next)
{
    int strokes;
    protected override int Duration(Part part) => ++strokes % 50 == 0 ? 400 : 25;
}

sealed class Painter(Clock clock, IStation next, Random random) : Workstation(clock, next)
{
    protected override int Duration(Part part) => random.Next(20, 40 + part.Size);
}

sealed class Dispatcher : IStation
{
    public List<IStation> Stations { get; } = [];
    public int Backlog => Stations.Sum(station => station.Backlog);
    public void Receive(Part part) => Stations.MinBy(station => station.Backlog).Receive(part);
}

sealed class Inspector(Predicate<Part> passes, IStation accepted, IStation rework) : IStation
{
    public int Backlog => 0;
    public void Receive(Part part) => (passes(part) ? accepted : rework).Receive(part);
}

sealed class Dock(Action<Part> ship) : IStation
{
    public int Backlog => 0;
    public void Receive(Part part) => ship(part);
}

static class Program
{
    const int Parts = 1_400_000;

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(3);
        var clock = new Clock();
        long leadTime = 0, busy = 0, checksum = 0;
        Dispatcher turning = new(), pressing = new(), painting = new();
        var dock = new Dock(part => leadTime += clock.Now - part.Released);
        var inspector = new Inspector(part => random.Next(400) >= part.Size, dock, turning);
        for (int i = 0; i < 6; i++) turning.Stations.Add(new Lathe(clock, pressing, 6 + i));
        for (int i = 0; i < 4; i++) pressing.Stations.Add(new Press(clock, painting));
        for (int i = 0; i < 6; i++) painting.Stations.Add(new Painter(clock, inspector, random));
        foreach (Workstation station in new[] { turning, pressing, painting }.SelectMany(group => group.Stations))
        {
            station.Finished += (_, duration) => busy += duration;
            if (station is Painter) station.Finished += (part, _) => checksum = checksum * 31 + part.Id;
        }

        void Release(int id)
        {
            turning.Receive(new Part(id, clock.Now, random.Next(5, 60)));
            if (id < Parts * scale) clock.After(random.Next(24), () => Release(id + 1));
        }
        Release(1);
        clock.Run();
        Console.WriteLine($"events {clock.Scheduled} lead time {leadTime} busy {busy} checksum {checksum}");
    }
}
