using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Cilc.Patches;

// A scope is an AssemblyEntity. Reading a row cannot fail, so the results are all S_OK.
[Patch(typeof(MetadataImport))]
public static unsafe class MetadataImportPatch
{
    private const int Ok = 0;

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_list_rows(nint scope, int table, int parent, int* tokens, int room);

    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_attribute_constructor(nint scope, int token);
    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_parameter_sequence(nint scope, int token);

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_constant(nint scope, int token, out Blob value);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_user_string(nint scope, int token, out Blob utf16);

    [DllImport(Intrinsics.Runtime)] private static extern Blob cilc_reflect_module_version(nint scope);

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_reflect_class_layout(nint scope, int token, out int packing, out int size);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_explicit_offset(nint scope, int token, out int offset);

    [DllImport(Intrinsics.Runtime)] private static extern Blob cilc_reflect_native_type(nint scope, int token);

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_import(nint scope, int token, out byte* name, out byte* library);

    public static nint GetMetadataImport(RuntimeModule module) => (nint)AssemblyEntity.Of(module);

    public static void Enum(nint scope, int kind, int parent, ref int length, int* few, ObjectHandleOnStack many)
    {
        int room = length;
        length = cilc_reflect_list_rows(scope, kind >>> 24, parent, few, room);
        if (length <= room) return;

        fixed (int* tokens = Unsafe.AsRef<int[]>(many._ptr) = new int[length])
        {
            cilc_reflect_list_rows(scope, kind >>> 24, parent, tokens, length);
        }
    }

    public static bool IsValidToken(nint scope, int token) => Rows.Table(token) == MetadataTokenType.String
        ? cilc_reflect_user_string(scope, token, out _)
        : Rows.Row(token) > 0 && Rows.Row(token) <= Rows.Count(Of(scope), Rows.Table(token));

    public static int GetName(nint scope, int token, out byte* name)
    {
        name = Rows.Name(Of(scope), token);
        return Ok;
    }

    public static int GetNamespace(nint scope, int token, out byte* name)
    {
        name = Rows.Namespace(Of(scope), token);
        return Ok;
    }

    public static int GetParentToken(nint scope, int token, out int parent) =>
        Give(Rows.Parent(Of(scope), token), out parent);

    public static int GetFieldDefProps(nint scope, int token, out int flags) =>
        Give(Rows.Flags(Of(scope), token), out flags);

    public static int GetGenericParamProps(nint scope, int token, out int flags) =>
        GetFieldDefProps(scope, token, out flags);

    public static int GetEventProps(nint scope, int token, out void* name, out int flags)
    {
        name = Rows.Name(Of(scope), token);
        return GetFieldDefProps(scope, token, out flags);
    }

    public static int GetPropertyProps(nint scope, int token, out void* name, out int flags, out ConstArray signature)
    {
        GetMemberRefProps(scope, token, out signature);
        return GetEventProps(scope, token, out name, out flags);
    }

    public static int GetParamDefProps(nint scope, int token, out int sequence, out int flags)
    {
        sequence = cilc_reflect_parameter_sequence(scope, token);
        return GetFieldDefProps(scope, token, out flags);
    }

    public static int GetMemberRefProps(nint scope, int token, out ConstArray blob) =>
        Give(Rows.Signature(Of(scope), token), out blob);

    public static int GetSigOfMethodDef(nint scope, int token, ref ConstArray blob) =>
        GetMemberRefProps(scope, token, out blob);

    public static int GetSigOfFieldDef(nint scope, int token, ref ConstArray blob) =>
        GetMemberRefProps(scope, token, out blob);

    public static int GetSignatureFromToken(nint scope, int token, ref ConstArray blob) =>
        GetMemberRefProps(scope, token, out blob);

    public static int GetCustomAttributeProps(nint scope, int token, out int constructor, out ConstArray blob)
    {
        constructor = cilc_reflect_attribute_constructor(scope, token);
        return GetMemberRefProps(scope, token, out blob);
    }

    public static int GetFieldMarshal(nint scope, int token, ref ConstArray blob) =>
        Give(cilc_reflect_native_type(scope, token), out blob);

