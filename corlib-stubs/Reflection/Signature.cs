using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(Signature))]
public static unsafe class SignaturePatch
{
    // The first byte of a blob (ECMA-335 II.23.2.1).
    private const int KindMask = 0xF, VarArgKind = 0x5, FieldKind = 0x6;
    private const CallingConventions ThisBits = CallingConventions.HasThis | CallingConventions.ExplicitThis;

    [DllImport(Intrinsics.Runtime)] private static extern Blob cilc_reflect_member_blob(TypeEntity* owner, int token);

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeEntityList cilc_reflect_parameter_types(MethodEntity* method);

    [DllImport(Intrinsics.Runtime)] private static extern TypeEntity* cilc_reflect_result_type(MethodEntity* method);
    [DllImport(Intrinsics.Runtime)] private static extern TypeEntity* cilc_reflect_field_type(FieldEntity* field);
    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_parameter_count(Blob blob);
    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_convention_at(Blob blob, int offset);

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeEntity* cilc_reflect_type_at(TypeTable* owner, Blob blob, int offset);

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_parameter_offset(TypeTable* owner, Blob blob, int position);

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_component_offset(TypeTable* owner, Blob blob, int offset, int position);

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeEntity* cilc_reflect_modifier_at(TypeTable* owner, Blob blob, int offset, bool required,
        int index);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_signatures_are_equal(TypeTable* leftOwner, Blob left, TypeTable* rightOwner,
        Blob right);

    // Of a method, a field, or else the blob of a property or literal.
    public static void Init(Signature self, void* data, int size, RuntimeFieldHandleInternal fieldHandle,
        RuntimeMethodHandleInternal methodHandle)
    {
        MethodEntity* method = MethodEntity.Of(methodHandle);
        FieldEntity* field = FieldEntity.Of(fieldHandle);
        Blob blob = method != null ? cilc_reflect_member_blob(method->Owner, method->Token)
            : field != null ? cilc_reflect_member_blob(field->Owner, field->Token) : new((byte*)data, size);
        self._sig = blob.Data;
        self._csig = blob.Size;
        self._pMethod = methodHandle;
        if (self._returnTypeORfieldType is not null) return; // A DynamicMethod gives its types.

        int header = blob.Size > 0 ? *blob.Data : (int)CallingConventions.HasThis; // An array's methods have no blob.
        self._managedCallingConventionAndArgIteratorFlags = (header & (int)ThisBits) |
            (int)((header & KindMask) == VarArgKind ? CallingConventions.VarArgs : CallingConventions.Standard);
        if (method != null)
        {
            self._returnTypeORfieldType = TypeEntity.Load(cilc_reflect_result_type(method));
            self._arguments = cilc_reflect_parameter_types(method).Load<RuntimeType>();
            return;
        }
        self._returnTypeORfieldType = field != null ? TypeEntity.Load(cilc_reflect_field_type(field)) : TypeAt(self, 0);
        if (header == FieldKind) return;

        self._arguments = new RuntimeType[cilc_reflect_parameter_count(blob)];
        for (int i = 0; i < self._arguments.Length; i++) self._arguments[i] = TypeAt(self, i + 1);
    }

    public static bool AreEqual(Signature left, Signature right) =>
        cilc_reflect_signatures_are_equal(Owner(left), BlobOf(left), Owner(right), BlobOf(right));

    public static int GetParameterOffset(Signature self, int position) =>
        self._csig == 0 ? 0 : Checked(cilc_reflect_parameter_offset(Owner(self), BlobOf(self), position));

    public static int GetTypeParameterOffset(Signature self, int offset, int position) =>
        offset < 0 ? offset : Checked(cilc_reflect_component_offset(Owner(self), BlobOf(self), offset, position));

    public static int GetCallingConventionFromFunctionPointerAtOffsetInternal(void* data, int size, int offset) =>
        cilc_reflect_convention_at(new((byte*)data, size), offset);

    // .NET lists them backwards.
    public static Type[] GetCustomModifiersAtOffset(Signature self, int offset, bool required)
    {
        int count = 0;
        while (offset >= 0 && cilc_reflect_modifier_at(Owner(self), BlobOf(self), offset, required, count) != null) count++;
        var modifiers = new Type[count];
        for (int i = 0; i < count; i++)
        {
            modifiers[count - 1 - i] =
                TypeEntity.Load(cilc_reflect_modifier_at(Owner(self), BlobOf(self), offset, required, i));
        }
        return modifiers;
    }

    private static TypeTable* Owner(Signature signature) => TypeTable.Of(signature._declaringType);

    private static Blob BlobOf(Signature signature) => new((byte*)signature._sig, signature._csig);

    // An offset of -1 is inside a generic variable.
    private static int Checked(int offset) => offset >= -1 ? offset : throw new BadImageFormatException();

    private static RuntimeType TypeAt(Signature signature, int position) =>
        TypeEntity.Load(cilc_reflect_type_at(Owner(signature), BlobOf(signature),
            GetParameterOffset(signature, position)));
}
