// import.h: the state of one function's import, and what the importer's files share. Nothing outside the folder sees
// it.
#pragma once
#include <pthread.h>
#include <setjmp.h>

#include "compiler/import/importer.h"
#include "compiler/import/overlay.h"
#include "compiler/import/shape.h"
#include "compiler/ir/builder.h"
#include "metadata/types/resolve.h"

struct Importer {
    ImporterOptions options;
    pthread_mutex_t lock; // Recursive: importing a caller imports its small callees.
    Arena arena;
    Overlay overlay;
    ShapeCache shapes;
    Method *helpers[HELPER_COUNT];
    Map functions;      // By symbol. A function that is being imported maps to the importer itself.
    Map intrinsics;     // By method definition.
    Map deep_instances; // By method definition: how many deeply nested instantiations it has.
    Map observed;       // The set of options.observed.
    Map static_constructors;
    Map writable_data; // By assembly.
    Map native_layouts;
    struct DynamicCasts *dynamic_casts; // NULL until it is needed.
    uint32_t nesting;
};

// What is known about a value beyond its IR.
typedef struct {
    Type *type; // A struct's type, or a class that an object is an instance of. May be NULL.
    bool exact; // The object is of that very class.
    bool non_null;
    bool trusted;  // An address that needs no null check, though it may be null: it was computed from another.
    IrType narrow; // A small memory type that an IR_I32 fits in, or IR_VOID.
} Knowledge;

typedef enum {
    ITEM_VOID,
    ITEM_SCALAR,
    ITEM_ADDRESS, // A byref that still remembers what it points into.
    ITEM_PIECES,  // A struct, as the values of its shape's pieces.
    ITEM_MEMORY,  // A struct in memory that nothing else writes.
    ITEM_BOX,     // A box that is not allocated unless something needs the object. `known.type` may be a Nullable.
    ITEM_TOKEN,   // The handle of a field or method.
} ItemKind;

// An entry of the evaluation stack.
typedef struct Item {
    ItemKind kind;
    Knowledge known;
    uint32_t variable; // One more than the argument or local that still holds this value, or 0.
    union {
        IrValue *value;
        IrAddress address;
        IrValue *pieces[MAX_VALUE_PIECES];
        const struct Item *boxed;
        Member member;
    };
} Item;

typedef struct {
    Type *constrained;
    uint32_t access_flags; // IR_VOLATILE and IR_UNALIGNED
    bool is_readonly, is_tail;
} Prefixes;

// The types whose static constructors have been triggered on every path to a point.
typedef struct Initialized {
    Type *type;
    const struct Initialized *rest;
} Initialized;

typedef struct Flow Flow;

typedef struct {
    Importer *importer;
    TypeSystem *types;
    SymbolTable *symbols;
    Arena scratch;
    IrBuilder builder;
    const Symbol *symbol;
    Method *context; // Whose IL this is: the symbol's method, or its patch.
    const Abi *abi;
    Flow *flow; // NULL in a function that has no IL.
    Prefixes prefixes;
    const Initialized *initialized;
    bool trusts_addresses; // Byrefs of unknown origin need no null check.
    bool defers;           // The method is left to the JIT.
    bool has_ended;        // Control cannot reach this point.
    uint64_t steps;        // Spent so far, restarts included.
    Failure failure;
    jmp_buf escape;
} Import;

// importer.c

// Gives up on the whole function, which will throw import->failure instead.
_Noreturn void import_abandon(Import *import);
_Noreturn void import_invalid(Import *import);

// Charges for work that is not linear in the size of the IL, and gives up past the limit that docs/limits.md states.
// A step is one look at an entry of a list.
void import_spend(Import *import, uint64_t steps);
enum { STEPS_PER_ALLOCATION = 64 };

// The IR of a small callee, to fold into its caller. NULL when it is not worth having yet.
const IrFunction *import_early(Import *import, const Symbol *callee);
Method *import_resolve_virtual(Importer *importer, Type *type, Method *method, Failure *failure);

// Whether what import_resolve_virtual gave wants a value's address rather than its box.
bool takes_byref_this(const Importer *importer, Method *target);

bool import_setting(Importer *importer, const char *name, bool *value);