    public static int GetDefaultValue(nint scope, int token, out long value, out char* text, out int length,
        out int type)
    {
        type = cilc_reflect_constant(scope, token, out Blob blob);
        bool isText = type == (int)CorElementType.ELEMENT_TYPE_STRING;
        text = isText ? (char*)blob.Data : null;
        length = isText ? blob.Size / sizeof(char) : blob.Size;
        value = 0;
        if (!isText) blob.Span.TryCopyTo(MemoryMarshal.AsBytes(new Span<long>(ref value)));
        return Ok;
    }

    public static int GetUserString(nint scope, int token, out char* text, out int length)
    {
        cilc_reflect_user_string(scope, token, out Blob blob);
        text = (char*)blob.Data;
        return Give(blob.Size / sizeof(char), out length);
    }

    public static int GetScopeProps(nint scope, out Guid version)
    {
        version = cilc_reflect_module_version(scope) is { Size: > 0 } blob ? new Guid(blob.Span) : Guid.Empty;
        return Ok;
    }

    public static int GetClassLayout(nint scope, int token, out int packing, out int size)
    {
        cilc_reflect_class_layout(scope, token, out packing, out size);
        return Ok;
    }

    public static int GetFieldOffset(nint scope, int type, int field, out int offset, out bool found)
    {
        found = cilc_reflect_explicit_offset(scope, field, out offset);
        return Ok;
    }

    public static int GetPInvokeMap(nint scope, int token, out int flags, out byte* name, out byte* library) =>
        Give(cilc_reflect_import(scope, token, out name, out library), out flags);

    // ECMA-335 II.23.4. .NET for Linux leaves out what belongs to COM.
    public static bool GetMarshalAs(nint data, int size, out int type, out int safeArrayElement,
        out byte* safeArrayType,
        out int safeArrayTypeLength, out int element, out int sizeParameter, out int count, out byte* marshaler,
        out int marshalerLength, out byte* cookie, out int cookieLength, out int iidParameter)
    {
        safeArrayElement = safeArrayTypeLength = element = sizeParameter = count = iidParameter = 0;
        Blob name = default, argument = default;
        var blob = new BlobCursor(data, data + size);
        switch ((UnmanagedType)(type = blob.Read<byte>()))
        {
            case UnmanagedType.ByValTStr or UnmanagedType.ByValArray:
                count = ReadOptional(ref blob);
                element = ReadOptional(ref blob);
                break;
            case UnmanagedType.LPArray:
                element = ReadOptional(ref blob);
                sizeParameter = ReadOptional(ref blob);
                count = ReadOptional(ref blob);
                break;
            case UnmanagedType.CustomMarshaler:
                blob.ReadCounted(); // A GUID and a native type, both unused.
                blob.ReadCounted();
                name = blob.ReadCounted();
                argument = blob.ReadCounted();
                break;
        }
        safeArrayType = null;
        marshaler = name.Data;
        marshalerLength = name.Size;
        cookie = argument.Data;
        cookieLength = argument.Size;
        return true;
    }

    private static int ReadOptional(ref BlobCursor blob) => blob.Left > 0 ? blob.ReadCompressed() : 0;

    private static AssemblyEntity* Of(nint scope) => (AssemblyEntity*)scope;

    private static int Give(int value, out int result)
    {
        result = value;
        return Ok;
    }

    private static int Give(Blob blob, out ConstArray result)
    {
        result = default;
        Unsafe.AsRef(in result.m_length) = blob.Size;
        Unsafe.AsRef(in result.m_constArray) = (nint)blob.Data;
        return Ok;
    }
}

[Patch(typeof(MdUtf8String))]
public static unsafe class MdUtf8StringPatch
{
    public static bool EqualsCaseInsensitive(void* left, void* right, int size)
    {
        ReadOnlySpan<byte> first = new(left, size), second = new(right, size);
        return Ascii.IsValid(first)
            ? Ascii.EqualsIgnoreCase(first, second)
            : Encoding.UTF8.GetString(first).Equals(Encoding.UTF8.GetString(second),
                StringComparison.OrdinalIgnoreCase);
    }
}
