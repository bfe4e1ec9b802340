// native.h: what the files that call and are called by native code share. docs/interop.md has the overview.
#pragma once
#include "compiler/import/import.h"
#include "metadata/types/marshal.h"

// native_abi.c: the System V convention (3.2.3), as plain scalar parameters and results.

enum { EIGHTBYTE = 8, REGISTER_BYTES = 2 * EIGHTBYTE };

// A value as C has it. The masks and `leaf_sizes` describe its first bytes, which decide how it is passed.
typedef struct {
    uint32_t size, alignment;
    IrType scalar; // IR_VOID for a struct, an array or nothing.
    uint16_t integer_bytes, float_bytes;
    uint8_t leaf_sizes[REGISTER_BYTES]; // Of the scalars that start at each offset.
    bool needs_memory, has_int128;
} NativeForm;

NativeForm form_of_scalar(IrType type);
NativeForm form_repeated(const NativeForm *element, uint32_t count);
void form_add_member(NativeForm *whole, const NativeForm *member, uint32_t offset);

// Gives a struct its final size. What follows its last member counts as more of that member, as in a fixed buffer.
void form_finish(NativeForm *whole, uint32_t size);

// Where each eightbyte of a value is among the IR's parameters.
typedef struct {
    const NativeForm *form;
    uint32_t count, *positions;
} NativePlace;

typedef struct {
    IrSignature *signature;
    const NativeForm *result;
    bool has_result_pointer; // It is the first parameter, and is returned too.
    NativePlace *parameters;
} NativeAbi;

NativeAbi native_abi(Import *import, const NativeForm *result, uint32_t count, const NativeForm *const *parameters);

// A scalar, or the address of whole eightbytes that hold a struct.
IrValue *new_native_memory(Import *import, const NativeForm *form);
void pass_native(Import *import, const NativeAbi *abi, uint32_t index, IrValue *value, IrValue **arguments);
IrValue *receive_native(Import *import, const NativeAbi *abi, uint32_t index);

// For a result that comes in registers.
IrValue *result_from_native(Import *import, const NativeAbi *abi, IrValue *call);
void result_to_native(Import *import, const NativeAbi *abi, IrValue *value, IrValue **results);

// native_conversion.c: which of the overlay's converters (Cilc/Native) a type gets.

typedef enum { USE_PARAMETER, USE_BYREF, USE_RESULT, USE_FIELD, USE_ELEMENT } Use;

typedef struct {
    Use use;
    MarshalSpec spec;
    Assembly *scope; // Where the name of a custom marshaler is looked up.
    bool is_unicode;
    bool is_raw;      // The assembly has DisableRuntimeMarshalling.
    bool is_callback; // The call comes from native code.
    bool is_in, is_out;
} Usage;

typedef struct {
    Type *type;
    Type *converter; // NULL when the managed bytes serve as they are.
    NativeForm form;
    uint32_t length;     // Of an array or a string that is stored inline.
    uint32_t spare_room; // Bytes after the native value that the converter may use.
    Method *marshaler_factory;
    const char *problem; // Why there is no conversion, or NULL.
    FailureKind failure; // The exception whose whole message that is. Otherwise it ends a MarshalDirectiveException's.
} Conversion;

Conversion choose_conversion(Import *import, Type *type, const Usage *usage);

// A type of the overlay's namespace Cilc.Native, and a method of one.
Type *native_helper_type(Import *import, const char *name, Type *first, Type *second);
Item call_native_helper(Import *import, const char *type, const char *name, Item *arguments);

// Calls a method that converters may have, if this one does. `managed` is NULL for Free.
void run_converter(Import *import, const Conversion *conversion, const char *step, IrValue *managed, IrValue *native,
                   IrValue *length, IrValue *site);

bool is_core_type(Type *type, const char *name);

// native_layout.c

typedef struct {
    Field *field;
    uint32_t offset;
    Conversion conversion;
} NativeField;

typedef struct {
    NativeForm form;
    VEC(NativeField) fields; // Inherited ones too.
    bool is_blittable, has_automatic_part;
    const char *problem; // The message of a TypeLoadException, or NULL.
} NativeLayout;

// Of a struct, or a class with a layout. A raw one is the managed layout.
const NativeLayout *native_layout(Import *import, Type *type, bool is_raw);

static inline bool has_declared_layout(Type *type) {
    return type->kind == TYPE_NAMED && (type->flags & TYPE_LAYOUT_MASK);
}

// native_stub.c

typedef struct {
    const Signature *signature;
    Method *declaration; // Has the parameters' attributes. NULL for a function pointer.
    uint16_t flags;      // PINVOKE_*
    bool is_raw, is_callback, suppresses_transition, returns_hresult;
} NativeRequest;

typedef struct NativeStub NativeStub;

// NULL if .NET would refuse the signature; `refusal` then says why.
NativeStub *plan_stub(Import *import, const NativeRequest *request, Conversion *refusal);
void throw_refusal(Import *import, const Conversion *refusal);
bool stub_converts(const NativeStub *stub);
const IrSignature *stub_signature(const NativeStub *stub);

// Converts the arguments, calls the code and returns its result.
void call_through_stub(NativeStub *stub, IrValue *code, const Item *arguments);

// Converts the function's own parameters, calls the method, and gives the results to return. `self` may be NULL.
void answer_through_stub(NativeStub *stub, Method *method, const Item *self, IrValue **results);

// native.c

// SYMBOL_NATIVE_CALL's index.
enum { NATIVE_CALL_MARSHALS = 1, NATIVE_CALL_KEEPS_MODE = 2, NATIVE_CALL_TRUSTS_CODE = 4 };

// Between these two the collector may run, so the function must hold no reference.
void enter_native_mode(Import *import);
void leave_native_mode(Import *import);

// For a function that does: calls one that enters native mode, calls the code and leaves again.
IrValue *call_in_native_mode(Import *import, const IrSignature *signature, IrValue *code, IrValue *const *arguments);
