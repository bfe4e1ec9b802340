// Finds a method's rules, describes a call to them, and says which classes the processor has.
#include <string.h>

#include "compiler/import/hardware_intrinsics.h"
#include "compiler/import/vector.h"
#include "metadata/support/text.h"
#include "metadata/types/names.h"

static IrLane number_lane(Type *type) {
    switch (type_element_type(type)) {
    case ELEMENT_I1: return IR_LANE_I8;
    case ELEMENT_U1: return IR_LANE_U8;
    case ELEMENT_I2: return IR_LANE_I16;
    case ELEMENT_U2: return IR_LANE_U16;
    case ELEMENT_I4: return IR_LANE_I32;
    case ELEMENT_U4: return IR_LANE_U32;
    case ELEMENT_I:
    case ELEMENT_I8: return IR_LANE_I64;
    case ELEMENT_U:
    case ELEMENT_U8: return IR_LANE_U64;
    case ELEMENT_R4: return IR_LANE_F32;
    case ELEMENT_R8: return IR_LANE_F64;
    default: return IR_LANE_NONE;
    }
}

static Operand describe(Import *import, Type *type) {
    if (type->kind == TYPE_POINTER || type->kind == TYPE_BYREF) {
        // No vector holds chars, but CoreLib loads them as ushorts.
        IrLane lane = type_is_known(type->element, KNOWN_CHAR) ? IR_LANE_U16 : number_lane(type->element);
        return (Operand){.type = IR_PTR, .lane = lane};
    }
    const Shape *layout = shape(import, type);
    if (!layout->count || layout->has_references) return (Operand){.type = IR_VOID};
    if (!layout->is_struct)
        return (Operand){.type = ir_value_type(layout->pieces[0].type), .lane = number_lane(type_underlying(type))};
    IrType vector = shape_vector_type(type);
    IrLane lane = type->arguments.count ? number_lane(type->arguments.items[0]) : IR_LANE_F32;
    return vector != IR_VOID && lane != IR_LANE_NONE ? (Operand){.type = vector, .lane = lane} : (Operand){0};
}

static void adopt_lanes(VectorCall *vector, Operand operand) {
    if (vector->lane == IR_LANE_NONE) vector->lane = operand.lane;
    if (vector->type == IR_VOID && ir_is_vector(operand.type)) vector->type = operand.type;
}

static bool is_short_vector(Type *type) {
    return strcmp(type->name, "Vector2") == 0 || strcmp(type->name, "Vector3") == 0;
}

// False when the rule cannot take one of the types, so that the method's body throws for it or works on its halves.
static bool describe_call(VectorCall *vector) {
    IntrinsicCall *call = vector->call;
    bool any_struct = vector->rule->flags & RULE_ANY_STRUCT;
    vector->count = call->signature->parameters.count;
    if (vector->count > IR_MAX_LANES) return false;
    for (uint32_t i = 0; i < vector->count; i++) {
        Type *type = call->signature->parameters.items[i];
        vector->operands[i] = describe(call->import, type);
        if (vector->operands[i].type == IR_VOID && !(any_struct && is_short_vector(type))) return false;
        adopt_lanes(vector, vector->operands[i]);
    }
    Type *result = call->signature->result;
    vector->result = describe(call->import, result);
    bool is_other_vector = vector->result.type == IR_VOID && text_starts_with(result->name, "Vector");
    if (is_other_vector && !(any_struct && is_short_vector(result))) return false;
    if (!vector->count && call->method->owner->arguments.count) {
        adopt_lanes(vector, describe(call->import, call->method->owner));
        return vector->type != IR_VOID;
    }
    adopt_lanes(vector, vector->result);
    return true;
}

static void fetch_operands(VectorCall *vector) {
    IntrinsicCall *call = vector->call;
    for (uint32_t i = 0; i < vector->count; i++)
        if (vector->operands[i].type != IR_VOID && vector->operands[i].type != IR_PTR)
            item_pieces(call->import, call->arguments[i], shape(call->import, call->signature->parameters.items[i]),
                        &vector->operands[i].value);
}

