using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// The short way, for a method whose arguments and result are objects and primitives that all travel in registers. Every
// such method can be called as if it took all the registers.
public sealed unsafe partial class Invoker
{
    private const int IntegerRegisters = 6, FloatRegisters = 4, FirstFloat = IntegerRegisters;

    private enum Passing : byte { Object, Integer, Float, Nothing, Other }

    // The shift is of the bits above the value.
    private readonly record struct Slot(Passing Passing, byte Register, byte Shift, bool IsSigned);

    private record struct Returned(long Integer, double Float);

    [InlineArray(IntegerRegisters + FloatRegisters)]
    private struct Registers
    {
        private long _first;
    }

    private readonly record struct Piece(byte Offset, byte Size);

    [InlineArray(3)]
    private struct Pieces
    {
        private Piece _first;
    }

    private record struct ReturnedPieces(long First, long Second, long Third);

    [DllImport(Intrinsics.Runtime)] private static extern int cilc_call_result_pieces(void* shape, ref Piece pieces);

    private Pieces _pieces;
    private Slot[] _slots = null!;
    private Slot _resultSlot;
    private MethodTable* _resultTable;

    // Whether the method is such a one. A constructor is, only for a class.
    public bool TryPlanRegisters(bool isConstructor)
    {
        if (_receiver == Receiver.Nullable || (isConstructor && !IsOrdinaryClass)) return false;

        var slots = new Slot[_parameters.Length];
        int integers = _receiver == Receiver.None ? 0 : 1, floats = 0;
        for (int i = 0; i < slots.Length; i++)
        {
            Slot slot = SlotOf(_parameters[i]);
            if (slot.Passing == Passing.Other) return false;
            int register = slot.Passing == Passing.Float ? FirstFloat + floats++ : integers++;
            slots[i] = slot with { Register = (byte)register };
        }
        _resultSlot = SlotOf(_result);
        _resultTable = &TypeTable.Of(_result)->Core;
        _slots = slots;
        return _resultSlot.Passing != Passing.Other && integers <= IntegerRegisters && floats <= FloatRegisters;
    }

    // Whether the method is like the getter of a class's DateTime or decimal.
    public bool TryPlanStructGetter()
    {
        _resultTable = &TypeTable.Of(_result)->Core;
        return HasObjectReceiver && !_result.IsNullableOfT && cilc_call_result_pieces(_shape, ref _pieces[0]) > 0;
    }

    public bool IsObjectSetter =>
        HasObjectReceiver && _slots is [{ Passing: Passing.Object }] && _resultSlot.Passing == Passing.Nothing;

    private bool HasObjectReceiver => _receiver is Receiver.Object or Receiver.Virtual;

    public object? SetObject(object? target, Span<object?> arguments)
    {
        ((delegate*<object?, object?, void>)CodeFor(target))(target, arguments[0]);
        return null;
    }

    // The references among the pieces are older than the box, so they need no barrier.
    public object? GetStruct(object? target, nint* arguments)
    {
        ReturnedPieces result = ((delegate*<object?, ReturnedPieces>)CodeFor(target))(target);
        object box = Objects.AllocateByType(_resultTable);
        Store(box, _pieces[0], result.First);
        Store(box, _pieces[1], result.Second);
        Store(box, _pieces[2], result.Third);
        return box;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Store(object box, Piece piece, long bits)
    {
        ref byte place = ref Unsafe.Add(ref box.GetRawData(), piece.Offset);
        if (piece.Size == sizeof(long)) Unsafe.WriteUnaligned(ref place, bits);
        else if (piece.Size == sizeof(int)) Unsafe.WriteUnaligned(ref place, (int)bits);
        else if (piece.Size == sizeof(short)) Unsafe.WriteUnaligned(ref place, (short)bits);
        else if (piece.Size == sizeof(byte)) place = (byte)bits;
    }

    public object? CallWithNothing(object? target, nint* arguments) => CallWithObjects(target, default);

    public object? ConstructWithNothing(object? target, nint* arguments) => ConstructWithObjects(target, default);

    public object? ConstructWithObjects(object? target, Span<object?> arguments)
    {
        object instance = Objects.AllocateByType(&TypeTable.Of(_owner)->Core);
        CallWithObjects(instance, arguments);
        return instance;
    }