static inline const Shape *shape(Import *import, Type *type) {
    return shape_of(&import->importer->shapes, type);
}

static inline Type *known(Import *import, KnownType which) {
    return known_type(import->types, which);
}

// items.c: moving values between the stack, memory and calls.

Item item_of(Import *import, IrValue *value);
Item item_integer(Import *import, IrType type, int64_t integer);
Item item_address(IrAddress address);
Item item_typed(Import *import, const Shape *shape, IrValue *const *pieces);
Item item_zero(Import *import, Type *type);
Item item_string(Import *import, Bytes utf16);
Item item_text(Import *import, Bytes utf8);
Item item_type_object(Import *import, Type *type);
Item item_member(Import *import, Member member); // The address of its CilcMember.

static inline bool item_is_null(Item item) {
    return item.kind == ITEM_SCALAR && ir_is_pointer(item.value->type) && ir_is_constant(item.value, 0);
}

// The type that a System.Type item is known to be, or NULL.
Type *item_constant_type(Item item);

// Allocates a pending box. Anything but a box or a token is unchanged.
Item item_settle(Import *import, Item item);
IrValue *item_value(Import *import, Item item);

// Converted as an assignment to memory of that type converts it, but not yet narrowed.
IrValue *item_as(Import *import, Item item, IrType memory_type);

// The item itself if it has the shape, else what passing it for that shape gives.
Item item_conform(Import *import, Item item, const Shape *shape);

// The values of the shape's pieces, narrowed.
void item_pieces(Import *import, Item item, const Shape *shape, IrValue **pieces);

// Where a byref or pointer points, after a null check if it needs one.
IrAddress item_dereference(Import *import, Item item);

// Memory that holds the value, and that the caller may change.
IrAddress item_spill(Import *import, Item item, Type *type);
IrAddress new_temporary(Import *import, Type *type);
Item load_value(Import *import, Type *type, IrAddress address);
void store_value(Import *import, Type *type, IrAddress address, Item item);
void store_zero(Import *import, Type *type, IrAddress address);
void copy_value(Import *import, Type *type, IrAddress destination, IrAddress source);

// An int32 is unsigned here.
IrValue *item_as_size(Import *import, Item item);

// The three operands of cpblk and initblk.
void copy_block(Import *import, const Item *operands);
void fill_block(Import *import, const Item *operands);

// checks.c

void check(Import *import, IrValue *condition, Helper thrower);
IrValue *check_not_null(Import *import, Item item);
void end_block(Import *import);
void end_with_unreachable(Import *import);
void call_thrower(Import *import, Helper thrower, Item exception);

// Throws here, and ends the block.
void throw_failure(Import *import, const Failure *failure);
void throw_unsupported(Import *import, const char *format, ...) __attribute__((format(printf, 2, 3)));

// calls.c

Item call_method(Import *import, Method *method, Item *arguments);
Item call_non_virtually(Import *import, Method *method, Item *arguments);
Item call_virtual(Import *import, Method *method, Item *arguments);
Item call_constrained(Import *import, Type *type, Method *method, Item *arguments);
Item call_code(Import *import, const Abi *abi, IrValue *code, const Item *arguments);
Item call_aside(Import *import, Method *method, Item *arguments);
Item call_helper(Import *import, Helper helper, Item *arguments);
Item call_generic_helper(Import *import, Helper helper, Type *argument, Item *arguments);
IrValue *call_runtime(Import *import, const char *name, IrType result, uint32_t flags, uint32_t count,
                      IrValue *const *arguments);
Item address_of_method(Import *import, Method *method);
Item address_of_virtual(Import *import, Method *method, Item object);
Method *resolve_static_virtual(Import *import, Type *type, Method *method);

// The function's own arguments, `this` first.
Item *own_arguments(Import *import);
void return_item(Import *import, Item result);

// tail_calls.c

bool can_tail_call(Import *import, const Abi *abi, const Item *arguments);
IrValue *lasting_copy(Import *import, IrAddress copy, Type *type);

// Also returns, and ends the block.
void emit_tail_call(Import *import, const IrSignature *signature, IrValue *code, IrValue *const *values);

// accessors.c

// False when the method is not an accessor.
bool build_accessor(Import *import, Method *method);

// inline.c

