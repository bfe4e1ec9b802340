// Chooses how a type is marshalled, by CoreCLR's rules for Linux. The reasons for refusing one are .NET's messages.
#include <string.h>

#include "compiler/import/native.h"
#include "metadata/types/attributes.h"
#include "metadata/types/cast.h"
#include "metadata/types/names.h"

#define MISMATCH(rule) "Invalid managed/unmanaged type combination (" rule ")."
#define NO_COM MISMATCH("Marshaling to and from COM interface pointers isn't supported")

// Utf8Argument.Room in the overlay.
enum { STRING_ROOM = 256, LARGEST_VALUE = 0xFFF0 };

typedef struct {
    Import *import;
    Type *type;
    const Usage *usage;
    NativeKind kind;
} Choice;

Type *native_helper_type(Import *import, const char *name, Type *first, Type *second) {
    Type *type = assembly_find_type(import->importer->overlay.assembly, "Cilc.Native", name);
    return first ? type_instantiate(type, (TypeList){(Type *[]){first, second}, second ? 2 : 1}) : type;
}

Item call_native_helper(Import *import, const char *type, const char *name, Item *arguments) {
    return call_aside(import, type_find_method(native_helper_type(import, type, NULL, NULL), name), arguments);
}

void run_converter(Import *import, const Conversion *conversion, const char *step, IrValue *managed, IrValue *native,
                   IrValue *length, IrValue *site) {
    Method *method = conversion->converter ? type_find_method(conversion->converter, step) : NULL;
    if (!method) return;
    Item arguments[] = {managed ? item_of(import, managed) : (Item){0}, item_of(import, native),
                        item_of(import, length), item_of(import, site)};
    call_method(import, method, managed ? arguments : arguments + 1);
}

bool is_core_type(Type *type, const char *name) {
    return type->kind == TYPE_NAMED && type->assembly == type_system_core_library(type->system) &&
           strcmp(type->name, name) == 0;
}

static bool derives_from(Type *type, const char *core_name) {
    while (type && !is_core_type(type, core_name)) type = type_parent(type);
    return type;
}

static Conversion refuse(const char *problem) {
    return (Conversion){.problem = problem};
}

static Conversion converted(const Choice *choice, const char *converter, IrType scalar) {
    Type *argument = strchr(converter, '`') ? choice->type : NULL;
    return (Conversion){.converter = native_helper_type(choice->import, converter, argument, NULL),
                        .form = form_of_scalar(scalar)};
}

static Conversion copied(const Choice *choice) {
    return (Conversion){.form = form_of_scalar(shape(choice->import, choice->type)->pieces[0].type)};
}

static bool is_default_or(const Choice *choice, NativeKind first, NativeKind second) {
    return choice->kind == NATIVE_DEFAULT || choice->kind == first || choice->kind == second;
}

static bool is_stored(const Choice *choice) {
    return choice->usage->use == USE_FIELD || choice->usage->use == USE_ELEMENT;
}

// Native code gets such an argument only for the length of the call, and cannot replace it.
static bool is_lent(const Choice *choice) {
    return choice->usage->use == USE_PARAMETER && !choice->usage->is_callback;
}

static Conversion choose_number(const Choice *choice, ElementType code) {
    static const struct {
        ElementType codes[2];
        NativeKind kinds[2];
        const char *problem;
    } rules[] = {
        {{ELEMENT_I1, ELEMENT_U1}, {NATIVE_I1, NATIVE_U1}, MISMATCH("Byte/SByte must be paired with I1 or U1")},
        {{ELEMENT_I2, ELEMENT_U2}, {NATIVE_I2, NATIVE_U2}, MISMATCH("Int16/UInt16 must be paired with I2 or U2")},
        {{ELEMENT_I4, ELEMENT_U4}, {NATIVE_I4, NATIVE_U4}, MISMATCH("Int32/UInt32 must be paired with I4 or U4")},
        {{ELEMENT_I8, ELEMENT_U8}, {NATIVE_I8, NATIVE_U8}, MISMATCH("Int64/UInt64 must be paired with I8 or U8")},
        {{ELEMENT_I, ELEMENT_U}, {NATIVE_INT, NATIVE_UINT}, MISMATCH("Int/UInt must be paired with SysInt or SysUInt")},
        {{ELEMENT_R4, ELEMENT_R4}, {NATIVE_R4, NATIVE_R4}, MISMATCH("Single must be paired with R4")},
        {{ELEMENT_R8, ELEMENT_R8}, {NATIVE_R8, NATIVE_R8}, MISMATCH("Double must be paired with R8")},
        {{ELEMENT_PTR, ELEMENT_PTR},
         {NATIVE_DEFAULT, NATIVE_DEFAULT},
         MISMATCH("pointers must not have a MarshalAs attribute set")},
        {{ELEMENT_FNPTR, ELEMENT_FNPTR},
         {NATIVE_FUNCTION, NATIVE_FUNCTION},
         MISMATCH("function pointers must be paired with FunctionPtr")},
    };
    // .NET does not check the ArraySubType of numbers.
    if (choice->usage->use == USE_ELEMENT) return copied(choice);
    if (choice->kind == NATIVE_ERROR && (code == ELEMENT_I4 || code == ELEMENT_U4)) return copied(choice);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (code == rules[i].codes[0] || code == rules[i].codes[1])
            return is_default_or(choice, rules[i].kinds[0], rules[i].kinds[1]) ? copied(choice)
                                                                               : refuse(rules[i].problem);
    return refuse("There is no marshaling support for this type.");
}

