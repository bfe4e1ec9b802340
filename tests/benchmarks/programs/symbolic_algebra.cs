// Pattern matching over records: differentiating and simplifying formulas, then evaluating them with a visitor.
using System;
using System.Collections.Generic;

interface IVisitor<out T>
{
    T Visit(Constant constant);
    T Visit(Variable variable);
    T Visit(Sum sum);
    T Visit(Product product);
    T Visit(Power power);
}

abstract record Formula
{
    public abstract T Accept<T>(IVisitor<T> visitor);
}

sealed record Constant(long Value) : Formula
{
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}

sealed record Variable(string Name) : Formula
{
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}

sealed record Sum(Formula Left, Formula Right) : Formula
{
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}

sealed record Product(Formula Left, Formula Right) : Formula
{
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}

sealed record Power(Formula Base, int Exponent) : Formula
{
    public override T Accept<T>(IVisitor<T> visitor) => visitor.Visit(this);
}

sealed class Evaluator(IReadOnlyDictionary<string, long> bindings) : IVisitor<long>
{
    public long Visit(Constant constant) => constant.Value;
    public long Visit(Variable variable) => bindings[variable.Name];
    public long Visit(Sum sum) => sum.Left.Accept(this) + sum.Right.Accept(this);
    public long Visit(Product product) => product.Left.Accept(this) * product.Right.Accept(this);

    public long Visit(Power power)
    {
        long factor = power.Base.Accept(this), result = 1;
        for (int i = 0; i < power.Exponent; i++) result *= factor;
        return result;
    }
}

static class Program
{
    const int Formulas = 17_000;
    static readonly string[] Names = ["x", "y", "z"];

    static Formula Generate(Random random, int depth) => (depth == 0 ? random.Next(3) : random.Next(1, 14)) switch
    {
        0 => new Constant(random.Next(5)),
        < 3 => new Variable(Names[random.Next(Names.Length)]),
        < 8 => new Sum(Generate(random, depth - 1), Generate(random, depth - 1)),
        < 12 => new Product(Generate(random, depth - 1), Generate(random, depth - 1)),
        _ => new Power(Generate(random, depth - 1), random.Next(2, 5)),
    };

    static Formula Derive(Formula formula, string by) => formula switch
    {
        Constant => new Constant(0),
        Variable(var name) => new Constant(name == by ? 1 : 0),
        Sum(var left, var right) => new Sum(Derive(left, by), Derive(right, by)),
        Product(var left, var right) => new Sum(new Product(Derive(left, by), right), new Product(left, Derive(right, by))),
        Power power => new Product(
            new Product(new Constant(power.Exponent), power with { Exponent = power.Exponent - 1 }), Derive(power.Base, by)),
        _ => throw new ArgumentException("unknown formula", nameof(formula)),
    };

    static Formula Simplify(Formula formula) => formula switch
    {
        Sum sum => (Simplify(sum.Left), Simplify(sum.Right)) switch
        {
            (Constant a, Constant b) => new Constant(a.Value + b.Value),
            (Constant { Value: 0 }, var right) => right,
            (var left, Constant { Value: 0 }) => left,
            var (left, right) when left == right => new Product(new Constant(2), left),
            var (left, right) => new Sum(left, right),
        },
        Product product => (Simplify(product.Left), Simplify(product.Right)) switch
        {
            (Constant a, Constant b) => new Constant(a.Value * b.Value),
            (Constant { Value: 0 }, _) or (_, Constant { Value: 0 }) => new Constant(0),
            (Constant { Value: 1 }, var right) => right,
            (Constant a, Product(Constant b, var rest)) => new Product(new Constant(a.Value * b.Value), rest),
            (var left, Constant right) => new Product(right, left),
            var (left, right) when left == right => new Power(left, 2),
            var (left, right) => new Product(left, right),
        },
        Power(var inner, 1) => Simplify(inner),
        Power power => power with { Base = Simplify(power.Base) },
        _ => formula,
    };

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var random = new Random(2);
        var evaluator = new Evaluator(new Dictionary<string, long> { ["x"] = 3, ["y"] = -2, ["z"] = 7 });
        long checksum = 0, vanished = 0;
        for (int i = 0; i < Formulas * scale; i++)
        {
            Formula formula = Generate(random, 7);
            foreach (string name in Names)
            {
                formula = Simplify(Derive(formula, name));
                checksum = checksum * 31 + formula.Accept(evaluator);
            }
            if (formula is Constant { Value: 0 }) vanished++;
        }
        Console.WriteLine($"vanished {vanished} checksum {checksum}");
    }
}
