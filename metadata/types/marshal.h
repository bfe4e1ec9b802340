// marshal.h: what metadata says about the native form of fields, parameters and structs (ECMA-335 II.23.4).
#pragma once
#include "metadata/types/member.h"

// The values of System.Runtime.InteropServices.UnmanagedType.
typedef enum {
    NATIVE_BOOL = 0x02,
    NATIVE_I1,
    NATIVE_U1,
    NATIVE_I2,
    NATIVE_U2,
    NATIVE_I4,
    NATIVE_U4,
    NATIVE_I8,
    NATIVE_U8,
    NATIVE_R4,
    NATIVE_R8,
    NATIVE_CURRENCY = 0x0F,
    NATIVE_BSTR = 0x13,
    NATIVE_LPSTR,
    NATIVE_LPWSTR,
    NATIVE_LPTSTR,
    NATIVE_FIXED_STRING,
    NATIVE_IUNKNOWN = 0x19,
    NATIVE_IDISPATCH,
    NATIVE_STRUCT,
    NATIVE_INTERFACE,
    NATIVE_FIXED_ARRAY = 0x1E,
    NATIVE_INT,
    NATIVE_UINT,
    NATIVE_BYREF_STRING = 0x22,
    NATIVE_ANSI_BSTR,
    NATIVE_TBSTR,
    NATIVE_FUNCTION = 0x26,
    NATIVE_AS_ANY = 0x28,
    NATIVE_ARRAY = 0x2A,
    NATIVE_STRUCT_POINTER,
    NATIVE_CUSTOM,
    NATIVE_ERROR,
    NATIVE_UTF8 = 0x30,
    NATIVE_DEFAULT = 0x50,
} NativeKind;

// A MarshalAs attribute.
typedef struct {
    NativeKind kind, element;
    uint32_t length; // SizeConst.
    bool has_length_parameter;
    uint32_t length_parameter;
    Bytes marshaler, cookie; // Of a custom marshaler, in UTF-8.
} MarshalSpec;

// Of a Field or Param row. The kinds are NATIVE_DEFAULT when it has none.
MarshalSpec marshal_spec(Assembly *assembly, Token parent);

enum { PARAMETER_IN = 0x1, PARAMETER_OUT = 0x2 };
uint32_t parameter_flags(Assembly *assembly, Token parameter);

// StructLayout's Pack and Size, each 0 when not given.
typedef struct {
    uint32_t packing, size;
} DeclaredLayout;

DeclaredLayout type_declared_layout(Type *type);
uint32_t field_declared_offset(Field *field);

// PINVOKE_* for what UnmanagedFunctionPointer says about a delegate type.
uint16_t delegate_pinvoke_flags(Type *type);

// Whether LIBRARY or LIBRARY!FUNCTION stands for it.
bool pinvoke_is_named(const PInvoke *pinvoke, const char *name);

// From 0. False past the last. The entry point is empty where the method's name serves.
bool assembly_pinvoke_at(Assembly *assembly, uint32_t index, PInvoke *pinvoke);
