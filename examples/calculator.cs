// Evaluates each line of standard input: + - * / ^, parentheses, functions, and assignments such as r = 2.5.
using System;
using System.Collections.Generic;
using System.Globalization;

var calculator = new Calculator();
while (Console.ReadLine() is { } line)
{
    if (string.IsNullOrWhiteSpace(line))
        continue;
    try
    {
        Console.WriteLine(FormattableString.Invariant($"{line}  =>  {calculator.Evaluate(line):G12}"));
    }
    catch (FormatException error)
    {
        Console.WriteLine($"{line}  =>  {error.Message}");
    }
}

// A recursive-descent parser that computes as it reads.
sealed class Calculator
{
    static readonly Dictionary<string, Func<double, double>> Functions = new()
    {
        ["abs"] = Math.Abs,
        ["cos"] = Math.Cos,
        ["exp"] = Math.Exp,
        ["ln"] = Math.Log,
        ["sin"] = Math.Sin,
        ["sqrt"] = Math.Sqrt,
    };

    readonly Dictionary<string, double> variables = new() { ["e"] = Math.E, ["pi"] = Math.PI };
    string text = "";
    int position;

    public double Evaluate(string line)
    {
        (text, position) = (line, 0);
        string target = ReadWhile(char.IsLetter);
        bool assigns = target != "" && Accept('=');
        if (!assigns)
            position = 0;
        double value = Sum();
        if (Peek() != '\0')
            throw Expected("an operator");
        return assigns ? variables[target] = value : value;
    }

    double Sum()
    {
        double value = Product();
        while (Peek() is '+' or '-')
            value = text[position++] == '+' ? value + Product() : value - Product();
        return value;
    }

    double Product()
    {
        double value = Power();
        while (Peek() is '*' or '/')
            value = text[position++] == '*' ? value * Power() : value / Power();
        return value;
    }

    double Power()
    {
        if (Accept('-'))
            return -Power();
        double value = Operand();
        return Accept('^') ? Math.Pow(value, Power()) : value;
    }

    double Operand()
    {
        if (Accept('('))
        {
            double inner = Sum();
            return Accept(')') ? inner : throw Expected("')'");
        }
        string name = ReadWhile(char.IsLetter);
        if (name == "")
            return Number();
        if (Functions.TryGetValue(name, out var function))
            return function(Operand());
        return variables.TryGetValue(name, out double value) ? value : throw new FormatException($"{name} has no value");
    }

    double Number()
    {
        string digits = ReadWhile(c => char.IsAsciiDigit(c) || c == '.');
        return double.TryParse(digits, CultureInfo.InvariantCulture, out double value) ? value : throw Expected("a number");
    }

    // The next character that is not a space, or '\0' at the end.
    char Peek()
    {
        while (position < text.Length && char.IsWhiteSpace(text[position]))
            position++;
        return position < text.Length ? text[position] : '\0';
    }

    bool Accept(char expected)
    {
        if (Peek() != expected)
            return false;
        position++;
        return true;
    }

    string ReadWhile(Func<char, bool> belongs)
    {
        Peek();
        int start = position;
        while (position < text.Length && belongs(text[position]))
            position++;
        return text[start..position];
    }

    FormatException Expected(string what) => new($"expected {what} at column {position + 1}");
}