bool give_operand(VectorCall *vector, IrValue *value) {
    Import *import = vector->call->import;
    return give(vector->call, item_typed(import, shape(import, vector->call->signature->result), &value));
}

const char *vector_intrinsic_name(VectorCall *vector, bool is_wide) {
    static const char *const letters[] = {"", "b", "b", "w", "w", "d", "d", "q", "q", "ps", "pd"};
    const char *name = is_wide && vector->rule->wide ? vector->rule->wide : vector->rule->narrow;
    const char *mark = strchr(name, '#');
    if (!mark) return name;
    return arena_printf(vector->builder->arena, "%.*s%s%s", (int)(mark - name), name, letters[vector->lane], mark + 1);
}

// A vector reaches past the field or element whose address it is given, so the place is of no particular kind.
IrAddress vector_memory(VectorCall *vector, uint32_t index) {
    IrAddress address = item_dereference(vector->call->import, vector->call->arguments[index]);
    if (address.alias != ALIAS_ANY) address.alias = address.alias == ALIAS_LENGTH ? ALIAS_ANY : ALIAS_UNKNOWN;
    address.flags = IR_UNALIGNED;
    return address;
}

static bool expand_rule(VectorCall vector) {
    uint32_t flags = vector.rule->flags;
    if (!(flags & RULE_LOWEST_LANE)) return vector.rule->expand(&vector);
    IrValue *upper = vector_operand(&vector, 0);
    if (flags & RULE_UNARY) {
        vector.operands[0] = vector.operands[vector.count - 1];
        vector.count = 1;
    }
    if (!vector.rule->expand(&vector)) return false;
    uint8_t sources[] = {(uint8_t)vector_lane_count(&vector), 1, 2, 3};
    return give_operand(
        &vector, ir_shuffle(vector.builder, IR_V128, vector.lane, upper, vector.call->result.pieces[0], sources));
}

// The body of a method whose immediate may be anything, which is a jump table as on .NET.
static bool expand_every_immediate(VectorCall vector) {
    enum { IMMEDIATES = 256 };
    IrBuilder *builder = vector.builder;
    Import *import = vector.call->import;
    Operand *immediate = &vector.operands[vector.count - 1];
    IrBlock *cases[IMMEDIATES], *done = ir_new_block(builder, NULL);
    bool is_first[IMMEDIATES];
    for (uint32_t i = 0; i < IMMEDIATES; i++) {
        uint32_t least = least_equal_immediate(&vector, i);
        is_first[i] = least == i;
        cases[i] = is_first[i] ? ir_new_block(builder, NULL) : cases[least];
    }
    Type *type = vector.call->signature->result;
    IrAddress result = new_temporary(import, type);
    ir_switch(builder, immediate->value, IMMEDIATES, cases);
    for (uint32_t i = 0; i < IMMEDIATES; i++) {
        if (!is_first[i]) continue;
        ir_start_block(builder, cases[i]);
        immediate->value = ir_constant(builder, IR_I32, i);
        expand_rule(vector);
        store_value(import, type, result, vector.call->result);
        ir_jump(builder, done);
    }
    ir_start_block(builder, done);
    return give(vector.call, load_value(import, type, result));
}

static bool try_rule(VectorCall vector) {
    if (!(vector.rule->lanes & (1U << vector.lane))) return false;
    if (vector.rule->flags & RULE_BYTES) vector.lane = IR_LANE_U8;
    if (!(vector.rule->flags & RULE_IMMEDIATE) || vector_operand(&vector, vector.count - 1)->op == IR_CONSTANT)
        return expand_rule(vector);
    const Symbol *caller = vector.call->import->symbol;
    return caller->kind == SYMBOL_METHOD && caller->method == vector.call->method && expand_every_immediate(vector);
}

