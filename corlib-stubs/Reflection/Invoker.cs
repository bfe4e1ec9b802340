using System;
using System.Diagnostics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// Calls one method with arguments that CoreLib has checked: each is the address of a value, or for a byref that byref.
[StackTraceHidden]
public sealed unsafe partial class Invoker
{
    private enum Receiver { None, Object, Virtual, Value, Nullable }

    // What a virtual call last ran, and on which class.
    private sealed class Override(TypeTable* table, void* code)
    {
        public readonly TypeTable* Table = table;
        public readonly void* Code = code;
    }

    private readonly MethodEntity* _method;
    private readonly RuntimeType _owner, _result;
    private readonly RuntimeType[] _parameters;
    private readonly bool[] _isByRef;
    private readonly Receiver _receiver;
    private readonly int _resultSize;
    private readonly void* _shape;
    private void* _code;
    private Override? _override;

    [DllImport(Intrinsics.Runtime)] private static extern void* cilc_reflect_call_shape(MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_call(void* shape, void* code, void** arguments, void* result);

    private Invoker(Signature signature)
    {
        _method = MethodEntity.Of(signature._pMethod);
        _shape = Failures.Check(cilc_reflect_call_shape(_method));
        _owner = signature._declaringType;
        _result = signature.ReturnType;
        _resultSize = (int)TypeTable.Of(_result)->Info->ValueSize;
        _parameters = signature.Arguments;
        _isByRef = Array.ConvertAll(_parameters, static type => type.IsByRef);
        _receiver = _method->IsStatic ? Receiver.None
            : _owner.IsNullableOfT ? Receiver.Nullable
            : _owner.IsActualValueType ? Receiver.Value
            : _method->IsVirtual && (_owner.IsActualInterface || (_method->Attributes & MethodAttributes.Final) == 0)
                ? Receiver.Virtual : Receiver.Object;
    }

    // A Signature has that field for collectible assemblies.
    public static Invoker Of(Signature signature) =>
        Unsafe.As<Invoker>(signature._keepAlive ??= new Invoker(signature));

    private bool IsOrdinaryClass =>
        _receiver == Receiver.Object && !_owner.IsArray && _owner != typeof(string) && !_owner.IsDelegate();

    [SkipLocalsInit]
    public object? Call(object? target, void** arguments)
    {
        if (_receiver == Receiver.Nullable) target = RuntimeMethodHandle.ReboxToNullable(target, _owner);
        void* self = _receiver >= Receiver.Value
            ? Unsafe.AsPointer(ref target!.GetRawData()) : *(void**)Unsafe.AsPointer(ref target);

        void** vector = stackalloc void*[_isByRef.Length + 1];
        vector[0] = &self;
        for (int i = 0; i < _isByRef.Length; i++) vector[i + 1] = _isByRef[i] ? arguments + i : arguments[i];
        byte* result = stackalloc byte[_resultSize];
        cilc_call(_shape, CodeFor(target), _receiver == Receiver.None ? vector + 1 : vector, result);
        GC.KeepAlive(target);
        return Result(ref *result);
    }

    public object? Construct(void** arguments)
    {
        if (_owner.IsArray) return ConstructArray(arguments);
        if (_owner == typeof(string)) return ConstructString(arguments);
        if (_owner.IsDelegate()) return DelegateBinder.Construct(_owner, Unsafe.AsRef<object>(arguments[0]), *(void**)arguments[1]);

        if (_receiver == Receiver.Nullable) return Values.Box(_parameters[0], ref *(byte*)arguments[0]);
        object instance = Objects.AllocateByType(&TypeTable.Of(_owner)->Core);
        Call(instance, arguments);
        return instance;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void* CodeFor(object? target) => _code != null ? _code
        : _override is { } last && last.Table == TypeTable.OfObject(target!) ? last.Code : FindCode(target);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void* FindCode(object? target)
    {
        if (_receiver != Receiver.Virtual) return _code = Methods.Code(_method);

        // What an object claims need not hold for others of its class.
        void* code = Methods.VirtualCode(_method, _owner, target!);
        if (target is not IDynamicInterfaceCastable) _override = new(TypeTable.OfObject(target!), code);
        return code;
    }

    private object? Result(ref byte result)
    {
        if (_result == typeof(void)) return null;
        TypeTable* table = TypeTable.Of(_result);
        if (table->ElementType != CorElementType.ELEMENT_TYPE_BYREF) return Values.Box(_result, ref result);

        byte* referent = *(byte**)Unsafe.AsPointer(ref result);
        if (referent == null) throw new NullReferenceException(SR.NullReference_InvokeNullRefReturned);
        return Values.Box(table->Element->Type, ref *referent);
    }

    private Array ConstructArray(void** arguments)
    {
        int* sizes = stackalloc int[_parameters.Length];
        for (int i = 0; i < _parameters.Length; i++) sizes[i] = *(int*)arguments[i];
        return Arrays.New(&TypeTable.Of(_owner)->Core, _parameters.Length, sizes);
    }

    // Each constructor of String has a static twin that makes the object.
    private object? ConstructString(void** arguments)
    {
        var twin = (RuntimeMethodInfo)_owner.GetMethod("Ctor", BindingFlags.Static | BindingFlags.NonPublic,
            _parameters)!;
        return Of(twin.Signature).Call(null, arguments);
    }
}
