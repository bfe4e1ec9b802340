using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cilc;

// Values of a type that is known only at run time, as reflection hands them in and out.
public static unsafe class Values
{
    public static object? Box(RuntimeType type, ref byte location)
    {
        TypeTable* table = TypeTable.Of(type);
        return table->ElementType switch
        {
            CorElementType.ELEMENT_TYPE_PTR => Pointer.Box((void*)Unsafe.As<byte, nint>(ref location), type),
            CorElementType.ELEMENT_TYPE_FNPTR => Unsafe.As<byte, nint>(ref location),
            _ when table->Core.IsValueType => RuntimeHelpers.Box(&table->Core, ref location),
            _ => Unsafe.As<byte, object>(ref location),
        };
    }

    // The value has passed RuntimeType.CheckValue, so a Nullable is boxed whole and a pointer is an IntPtr.
    public static void Store(RuntimeType type, ref byte location, object? value)
    {
        TypeTable* table = TypeTable.Of(type);
        nuint size = table->Info->ValueSize;
        if (!table->Core.IsValueType && !type.GetNativeTypeHandle().IsTypeDesc)
        {
            Unsafe.As<byte, object?>(ref location) = value;
        }
        else if (table->Core.IsNullable && (value is null || TypeTable.OfObject(value) != table))
        {
            CastHelpers.Unbox_Nullable(ref location, &table->Core, value);
        }
        else if (value is null)
        {
            if (table->Core.ContainsGCPointers) SpanHelpers.ClearWithReferences(ref Unsafe.As<byte, nint>(ref location), size / 8);
            else SpanHelpers.ClearWithoutReferences(ref location, size);
        }
        else if (table->Core.ContainsGCPointers)
        {
            Buffer.BulkMoveWithWriteBarrier(ref location, ref value.GetRawData(), size);
        }
        else
        {
            SpanHelpers.Memmove(ref location, ref value.GetRawData(), size);
        }
    }
}