static Conversion choose_boolean(const Choice *choice) {
    if (choice->kind == NATIVE_I1 || choice->kind == NATIVE_U1) return converted(choice, "ByteBoolean", IR_U8);
    if (is_default_or(choice, NATIVE_BOOL, NATIVE_BOOL) || choice->usage->use == USE_ELEMENT)
        return converted(choice, "IntBoolean", IR_I32);
    return refuse(MISMATCH("booleans must be paired with I1, U1, or Bool"));
}

static Conversion choose_character(const Choice *choice) {
    bool is_narrow = choice->kind == NATIVE_I1 || choice->kind == NATIVE_U1;
    if (!is_narrow && !is_default_or(choice, NATIVE_I2, NATIVE_U2) && choice->usage->use != USE_ELEMENT)
        return refuse(MISMATCH("chars must be paired with I1, I2, U1, or U2"));
    bool is_wide = choice->kind == NATIVE_I2 || choice->kind == NATIVE_U2 || (!is_narrow && choice->usage->is_unicode);
    return is_wide ? copied(choice) : converted(choice, "NarrowCharacter", IR_U8);
}

static NativeKind text_kind(const Choice *choice) {
    if (choice->kind == NATIVE_DEFAULT) return choice->usage->is_unicode ? NATIVE_LPWSTR : NATIVE_UTF8;
    return choice->kind == NATIVE_LPSTR ? NATIVE_UTF8 : choice->kind == NATIVE_LPTSTR ? NATIVE_LPWSTR : choice->kind;
}

static Conversion choose_fixed_string(const Choice *choice) {
    bool is_unicode = choice->usage->is_unicode;
    uint32_t length = choice->usage->spec.length;
    if (!length) return refuse("The length for ByValTStr strings cannot be zero.");
    Conversion conversion = converted(choice, is_unicode ? "FixedUtf16" : "FixedUtf8", is_unicode ? IR_U16 : IR_U8);
    conversion.form = form_repeated(&conversion.form, length);
    conversion.length = length;
    return conversion;
}

static Conversion choose_string(const Choice *choice) {
    NativeKind kind = text_kind(choice);
    if (kind == NATIVE_FIXED_STRING && choice->usage->use == USE_FIELD) return choose_fixed_string(choice);
    if (kind == NATIVE_BSTR || kind == NATIVE_TBSTR) return converted(choice, "BasicString", IR_PTR);
    if (kind == NATIVE_ANSI_BSTR) return converted(choice, "NarrowBasicString", IR_PTR);
    if (kind == NATIVE_LPWSTR && is_lent(choice) && choice->usage->is_out)
        return refuse("Cannot marshal a string by-value with the [Out] attribute.");
    if (kind == NATIVE_LPWSTR) return converted(choice, is_lent(choice) ? "PinnedString" : "Utf16String", IR_PTR);
    if (kind == NATIVE_UTF8) {
        Conversion conversion = converted(choice, is_lent(choice) ? "Utf8Argument" : "Utf8String", IR_PTR);
        conversion.spare_room = is_lent(choice) ? STRING_ROOM : 0;
        return conversion;
    }
    if (choice->usage->use == USE_ELEMENT)
        return refuse(MISMATCH("String[] must be paired with an ArraySubType of LPStr, LPWStr, or LPTStr"));
    return refuse(choice->usage->use == USE_FIELD
                      ? MISMATCH("String fields must be paired with LPStr, LPWStr, LPTStr, or ByValTStr")
                      : MISMATCH("String parameters and return types must be paired with LPStr, LPWStr, or LPTStr"));
}