typedef struct {
    Intrinsic intrinsic;
    const VectorRule *first;
} RuleIntrinsic;

static bool expand_by_rules(IntrinsicCall *call) {
    const VectorRule *first = ((const RuleIntrinsic *)call->intrinsic)->first;
    VectorCall vector = {.call = call, .builder = call->builder, .rule = first};
    if (!describe_call(&vector)) return false;
    fetch_operands(&vector);
    for (; vector.rule->name && strcmp(vector.rule->name, first->name) == 0; vector.rule++)
        if (try_rule(vector)) return true;
    return false;
}

static const Intrinsic *find_rules(Importer *importer, const VectorRule *rule, const char *name) {
    while (rule->name && strcmp(rule->name, name) != 0) rule++;
    if (!rule->name) return NULL;
    RuleIntrinsic found = {{.expand = expand_by_rules}, rule};
    return arena_copy(&importer->arena, &found, sizeof found);
}

// A method of an instruction set calls itself, and relies on the compiler to know better.
static bool expand_absent_instruction(IntrinsicCall *call) {
    Failure failure = {.kind = FAILURE_NONE};
    fail(&failure, FAILURE_NOT_SUPPORTED, "Operation is not supported on this platform.");
    throw_failure(call->import, &failure);
    return give(call, shape(call->import, call->signature->result)->size
                          ? item_zero(call->import, call->signature->result)
                          : (Item){0});
}

// The JIT has no vector instructions, so it calls the image's copy of the method. That is not there if it has to
// compile the method itself.
static bool expand_precompiled(IntrinsicCall *call) {
    Import *import = call->import;
    if (call->method == import->symbol->method && import->symbol->kind == SYMBOL_METHOD) {
        fail(&import->failure, FAILURE_NOT_SUPPORTED,
             "cilc did not compile %s, and cannot compile a hardware intrinsic at run time.",
             method_display_name(call->method));
        import_abandon(import);
    }
    IrValue *code = ir_symbol(call->builder, IR_PTR, symbol_of_method(import->symbols, SYMBOL_METHOD, call->method), 0);
    return give(call, call_code(import, abi_of_method(&import->importer->shapes, call->method), code, call->arguments));
}

// No name binds to a plug-in or an emitted assembly, for which the image has no hardware intrinsics.
static bool is_embedded(Assembly *assembly) {
    return assembly->is_framework ||
           assembly_load(assembly->system, assembly->name, &(Failure){0}) == assembly->manifest;
}

static bool expand_support_at_run_time(IntrinsicCall *call) {
    return give_integer(call, is_embedded(call->import->context->owner->assembly));
}

// Vectors take their software bodies, so scalar loops are faster. But the application must get one answer everywhere,
// and so must the vector types, some of whose results depend on it.
static bool expand_acceleration_at_run_time(IntrinsicCall *call) {
    Type *asker = call->import->context->owner;
    bool is_vector = text_starts_with(asker->name, "Vector");
    return give_integer(call, asker->assembly->is_framework ? is_vector : is_embedded(asker->assembly));
}

static const Intrinsic *answer(bool value) {
    static const Intrinsic answers[] = {{.expand = expand_constant}, {.expand = expand_constant, .variant = true}};
    return &answers[value];
}

typedef struct {
    const char *name;
    uint32_t level; // The x86-64 level from which it is supported, or accelerated.
    const VectorRule *rules;
} VectorClass;

enum { NO_LEVEL = 99 };