    // A box has at least eight bytes, and the collector takes any word of the stack for a reference.
    [SkipLocalsInit]
    public object? CallWithObjects(object? target, Span<object?> arguments)
    {
        Unsafe.SkipInit(out Registers words);
        words[0] = Unsafe.As<object?, long>(ref target) + (_receiver == Receiver.Value ? sizeof(nint) : 0);
        for (int i = 0; i < arguments.Length; i++)
        {
            Slot slot = _slots[i];
            Unsafe.Add(ref words[0], slot.Register) = slot.Passing == Passing.Object
                ? Unsafe.As<object?, long>(ref arguments[i])
                : Extend(Unsafe.As<byte, long>(ref arguments[i]!.GetRawData()), slot.Shift, slot.IsSigned);
        }
        var code = (delegate*<long, long, long, long, long, long, double, double, double, double,
            Returned>)CodeFor(target);
        Returned result = code(words[0], words[1], words[2], words[3], words[4], words[5], Float(words[FirstFloat]),
            Float(words[FirstFloat + 1]), Float(words[FirstFloat + 2]), Float(words[FirstFloat + 3]));
        if (_resultSlot.Passing == Passing.Nothing) return null;

        long bits = _resultSlot.Passing == Passing.Float
            ? BitConverter.DoubleToInt64Bits(result.Float) : result.Integer;
        if (_resultSlot.Passing == Passing.Object) return Unsafe.As<long, object?>(ref bits);

        object box = Objects.AllocateByType(_resultTable);
        Unsafe.As<byte, long>(ref box.GetRawData()) = Extend(bits, _resultSlot.Shift, isSigned: false);
        return box;
    }

    private static double Float(long bits) => BitConverter.Int64BitsToDouble(bits);

    private static long Extend(long bits, int shift, bool isSigned) =>
        isSigned ? bits << shift >> shift : bits << shift >>> shift;

    private static Slot SlotOf(RuntimeType type)
    {
        TypeTable* table = TypeTable.Of(type);
        if (type == typeof(void)) return new(Passing.Nothing, 0, 0, false);
        if (!table->Core.IsPrimitive) return new(type.GetNativeTypeHandle().IsTypeDesc || table->Core.IsValueType ? Passing.Other : Passing.Object, 0, 0, false);

        bool isFloat = table->ElementType is CorElementType.ELEMENT_TYPE_R4 or CorElementType.ELEMENT_TYPE_R8;
        return new(isFloat ? Passing.Float : Passing.Integer, 0, (byte)(64 - 8 * table->Info->ValueSize),
            table->ElementType is CorElementType.ELEMENT_TYPE_I1 or CorElementType.ELEMENT_TYPE_I2);
    }
}

// Where CoreLib would emit a function for the second call of a method, this takes the short way if there is one.
[Patch(typeof(MethodInvokerCommon))]
public static unsafe class MethodInvokerCommonPatch
{
    public static void DetermineStrategy_ObjSpanArgs(ref MethodBase.InvokerStrategy strategy,
        ref InvokerEmitUtil.InvokeFunc_ObjSpanArgs function, MethodBase method, bool needsByRef, bool isCompatible)
    {
        if (Plan(method, isCompatible) is { } invoker)
        {
            function = method is ConstructorInfo ? invoker.ConstructWithObjects
                : invoker.IsObjectSetter ? invoker.SetObject : invoker.CallWithObjects;
        }
        strategy |= MethodBase.InvokerStrategy.StrategyDetermined_ObjSpanArgs;
    }

    public static void DetermineStrategy_Obj4Args(ref MethodBase.InvokerStrategy strategy,
        ref InvokerEmitUtil.InvokeFunc_Obj4Args function, MethodBase method, bool needsByRef, bool isCompatible) =>
        strategy |= MethodBase.InvokerStrategy.StrategyDetermined_Obj4Args;

    public static void DetermineStrategy_RefArgs(ref MethodBase.InvokerStrategy strategy,
        ref InvokerEmitUtil.InvokeFunc_RefArgs function, MethodBase method, bool isCompatible)
    {
        if (SignatureOf(method).Arguments.Length == 0)
        {
            if (Plan(method, isCompatible) is { } invoker)
                function = method is ConstructorInfo ? invoker.ConstructWithNothing : invoker.CallWithNothing;
            else if (Invoker.Of(SignatureOf(method)) is var getter && getter.TryPlanStructGetter())
                function = getter.GetStruct;
        }
        strategy |= MethodBase.InvokerStrategy.StrategyDetermined_RefArgs;
    }

    // A MethodInvoker, which is not "compatible", may run a constructor on an object that exists.
    private static Invoker? Plan(MethodBase method, bool isCompatible)
    {
        if (method is ConstructorInfo && !isCompatible) return null;

        var invoker = Invoker.Of(SignatureOf(method));
        return invoker.TryPlanRegisters(method is ConstructorInfo) ? invoker : null;
    }

    private static Signature SignatureOf(MethodBase method) =>
        (method as RuntimeMethodInfo)?.Signature ?? (method as RuntimeConstructorInfo)?.Signature ??
            ((System.Reflection.Emit.DynamicMethod)method).Signature;
}