// Replaces a call to a function that neither branches nor throws with its instructions.
bool inline_call(Import *import, const IrFunction *callee, IrValue *const *arguments, const bool *needs_no_check,
                 IrValue **results);

// objects.c

IrValue *table_of(Import *import, Type *type);
IrValue *header_of(Import *import, Type *type);
Item allocate_object(Import *import, Type *type);
Item construct_object(Import *import, Method *constructor, Item *arguments);
IrAddress instance_field_address(Import *import, Field *field, Item owner);
IrAddress static_field_address(Import *import, Field *field);
Item load_instance_field(Import *import, Field *field, Item owner);
Item load_static_field(Import *import, Field *field);
Field *core_field(Import *import, Type *type, const char *name);
void initialize_type(Import *import, Type *type);

// What calling the method triggers before its body runs.
void initialize_for_method(Import *import, Method *method);

// constants.c

// What an evaluated static or object starts with, or NULL.
IrValue *image_constant(Import *import, const Symbol *symbol, uint32_t offset, IrType memory_type);

// Loads a part of an object that is fixed once the object is made, which in one of the image is a constant.
IrValue *load_fixed(Import *import, IrType memory_type, IrAddress address);

// False unless the field is readonly, and its value known.
bool fold_static_field(Import *import, Field *field, Item *result);

// casts.c

Item box_value(Import *import, Type *type, Item value);
Item allocate_box(Import *import, Item box);
IrValue *test_not_null(Import *import, Item item);
Item cast_or_null(Import *import, Type *type, Item object);
Item cast_or_throw(Import *import, Type *type, Item object);
Item unbox_address(Import *import, Type *type, Item object);
Item unbox_value(Import *import, Type *type, Item object);
Item make_typed_reference(Import *import, Type *type, Item address);
Item typed_reference_value(Import *import, Type *type, Item reference);
Item typed_reference_type(Import *import, Item reference);

// The object's class, if no other is possible.
Type *exact_class(Item object);

// arrays.c

Item allocate_vector(Import *import, Type *type, Item length);
IrValue *array_length(Import *import, Item array);
IrValue *checked_index(Import *import, Item index, IrValue *length);
IrAddress element_address(Import *import, Type *element, Item array, Item index);
Item load_element(Import *import, Type *element, Item array, Item index);
void store_element(Import *import, Type *element, Item array, Item index, Item value);
Item address_of_element(Import *import, Type *element, Item array, Item index);
Item construct_array(Import *import, Method *constructor, Item *arguments);
Item call_array_method(Import *import, Method *method, Item *arguments);
uint32_t array_data_offset(Type *type);

// arithmetic.c

Item binary_operation(Import *import, IrOp op, Item left, Item right);
Item checked_operation(Import *import, IrOp op, bool is_signed, Item left, Item right);
Item shift_operation(Import *import, IrOp op, Item value, Item count);
Item negate(Import *import, Item value);
Item complement(Import *import, Item value);
IrValue *compare_items(Import *import, IrCondition condition, Item left, Item right);
Item convert(Import *import, ElementType target, Item value);
Item convert_checked(Import *import, ElementType target, bool from_signed, Item value);
Item convert_unsigned_to_real(Import *import, IrType target, Item value);
Item check_finite(Import *import, Item value);

// delegates.c

Item construct_delegate(Import *import, Type *type, Item target, Item function);
Item invoke_delegate(Import *import, Method *invoke, Item *arguments);
void build_open_thunk(Import *import);
void build_multicast_thunk(Import *import);

// native.c

// The C runtime's function that an extern of the overlay stands for, or NULL.
const Symbol *overlay_extern(Import *import, Method *method);
void build_pinvoke(Import *import, const PInvoke *pinvoke);
void build_native_call(Import *import);
void build_native_thunk(Import *import);
void build_native_entry(Import *import);
Item call_native_pointer(Import *import, const Signature *signature, Item *code_and_arguments);

// intrinsics.c

// False when the call is an ordinary one.
bool call_intrinsic(Import *import, Method *method, Item *arguments, Item *result);

// flow.c

void import_il(Import *import);

// Records that an item is not null, for its variable and for its copies on the stack.
void learn_non_null(Import *import, Item item);