static Conversion choose_builder(const Choice *choice) {
    if (choice->usage->use == USE_FIELD)
        return refuse("Struct or class fields cannot be of type StringBuilder. The same effect can usually be achieved "
                      "by using a String field and preinitializing it to a string with length matching the length of "
                      "the appropriate buffer.");
    NativeKind kind = text_kind(choice);
    if (kind != NATIVE_UTF8 && kind != NATIVE_LPWSTR)
        return refuse(MISMATCH("StringBuilders must be paired with LPStr, LPWStr, or LPTStr"));
    return converted(choice, kind == NATIVE_UTF8 ? "Utf8Buffer" : "Utf16Buffer", IR_PTR);
}

// An array's converter always has one for its elements.
static Conversion choose_element(const Choice *choice) {
    Usage usage = {.use = USE_ELEMENT,
                   .spec = {.kind = choice->usage->spec.element, .element = NATIVE_DEFAULT},
                   .is_unicode = choice->usage->is_unicode};
    Type *type = choice->type->element;
    if (type_is_array(type)) return refuse("There is no marshaling support for nested arrays.");
    if (derives_from(type, "SafeHandle")) return refuse(MISMATCH("Arrays of SafeHandles are not supported"));
    if (type_is_reference(type) && !type_is_known(type, KNOWN_STRING))
        return refuse("Signature is not Interop compatible.");
    return choose_conversion(choice->import, type, &usage);
}

static Type *array_converter(const Choice *choice, const char *name, const Conversion *element) {
    Type *inner = element->converter ?: native_helper_type(choice->import, "Copy`1", element->type, NULL);
    return native_helper_type(choice->import, name, element->type, inner);
}

static Conversion choose_array(const Choice *choice) {
    const Usage *usage = choice->usage;
    if (usage->use == USE_FIELD && choice->kind != NATIVE_FIXED_ARRAY)
        return refuse(MISMATCH("Array fields must be paired with ByValArray"));
    if (usage->use != USE_FIELD && !is_default_or(choice, NATIVE_ARRAY, NATIVE_ARRAY))
        return refuse(MISMATCH("Arrays can only be marshaled as LPArray or ByValArray"));
    Conversion element = choose_element(choice);
    if (element.problem) return element;
    if (usage->use == USE_RESULT || (choice->type->kind != TYPE_VECTOR && !is_lent(choice)))
        return refuse("Invalid managed/unmanaged type combination.");
    if (usage->use == USE_FIELD && !usage->spec.length)
        return refuse("The length for ByValArray arrays cannot be zero.");
    if (usage->use == USE_FIELD)
        return (Conversion){.converter = array_converter(choice, "FixedArray`2", &element),
                            .form = form_repeated(&element.form, usage->spec.length),
                            .length = usage->spec.length};
    // Of structs, .NET copies even the blittable ones.
    if (!element.converter && element.form.scalar && is_lent(choice)) return converted(choice, "PinnedArray", IR_PTR);
    return (Conversion){.converter = array_converter(choice, "ArrayPointer`2", &element),
                        .form = form_of_scalar(IR_PTR),
                        .length = usage->spec.length};
}

static Conversion from_layout(const Choice *choice, const char *converter) {
    const NativeLayout *layout = native_layout(choice->import, choice->type, choice->usage->is_raw);
    if (layout->problem) return (Conversion){.problem = layout->problem, .failure = FAILURE_TYPE_LOAD};
    bool is_copied = layout->is_blittable && type_is_value_type(choice->type);
    return (Conversion){.converter =
                            is_copied ? NULL : native_helper_type(choice->import, converter, choice->type, NULL),
                        .form = layout->form};
}

static Conversion choose_layout_class(const Choice *choice) {
    if (choice->usage->use == USE_FIELD)
        return is_default_or(choice, NATIVE_STRUCT, NATIVE_STRUCT)
                   ? from_layout(choice, "InlineObject`1")
                   : refuse("Invalid managed/unmanaged type combination  (Classes with layout fields must be paired "
                            "with Struct or Interface).");
    if (!is_default_or(choice, NATIVE_STRUCT_POINTER, NATIVE_STRUCT_POINTER))
        return refuse(MISMATCH("this type must be paired with LPStruct or Interface"));
    Conversion conversion = from_layout(choice, "ObjectPointer`1");
    if (conversion.problem) return conversion;
    bool is_pinned = is_lent(choice) && native_layout(choice->import, choice->type, false)->is_blittable;
    return converted(choice, is_pinned ? "PinnedObject" : "ObjectPointer`1", IR_PTR);
}

