using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

// Reads the arguments of custom attributes (ECMA-335 II.23.3).
[Patch(typeof(CustomAttribute))]
public static unsafe class CustomAttributePatch
{
    private const ushort Prolog = 1;
    private const int NullArray = -1;

    public static object CreateCustomAttributeInstance(
        RuntimeModule module, RuntimeType type, IRuntimeMethodInfo handle, ref nint start, nint end, out int namedCount)
    {
        var constructor = (RuntimeConstructorInfo)RuntimeType.GetMethodBase(type, handle)!;
        var blob = new BlobCursor(start, end);
        if (blob.Read<ushort>() != Prolog) throw new CustomAttributeFormatException();

        RuntimeType[] parameters = constructor.ArgumentTypes;
        var arguments = new object?[parameters.Length];
        for (int i = 0; i < arguments.Length; i++) arguments[i] = ReadValue(ref blob, parameters[i], module);
        namedCount = blob.Left == 0 ? 0 : blob.Read<ushort>();
        start = blob.Next;
        return constructor.Invoke(BindingFlags.DoNotWrapExceptions, null, arguments, null);
    }

    public static void GetPropertyOrFieldData(RuntimeModule module, ref nint start, nint end, out string name,
        out bool isProperty, out RuntimeType type, out object? value)
    {
        var blob = new BlobCursor(start, end);
        var kind = (CustomAttributeEncoding)blob.Read<byte>();
        isProperty = kind == CustomAttributeEncoding.Property;
        if (!isProperty && kind != CustomAttributeEncoding.Field) throw new CustomAttributeFormatException();

        type = ReadType(ref blob, module);
        name = blob.ReadString() ?? throw new CustomAttributeFormatException();
        value = ReadValue(ref blob, type, module);
        start = blob.Next;
    }

    public static bool ParseAttributeUsageAttribute(
        ConstArray data, out AttributeTargets targets, out bool allowMultiple, out bool inherited)
    {
        var blob = new BlobCursor(data.Signature, data.Signature + data.Length);
        bool isValid = blob.Read<ushort>() == Prolog;
        targets = blob.Read<AttributeTargets>();
        allowMultiple = false;
        inherited = true;
        for (int count = blob.Read<ushort>(); count > 0; count--)
        {
            blob.Take(2); // It is a property, and a bool.
            ref bool flag = ref blob.ReadCounted().Span.SequenceEqual("Inherited"u8)
                ? ref inherited : ref allowMultiple;
            flag = blob.Read<byte>() != 0;
        }
        return isValid;
    }

    private static RuntimeType ReadType(ref BlobCursor blob, RuntimeModule module) =>
        (RuntimeType)((CustomAttributeEncoding)blob.Read<byte>() switch
        {
            CustomAttributeEncoding.Enum =>
                ReadTypeName(ref blob, module) ?? throw new CustomAttributeFormatException(),
            CustomAttributeEncoding.Array => ReadType(ref blob, module).MakeArrayType(),
            var simple => CustomAttributeTypedArgument.CustomAttributeEncodingToType(simple),
        });

    private static RuntimeType? ReadTypeName(ref BlobCursor blob, RuntimeModule module) =>
        blob.ReadString() is { } name ? TypeNameResolver.GetTypeReferencedByCustomAttribute(name, module) : null;

    private static object? ReadValue(ref BlobCursor blob, RuntimeType type, RuntimeModule module)
    {
        TypeTable* table = TypeTable.Of(type);
        if (table->Core.IsPrimitive) return Values.Box(type, ref *blob.Take((int)table->Info->ValueSize));
        if (type == typeof(string)) return blob.ReadString();
        if (type == typeof(Type)) return ReadTypeName(ref blob, module);
        if (type == typeof(object)) return ReadValue(ref blob, ReadType(ref blob, module), module);
        return type.IsSZArray ? ReadArray(ref blob, type, module) : throw new CustomAttributeFormatException();
    }

    private static Array? ReadArray(ref BlobCursor blob, RuntimeType type, RuntimeModule module)
    {
        int length = blob.Read<int>();
        if (length == NullArray) return null;
        if ((uint)length > blob.Left) throw new CustomAttributeFormatException();

        Array array = Array.CreateInstanceFromArrayType(type, length);
        for (int i = 0; i < length; i++) array.SetValue(ReadValue(ref blob, TypeTable.Of(type)->Element->Type, module), i);
        return array;
    }
}
