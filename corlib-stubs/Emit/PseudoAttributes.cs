using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// The attributes that metadata holds as flags and rows of other tables (ECMA-335 II.21.2.1).
public static unsafe class PseudoAttributes
{
    private const int Serializable = 0x2000, NotSerialized = 0x80, NoParameter = -1;

    // False for an ordinary attribute.
    public static bool TryApply(QCallModule module, int parent, int constructor, ReadOnlySpan<byte> arguments)
    {
        var emitted = EmittedModule.Of(module);
        string name = CText.Decode(Rows.Name(emitted.Assembly, Rows.Parent(emitted.Assembly, constructor)))!;
        if (name is not (nameof(SerializableAttribute) or nameof(NonSerializedAttribute) or nameof(InAttribute) or nameof(OutAttribute)
            or nameof(OptionalAttribute) or nameof(SpecialNameAttribute) or nameof(FieldOffsetAttribute) or nameof(MethodImplAttribute)
            or nameof(PreserveSigAttribute) or nameof(StructLayoutAttribute) or nameof(DllImportAttribute)
            or nameof(MarshalAsAttribute)))
        {
            return false;
        }
        RuntimeModule scope = Unsafe.AsRef<RuntimeModuleBuilder>(module._ptr).InternalModule;
        if (Rows.Table(constructor) == MetadataTokenType.MethodDef ||
            scope.ResolveMethod(constructor) is not RuntimeConstructorInfo known ||
                known.Module != typeof(object).Module)
        {
            return false;
        }
        fixed (byte* blob = arguments) return Apply(module, parent, Create(scope, known, (nint)blob, (nint)blob + arguments.Length));
    }

    private static object Create(RuntimeModule scope, RuntimeConstructorInfo constructor, nint blob, nint end)
    {
        var type = (RuntimeType)constructor.DeclaringType!;
        if (blob == end) return Activator.CreateInstance(type)!;

        object attribute = CustomAttribute.CreateCustomAttributeInstance(scope, type, constructor, ref blob, end,
            out int count);
        if (attribute is MarshalAsAttribute marshalAs) marshalAs.SizeParamIndex = NoParameter;
        for (; count > 0; count--)
        {
            CustomAttribute.GetPropertyOrFieldData(scope, ref blob, end, out string name, out _, out _,
                out object? value);
            type.GetField(name)?.SetValue(attribute, value);
        }
        return attribute;
    }

    private static bool Apply(QCallModule module, int parent, object attribute)
    {
        var emitted = EmittedModule.Of(module);
        switch (attribute)
        {
            case FieldOffsetAttribute offset:
                RuntimeTypeBuilder.SetFieldLayoutOffset(module, parent, offset.Value);
                break;
            case MethodImplAttribute method:
                RuntimeTypeBuilder.SetMethodImpl(module, parent,
                    (MethodImplAttributes)((int)method.Value | (int)method.MethodCodeType));
                break;
            case PreserveSigAttribute:
                RuntimeTypeBuilder.SetMethodImpl(module, parent, MethodImplAttributes.PreserveSig);
                break;
            case StructLayoutAttribute layout:
                const TypeAttributes Replaced = TypeAttributes.LayoutMask | TypeAttributes.StringFormatMask;
                emitted.SetFlags(parent,
                    (int)((TypeAttributes)Rows.Flags(emitted.Assembly, parent) & ~Replaced | FlagsOf(layout)));
                if (layout.Pack != 0 || layout.Size != 0) RuntimeTypeBuilder.SetClassLayout(module, parent, (PackingSize)layout.Pack, layout.Size);
                break;
            case DllImportAttribute import:
                RuntimeTypeBuilder.SetPInvokeData(module, import.Value, import.EntryPoint ??
                    CText.Decode(Rows.Name(emitted.Assembly, parent))!, parent, FlagsOf(import));
                RuntimeTypeBuilder.SetMethodImpl(module, parent, MethodImplAttributes.PreserveSig);
                break;
            case MarshalAsAttribute marshalAs:
                emitted.Add(Table.FieldMarshal, parent, emitted.Blob(NativeTypes.Encode(marshalAs)));
                emitted.AddFlags(parent, Rows.Table(parent) == MetadataTokenType.FieldDef
                    ? (int)FieldAttributes.HasFieldMarshal : (int)ParameterAttributes.HasFieldMarshal);
                break;
            default:
                emitted.AddFlags(parent, FlagOf(attribute, Rows.Table(parent)));
                break;
        }
        return true;
    }

    private static int FlagOf(object attribute, MetadataTokenType table) => attribute switch
    {
        SerializableAttribute => Serializable,
        NonSerializedAttribute => NotSerialized,
        InAttribute => (int)ParameterAttributes.In,
        OutAttribute => (int)ParameterAttributes.Out,
        OptionalAttribute => (int)ParameterAttributes.Optional,
        _ when table == MetadataTokenType.TypeDef => (int)TypeAttributes.SpecialName,
        _ when table == MetadataTokenType.MethodDef => (int)MethodAttributes.SpecialName,
        _ => (int)FieldAttributes.SpecialName, // As for a property or an event.
    };

    private static TypeAttributes FlagsOf(StructLayoutAttribute layout) =>
        (layout.Value == LayoutKind.Sequential ? TypeAttributes.SequentialLayout : layout.Value == LayoutKind.Explicit
            ? TypeAttributes.ExplicitLayout : 0) |
        (layout.CharSet == CharSet.Unicode ? TypeAttributes.UnicodeClass : layout.CharSet == CharSet.Auto
            ? TypeAttributes.AutoClass : 0);

    // ECMA-335 II.23.1.8
    private static int FlagsOf(DllImportAttribute import) =>
        (import.ExactSpelling ? (int)PInvokeAttributes.NoMangle : 0) | (import.SetLastError
            ? (int)PInvokeAttributes.SupportsLastError : 0) |
        Math.Max((int)import.CharSet - 1, 0) << 1 | Math.Max((int)import.CallingConvention, 1) << 8;
}