static Conversion choose_handle(const Choice *choice, bool is_safe) {
    const Usage *usage = choice->usage;
    Arena *arena = &choice->import->scratch;
    const char *name = is_safe ? "SafeHandle" : "CriticalHandle";
    if (choice->kind != NATIVE_DEFAULT)
        return refuse(arena_printf(
            arena, MISMATCH("%ss must not have a MarshalAs attribute set and cannot be used in arrays"), name));
    if (usage->use == USE_FIELD) return converted(choice, is_safe ? "SafeHandleField" : "CriticalHandleField", IR_PTR);
    if (usage->is_callback)
        return refuse(arena_printf(arena,
                                   usage->use == USE_RESULT ? "%ss cannot be returned from managed to unmanaged."
                                                            : "%ss cannot be marshaled from unmanaged to managed.",
                                   name));
    if (usage->use != USE_PARAMETER && usage->is_out && (choice->type->flags & TYPE_ABSTRACT))
        return refuse(arena_printf(arena,
                                   usage->use == USE_RESULT ? "Returned %ss cannot be abstract."
                                                            : "Ref and out %s parameters cannot be abstract.",
                                   name));
    return converted(choice, is_safe ? "SafeHandleArgument`1" : "CriticalHandleArgument`1", IR_PTR);
}

static Conversion choose_any(const Choice *choice) {
    Type *character = known(choice->import, choice->usage->is_unicode ? KNOWN_CHAR : KNOWN_BYTE);
    return (Conversion){.converter = native_helper_type(choice->import, "Any`1", character, NULL),
                        .form = form_of_scalar(IR_PTR)};
}

static Conversion choose_object(const Choice *choice) {
    if (choice->kind == NATIVE_AS_ANY && is_lent(choice)) return choose_any(choice);
    if (choice->kind == NATIVE_AS_ANY)
        return refuse("AsAny cannot be used on return types, ByRef parameters, ArrayWithOffset, or parameters passed "
                      "from unmanaged to managed.");
    if (choice->kind == NATIVE_IUNKNOWN || choice->kind == NATIVE_IDISPATCH || choice->kind == NATIVE_INTERFACE)
        return refuse(NO_COM);
    return refuse(MISMATCH("Marshaling to and from COM VARIANTs isn't supported"));
}

static Conversion choose_class(const Choice *choice) {
    Type *type = choice->type;
    if (type->arguments.count) return refuse("Non-blittable generic types cannot be marshaled.");
    if (is_core_type(type, "StringBuilder")) return choose_builder(choice);
    if (derives_from(type, "SafeHandle")) return choose_handle(choice, true);
    if (derives_from(type, "CriticalHandle")) return choose_handle(choice, false);
    if (derives_from(type, "Delegate"))
        return is_default_or(choice, NATIVE_FUNCTION, NATIVE_FUNCTION)
                   ? converted(choice, "FunctionPointer`1", IR_PTR)
                   : refuse(MISMATCH("Delegates must be paired with FunctionPtr or IDispatch"));
    if (has_declared_layout(type) && choice->kind != NATIVE_INTERFACE) return choose_layout_class(choice);
    return refuse(NO_COM);
}

static Method *find_marshaler_factory(Type *marshaler) {
    for (Type *type = marshaler; type; type = type_parent(type)) {
        MethodList methods = type_methods(type);
        EACH (method, methods) {
            const Signature *signature = method_signature(*method);
            if (strcmp((*method)->name, "GetInstance") == 0 && !signature->has_this &&
                signature->parameters.count == 1 && type_is_known(signature->parameters.items[0], KNOWN_STRING) &&
                is_core_type(signature->result, "ICustomMarshaler"))
                return *method;
        }
    }
    return NULL;
}

static Conversion choose_custom(const Choice *choice) {
    Arena *arena = &choice->import->scratch;
    if (is_stored(choice)) return refuse("Custom marshalers cannot be used on fields of structures.");
    if (!type_is_reference(choice->type))
        return refuse("Custom marshalers are only allowed on classes, strings, arrays, and boxed value types.");
    Bytes name = choice->usage->spec.marshaler;
    Failure failure = {.kind = FAILURE_NONE};
    Type *marshaler =
        type_parse_name(choice->usage->scope, arena_printf(arena, "%.*s", (int)name.size, name.data), &failure);
    if (!marshaler) return (Conversion){.problem = arena_printf(arena, "%s", failure.message), .failure = failure.kind};
    Conversion conversion = converted(choice, "Custom`1", IR_PTR);
    conversion.marshaler_factory = find_marshaler_factory(marshaler);
    if (conversion.marshaler_factory) return conversion;
    return refuse(arena_printf(arena,
                               "Custom marshaler '%s' does not implement a static GetInstance method that takes a "
                               "single string parameter and returns an ICustomMarshaler.",
                               type_display_name(marshaler)));
}

