// UnsafeAccessor of every kind, on classes, structs and generics, and its failures.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

class Vault
{
    static int opened = 5;
    readonly string secret;
    Vault(string secret) => this.secret = secret;
    string Reveal(int times) => secret + times;
    string Reveal(long times) => "long " + times;
    static T Echo<T>(T value) => value;
    public static int Opened => opened;
    class Key { readonly int teeth = 7; int Teeth() => teeth; }
}

struct Counter
{
    int count;
    void Add(int amount) => count += amount;
}

static class ListAccess<T>
{
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_items")]
    public static extern ref T[] Items(List<T> list);
}

static class Program
{
    [UnsafeAccessor(UnsafeAccessorKind.Constructor)] static extern Vault NewVault(string secret);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern string Reveal(Vault vault, int times);
    [UnsafeAccessor(UnsafeAccessorKind.Method, Name = "Reveal")] static extern string RevealLong(Vault vault, long times);
    [UnsafeAccessor(UnsafeAccessorKind.StaticMethod)] static extern T Echo<T>(Vault vault, T value);
    [UnsafeAccessor(UnsafeAccessorKind.Field)] static extern ref string secret(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.StaticField)] static extern ref int opened(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern void Add(ref Counter counter, int amount);
    [UnsafeAccessor(UnsafeAccessorKind.Field)] static extern ref int count(ref Counter counter);
    [UnsafeAccessor(UnsafeAccessorKind.Constructor)] [return: UnsafeAccessorType("Vault+Key")] static extern object NewKey();
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern int Teeth([UnsafeAccessorType("Vault+Key")] object key);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern void Absent(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "secret")] static extern ref int WrongType(Vault vault);
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "count")] static extern ref int ByValue(Counter counter);

    static void Try(Action action)
    {
        try { action(); }
        catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); }
    }

    static void Main()
    {
        Vault vault = NewVault("gold");
        secret(vault) += "en";
        opened(null)++;
        Console.WriteLine($"{Reveal(vault, 2)} {RevealLong(vault, 3)} {Echo(null, 2.5)} {Vault.Opened}");
        var counter = new Counter();
        Add(ref counter, 4);
        Console.WriteLine($"{count(ref counter)} {ListAccess<int>.Items([8, 9])[1]} {Teeth(NewKey())}");
        Try(() => Teeth("text"));
        Try(() => Absent(vault));
        Try(() => WrongType(vault));
        Try(() => ByValue(counter));
        Try(() => secret(null));
    }
}
