using System;
using System.Diagnostics;
using System.IO;
using System.Runtime;
using System.Runtime.CompilerServices;

namespace Cilc;

// The exceptions that compiled code raises by itself.
[StackTraceHidden]
public static unsafe class Throw
{
    // FailureKind, in metadata/support/failure.h.
    private enum FailureKind
    {
        BadImage = 1,
        FileNotFound,
        TypeLoad,
        MissingMethod,
        MissingField,
        InvalidProgram,
        EntryPointNotFound,
        AmbiguousImplementation,
        InvalidOperation,
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void NullReference() => throw new NullReferenceException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void IndexOutOfRange() => throw new IndexOutOfRangeException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void ArgumentOutOfRange() => throw new ArgumentOutOfRangeException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Overflow() => throw new OverflowException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void DivideByZero() => throw new DivideByZeroException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void ArrayTypeMismatch() => throw new ArrayTypeMismatchException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void ArrayTooLarge() => throw new OutOfMemoryException("Array dimensions exceeded supported range.");

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void NullDelegateTarget() => throw new ArgumentException(SR.Arg_DlgtNullInst);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void TypedReferenceCast() => throw new InvalidCastException();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void ShortInitializer() => throw new ArgumentException(SR.Argument_BadFieldForInitializeArray);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void NotCompiled() => throw new PlatformNotSupportedException(
        "A virtual method was called on an object whose type only reflection creates, so cilc did not compile it.");

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void InvalidCast(object value, MethodTable* target) =>
        throw Casts.Invalid(TypeTable.OfObject(value), (TypeTable*)target);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Failure(int kind, string message) => throw (FailureKind)kind switch
    {
        FailureKind.BadImage => new BadImageFormatException(message),
        FailureKind.FileNotFound => new FileNotFoundException(message + "\n", Quoted(message)),
        FailureKind.TypeLoad => new TypeLoadException(message) { _className = Quoted(message) },
        FailureKind.MissingMethod => new MissingMethodException(message),
        FailureKind.MissingField => new MissingFieldException(message),
        FailureKind.InvalidProgram => new InvalidProgramException(message),
        FailureKind.EntryPointNotFound => new EntryPointNotFoundException(message),
        FailureKind.AmbiguousImplementation => new AmbiguousImplementationException(message),
        FailureKind.InvalidOperation => new InvalidOperationException(message),
        _ => (Exception)new PlatformNotSupportedException(message),
    };

    // The loader's messages quote the name of what could not be loaded before anything else.
    private static string? Quoted(string message)
    {
        for (int start = 0, i = 0; i < message.Length; i++)
        {
            if (message[i] != '\'') continue;
            if (start > 0) return message[start..i];
            start = i + 1;
        }
        return null;
    }
}
