// Switch dispatch: a stack machine with tagged values and call frames, running recursive and looping routines.
using System;
using System.Collections.Generic;
using System.Linq;

enum Op { Push, Real, Load, Store, Add, Subtract, Multiply, Divide, Remainder, Less, Jump, Unless, Call, Return }

readonly record struct Instruction(Op Op, int Operand);

readonly record struct Value(bool IsReal, long Bits)
{
    public double Number => IsReal ? BitConverter.Int64BitsToDouble(Bits) : Bits;
    public static Value Of(long integer) => new(false, integer);
    public static Value Of(double real) => new(true, BitConverter.DoubleToInt64Bits(real));
}

sealed class Machine
{
    const int Locals = 3;
    readonly Dictionary<string, int> labels = [];
    readonly Instruction[] code;
    readonly Value[] stack = new Value[1024];
    readonly Stack<(int Next, int Frame)> callers = [];
    int top;

    public Machine(string source)
    {
        var words = new List<string[]>();
        foreach (string word in source.Split([' ', '\n'], StringSplitOptions.RemoveEmptyEntries))
        {
            if (word.EndsWith(':')) labels[word[..^1]] = words.Count;
            else words.Add(word.Split('.'));
        }
        int Operand(string text) => int.TryParse(text, out int number) ? number : labels[text];
        code = [.. words.Select(word => new Instruction(Enum.Parse<Op>(word[0], true), word.Length > 1 ? Operand(word[1]) : 0))];
    }

    void Push(Value value) => stack[top++] = value;
    Value Pop() => stack[--top];

    public Value Run(string routine, long argument)
    {
        int next = labels[routine], frame = 0;
        stack[0] = Value.Of(argument);
        top = Locals;
        while (true)
        {
            var (op, operand) = code[next++];
            Value left, right;
            switch (op)
            {
                case Op.Push: Push(Value.Of(operand)); break;
                case Op.Real: Push(Value.Of(Pop().Number)); break;
                case Op.Load: Push(stack[frame + operand]); break;
                case Op.Store: stack[frame + operand] = Pop(); break;
                case Op.Add:
                    (right, left) = (Pop(), Pop());
                    Push(left.IsReal || right.IsReal ? Value.Of(left.Number + right.Number) : Value.Of(left.Bits + right.Bits));
                    break;
                case Op.Subtract:
                    (right, left) = (Pop(), Pop());
                    Push(left.IsReal || right.IsReal ? Value.Of(left.Number - right.Number) : Value.Of(left.Bits - right.Bits));
                    break;
                case Op.Multiply:
                    (right, left) = (Pop(), Pop());
                    Push(left.IsReal || right.IsReal ? Value.Of(left.Number * right.Number) : Value.Of(left.Bits * right.Bits));
                    break;
                case Op.Divide:
                    (right, left) = (Pop(), Pop());
                    Push(left.IsReal || right.IsReal ? Value.Of(left.Number / right.Number) : Value.Of(left.Bits / right.Bits));
                    break;
                case Op.Remainder:
                    (right, left) = (Pop(), Pop());
                    Push(Value.Of(left.Bits % right.Bits));
                    break;
                case Op.Less: Push(Value.Of(Pop().Number > Pop().Number ? 1 : 0)); break;
                case Op.Jump: next = operand; break;
                case Op.Unless: if (Pop().Bits == 0) next = operand; break;
                case Op.Call:
                    callers.Push((next, frame));
                    (next, frame) = (operand, top - 1);
                    top = frame + Locals;
                    break;
                case Op.Return:
                    Value result = Pop();
                    if (callers.Count == 0) return result;
                    top = frame;
                    (next, frame) = callers.Pop();
                    Push(result);
                    break;
                default: throw new InvalidOperationException($"unknown instruction {op}");
            }
        }
    }
}

static class Program
{
    const int Rounds = 680;
    const string Source = """
        fibonacci: load.0 push.2 less unless.recurse load.0 return
        recurse: load.0 push.1 subtract call.fibonacci load.0 push.2 subtract call.fibonacci add return
        collatz: push.0 store.1
        step: push.1 load.0 less unless.done load.1 push.1 add store.1 load.0 push.2 remainder unless.even
              load.0 push.3 multiply push.1 add store.0 jump.step
        even: load.0 push.2 divide store.0 jump.step
        harmonic: push.0 store.1
        term: load.0 unless.done load.1 push.1 real load.0 divide add store.1 load.0 push.1 subtract store.0 jump.term
        done: load.1 return
        """;

    static void Main(string[] args)
    {
        int scale = args.Length > 0 ? int.Parse(args[0]) : 1;
        var machine = new Machine(Source);
        long integers = 0;
        double reals = 0;
        for (int round = 0; round < Rounds * scale; round++)
        {
            integers += machine.Run("fibonacci", 16 + round % 5).Bits;
            for (int i = 0; i < 100; i++) integers += machine.Run("collatz", round % 1000 * 100 + i + 1).Bits;
            reals += machine.Run("harmonic", 8000 + round % 100).Number;
        }
        Console.WriteLine($"integers {integers} reals {(long)(reals * 1e6)}");
    }
}
