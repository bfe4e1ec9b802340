// Compiles a new method again and again, as a server might for each request, and prints the resident size as it goes.
using System;
using System.Diagnostics;
using System.Linq.Expressions;
using System.Reflection.Emit;

int count = args.Length > 0 ? int.Parse(args[0]) : 200_000;
Run("Expression.Compile", FromExpression);
Run("DynamicMethod.Invoke", FromOpcodes);

void Run(string name, Func<int, int> compileAndCall)
{
    Console.Write($"{name}, MB:");
    var clock = Stopwatch.StartNew();
    for (int i = 1; i <= count; i++)
    {
        if (compileAndCall(i) != i + $"request {i}".Length) throw new InvalidOperationException($"Method {i} is wrong.");
        if (i % (count / 10) == 0) Console.Write($" {Environment.WorkingSet >> 20}");
    }
    Console.WriteLine($"; {clock.Elapsed.TotalMicroseconds / count:F0} us each");
}

static int FromExpression(int number)
{
    ParameterExpression input = Expression.Parameter(typeof(int));
    Expression length = Expression.Property(Expression.Constant($"request {number}"), nameof(string.Length));
    return Expression.Lambda<Func<int, int>>(Expression.Add(Expression.Multiply(input, Expression.Constant(number)), length), input)
        .Compile()(1);
}

static int FromOpcodes(int number)
{
    var method = new DynamicMethod($"Request{number}", typeof(int), [typeof(int)]);
    ILGenerator il = method.GetILGenerator();
    il.DeclareLocal(typeof(int));
    il.Emit(OpCodes.Ldc_I4, $"request {number}".Length + number - 1);
    il.Emit(OpCodes.Stloc_0);
    il.Emit(OpCodes.Ldloc_0);
    il.Emit(OpCodes.Ldarg_0);
    il.Emit(OpCodes.Add);
    il.Emit(OpCodes.Ret);
    return (int)method.Invoke(null, [1]);
}