// .NET keeps these from native code until it knows how each platform passes them.
static bool is_reserved_generic(Type *type) {
    static const char *const names[] = {"Nullable`1",  "Span`1",      "ReadOnlySpan`1", "Vector64`1",
                                        "Vector128`1", "Vector256`1", "Vector512`1",    "Vector`1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_core_type(type, names[i])) return true;
    return false;
}

static Conversion choose_plain_struct(const Choice *choice) {
    Type *type = choice->type;
    Use use = choice->usage->use;
    Conversion conversion = from_layout(choice, "Struct`1");
    bool is_generic = type->arguments.count && use != USE_FIELD;
    if (is_generic && (conversion.converter || conversion.problem || (use != USE_ELEMENT && is_reserved_generic(type))))
        return refuse("Non-blittable generic types cannot be marshaled.");
    if (conversion.problem || is_stored(choice)) return conversion;
    if (native_layout(choice->import, type, choice->usage->is_raw)->has_automatic_part)
        return refuse("Structures marked with [StructLayout(LayoutKind.Auto)] cannot be marshaled.");
    if (use != USE_BYREF && conversion.form.has_int128)
        return refuse("System.Int128 and System.UInt128 cannot be passed by value to unmanaged.");
    if (conversion.form.size > LARGEST_VALUE && (use != USE_BYREF || conversion.converter))
        return refuse("Internal limitation: structure is too complex or too large.");
    return conversion;
}

static Conversion choose_struct(const Choice *choice) {
    Type *type = choice->type;
    bool is_decimal = is_core_type(type, "Decimal");
    if (is_decimal && choice->kind == NATIVE_CURRENCY) return converted(choice, "Currency", IR_I64);
    if ((is_decimal || is_core_type(type, "Guid")) && choice->kind == NATIVE_STRUCT_POINTER && !is_stored(choice))
        return converted(choice, "ValuePointer`1", IR_PTR);
    if (is_core_type(type, "HandleRef") && choice->usage->use != USE_FIELD)
        return is_lent(choice) ? converted(choice, "HandleReference", IR_PTR)
                               : refuse("HandleRefs cannot be marshaled ByRef or from unmanaged to managed.");
    if (is_core_type(type, "ArrayWithOffset") && choice->usage->use != USE_FIELD)
        return is_lent(choice) && choice->usage->is_in && choice->usage->is_out
                   ? converted(choice, "ArrayTail", IR_PTR)
                   : refuse("ArrayWithOffsets can only be marshaled as inout, non-ByRef, managed-to-unmanaged "
                            "parameters.");
    if (!is_default_or(choice, NATIVE_STRUCT, NATIVE_STRUCT) && choice->usage->use != USE_ELEMENT)
        return refuse(MISMATCH("this value type must be paired with Struct"));
    if (is_core_type(type, "DateTime")) return converted(choice, "AutomationDate", IR_F64);
    if (!has_declared_layout(type) && !type->arguments.count)
        return refuse("Structures marked with [StructLayout(LayoutKind.Auto)] cannot be marshaled.");
    return choose_plain_struct(choice);
}

static Conversion choose_raw(const Choice *choice) {
    Type *type = choice->type;
    const Shape *managed = shape(choice->import, type);
    if (choice->usage->use == USE_BYREF || type->kind == TYPE_BYREF || managed->has_references)
        return refuse("Cannot marshal managed types when the runtime marshalling system is disabled.");
    return managed->is_struct ? choose_plain_struct(choice) : copied(choice);
}

static Conversion choose(const Choice *choice) {
    if (type_is_known(choice->type, KNOWN_VOID)) return (Conversion){0};
    if (choice->usage->is_raw) return choose_raw(choice);
    if (choice->kind == NATIVE_CUSTOM) return choose_custom(choice);
    ElementType code = type_element_type(type_underlying(choice->type));
    switch (code) {
    case ELEMENT_BOOLEAN: return choose_boolean(choice);
    case ELEMENT_CHAR: return choose_character(choice);
    case ELEMENT_STRING: return choose_string(choice);
    case ELEMENT_OBJECT: return choose_object(choice);
    case ELEMENT_CLASS: return choose_class(choice);
    case ELEMENT_VALUETYPE: return choose_struct(choice);
    default: return type_is_array(choice->type) ? choose_array(choice) : choose_number(choice, code);
    }
}

Conversion choose_conversion(Import *import, Type *type, const Usage *usage) {
    Conversion conversion = choose(&(Choice){import, type, usage, usage->spec.kind});
    conversion.type = type;
    return conversion;
}
