// Async and a little parallelism: requests pass through middleware, fan out to services and share a throttled ledger.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

sealed record Order(int Customer, int[] Products);

delegate Task<long> Handler(Order order, CancellationToken cancellation);

sealed class Catalogue
{
    readonly ConcurrentDictionary<int, Task<int>> prices = new();

    public Task<int> PriceAsync(int product) => prices.GetOrAdd(product, LoadAsync);

    static async Task<int> LoadAsync(int product)
    {
        await Task.Yield();
        return 100 + product * 37 % 900;
    }

    public async ValueTask<bool> InStockAsync(int product)
    {
        if (product % 16 == 0) await Task.Yield();
        return product % 11 != 0;
    }
}

sealed class Ledger(int customers)
{
    readonly SemaphoreSlim gate = new(1);
    public long[] Balances { get; } = new long[customers];

    public async Task ChargeAsync(int customer, long amount, CancellationToken cancellation)
    {
        await gate.WaitAsync(cancellation);
        try
        {
            Balances[customer] += amount;
        }
        finally
        {
            gate.Release();
        }
    }
}

static class Program
{
    const int Batches = 1200, BatchSize = 400, Customers = 1000, Products = 5000;
    static readonly AsyncLocal<int> Discount = new();

    static async Task Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var catalogue = new Catalogue();
        var ledger = new Ledger(Customers);
        long revenue = 0;

        async Task<int> QuoteAsync(int product) =>
            await catalogue.InStockAsync(product) ? await catalogue.PriceAsync(product) * (100 - Discount.Value) / 100 : 0;

        List<Func<Handler, Handler>> middleware =
        [
            next => async (order, cancellation) =>
            {
                Discount.Value = order.Customer % 4 * 5;
                return await next(order, cancellation);
            },
            next => async (order, cancellation) =>
            {
                long total = await next(order, cancellation);
                await ledger.ChargeAsync(order.Customer, total, cancellation);
                return total;
            },
            next => (order, cancellation) => order.Products.Length == 0 ? Task.FromResult(0L) : next(order, cancellation),
        ];
        Handler quote = async (order, _) => (await Task.WhenAll(order.Products.Select(QuoteAsync))).Sum();
        Handler handle = middleware.Aggregate(quote, (next, wrap) => wrap(next));

        var random = new Random(11);
        var options = new ParallelOptions { MaxDegreeOfParallelism = 4 };
        for (int batch = 0; batch < Batches * scale; batch++)
        {
            var orders = new Order[BatchSize];
            for (int i = 0; i < orders.Length; i++)
                orders[i] = new Order(random.Next(Customers), [.. Enumerable.Range(0, random.Next(7)).Select(_ => random.Next(Products))]);
            await Parallel.ForEachAsync(orders, options, async (order, cancellation) =>
                Interlocked.Add(ref revenue, await handle(order, cancellation)));
        }
        Console.WriteLine($"revenue {revenue} checksum {ledger.Balances.Aggregate((hash, balance) => hash * 31 + balance)}");
    }
}