// clang-format off
static const VectorClass x86_classes[] = {
    {"X86Base", 2, x86_integer_rules}, {"Popcnt", 2, x86_integer_rules},
    {"Sse", 2, x86_rules}, {"Sse2", 2, x86_rules}, {"Sse3", 2, x86_rules}, {"Ssse3", 2, x86_rules},
    {"Sse41", 2, x86_rules}, {"Sse42", 2, x86_rules},
    {"Avx", 3, x86_rules}, {"Avx2", 3, x86_rules}, {"Fma", 3, x86_rules},
    {"Bmi1", 3, x86_integer_rules}, {"Bmi2", 3, x86_integer_rules}, {"Lzcnt", 3, x86_integer_rules},
    {NULL, NO_LEVEL, NULL},
};

static const VectorClass portable_classes[] = {
    {"Vector", 2, portable_rules},    {"Vector`1", 2, portable_rules},
    {"Vector128", 2, portable_rules}, {"Vector128`1", 2, portable_rules},
    {"Vector256", 3, portable_rules}, {"Vector256`1", 3, portable_rules},
    {NULL, NO_LEVEL, NULL},
};
// clang-format on

// NULL if the processor lacks the class.
static const VectorRule *rules_of_class(Importer *importer, const VectorClass *class, const char *name) {
    while (class->name && strcmp(class->name, name) != 0) class++;
    return class->level <= importer->options.cpu_level ? class->rules : NULL;
}

static const Intrinsic *find_x86(Importer *importer, const char *class, const char *name) {
    static const Intrinsic absent = {.expand = expand_absent_instruction}, precompiled = {.expand = expand_precompiled};
    const VectorRule *rules = rules_of_class(importer, x86_classes, class);
    static const Intrinsic support = {.expand = expand_support_at_run_time};
    if (strcmp(name, "get_IsSupported") == 0)
        return rules && importer->options.is_at_run_time ? &support : answer(rules);
    const Intrinsic *intrinsic = rules ? find_rules(importer, rules, name) : &absent;
    return rules && intrinsic && importer->options.is_at_run_time ? &precompiled : intrinsic;
}

static const Intrinsic *find_portable(Importer *importer, const char *class, const char *name) {
    const VectorRule *rules = rules_of_class(importer, portable_classes, class);
    static const Intrinsic acceleration = {.expand = expand_acceleration_at_run_time};
    if (strcmp(name, "get_IsHardwareAccelerated") == 0)
        return rules && importer->options.is_at_run_time ? &acceleration : answer(rules);
    if (importer->options.is_at_run_time) return NULL;
    // What implements ISimdVector is the plain method under a longer name.
    const char *dot = strrchr(name, '.');
    if (dot) name = dot + 1;
    return rules ? find_rules(importer, rules, strncmp(name, "As", 2) == 0 ? "As" : name) : NULL;
}

const Intrinsic *find_vector_intrinsic(Importer *importer, Method *method) {
    Type *outer = method->owner;
    while (type_enclosing(outer)) outer = type_enclosing(outer);
    if (!(method->flags & METHOD_STATIC) || outer->assembly != type_system_core_library(outer->system)) return NULL;
    if (strcmp(outer->name_space, X86_NAME_SPACE) == 0) return find_x86(importer, outer->name, method->name);
    bool is_vector = text_starts_with(method->owner->name, "Vector");
    return is_vector ? find_portable(importer, method->owner->name, method->name) : NULL;
}

MethodList import_hardware_intrinsics(Importer *importer, Arena *arena) {
    Assembly *core = type_system_core_library(importer->options.types);
    VEC(Method *) found = {0};
    for (const VectorClass *class = x86_classes; class->name; class++) {
        if (class->level > importer->options.cpu_level) continue;
        Type *outer = assembly_find_type(core, X86_NAME_SPACE, class->name);
        Type *types[] = {outer, type_find_nested(outer, "X64")};
        for (size_t i = 0; i < COUNT_OF(types); i++) {
            MethodList methods = type_methods(types[i]);
            EACH (method, methods)
                if (((*method)->flags & METHOD_STATIC) && !(*method)->arguments.count) VEC_PUSH(arena, found, *method);
        }
    }
    return (MethodList){found.items, found.count};
}
