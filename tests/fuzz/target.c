// The libFuzzer target: takes its input for an assembly or a PDB, and asks of it all that a compilation could.
//
// Any answer is fine, a refusal too. What counts is that it comes soon, in little memory, and as valid IR.
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/import/importer.h"
#include "compiler/import/table_facts.h"
#include "compiler/ir/verify.h"
#include "metadata/reader/pdb.h"
#include "metadata/support/map.h"
#include "metadata/types/attributes.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

// Loading the framework costs as much as dozens of inputs, so they share it. An input sees nothing of the others.
enum { INPUTS_PER_SESSION = 200 };

// Generic recursion makes functions without end. The compiler's own budget for it is too large to spend on each input.
enum { MAX_FUNCTIONS = 400 };

typedef struct {
    Arena arena;
    ImporterOptions options;
    Importer *importer;
    uint32_t input_count;
    uint8_t *inputs[INPUTS_PER_SESSION]; // Each has its own allocation, for AddressSanitizer to guard.
} Session;

typedef struct {
    Session *session;
    Assembly *assembly;
    Arena arena;
    Map seen;
    VEC(const Symbol *) pending;
} Visit;

static AssemblyLocation locate(void *context, const char *name) {
    const char *path = arena_printf(&((Session *)context)->arena, CILC_FRAMEWORK_DIR "/%s.dll", name);
    return (AssemblyLocation){.path = !strchr(name, '/') && access(path, R_OK) == 0 ? path : NULL,
                              .is_framework = true};
}

static void begin_session(Session *session) {
    Failure failure = {0};
    ImporterOptions *options = &session->options;
    AssemblyLocation overlay = {.path = CILC_SUPPORT_DIR "/cilc.corlib-stubs.dll", .is_framework = true};
    *options = (ImporterOptions){
        .types = type_system_create(locate, session, &failure), .symbols = symbol_table_create(), .cpu_level = 3};
    if (!options->types) errx(EXIT_FAILURE, "%s", failure.message);
    type_system_set_vector_size(options->types, 32);
    options->overlay = assembly_open(options->types, overlay, &failure);
    if (options->overlay) session->importer = importer_create(options, &failure);
    if (!session->importer) errx(EXIT_FAILURE, "%s", failure.message);
}

static void end_session(Session *session) {
    importer_destroy(session->importer);
    symbol_table_destroy(session->options.symbols);
    type_system_destroy(session->options.types);
    for (uint32_t i = 0; i < session->input_count; i++) free(session->inputs[i]);
    arena_release(&session->arena);
    *session = (Session){0};
}

static void want(Visit *visit, const Symbol *symbol) {
    if (map_add(&visit->arena, &visit->seen, MAP_KEY(symbol, 0))) VEC_PUSH(&visit->arena, visit->pending, symbol);
}

// Stand-ins for type parameters: a primitive, a reference and a struct.
static TypeList sample_arguments(Visit *visit, uint32_t count, uint32_t variant) {
    static const KnownType samples[] = {KNOWN_INT32, KNOWN_STRING, KNOWN_RUNTIME_TYPE_HANDLE, KNOWN_DOUBLE};
    Type **types = ARENA_ARRAY(&visit->arena, Type *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = known_type(visit->assembly->system, samples[(variant + i) % COUNT_OF(samples)]);
    return (TypeList){types, count};
}

static Method *close_method(Visit *visit, Method *method, uint32_t variant) {
    uint32_t count = method->arguments.count;
    return count ? method_instantiate(method, sample_arguments(visit, count, variant)) : method;
}

static void visit_method(Visit *visit, Method *method) {
    method_display_name(method);
    method_trace_name(method);
    method_parameter_name(method, 0);
    method_slot(method);
    SymbolTable *symbols = visit->session->options.symbols;
    want(visit, symbol_of_method(symbols, SYMBOL_METHOD, method));
    if (type_is_delegate(method->owner) && method == type_find_method(method->owner, "Invoke"))
        want(visit, symbol_of_method(symbols, SYMBOL_MULTICAST_THUNK, method));
}

static void visit_field(Field *field) {
    Bytes data;
    uint64_t constant;
    field_unique_name(field);
    field_integer_constant(field, &constant);
    field_is_thread_static(field);
    if (!field_load(field, &(Failure){0})) return;
    if (!(field->flags & FIELD_STATIC)) field_offset(field);
    if (field->flags & FIELD_HAS_RVA) field_data(field, &data, &(Failure){0});
}

static void dispatch(Visit *visit, Type *type, MethodList methods) {
    EACH (method, methods) {
        if (!((*method)->flags & METHOD_VIRTUAL)) continue;
        Method *callee = close_method(visit, *method, 0);
        if (!method_load(callee, &(Failure){0})) continue;
        if (callee->flags & METHOD_STATIC) {
            dispatch_resolve(type, callee, &(Failure){0});
            continue;
        }
        const Symbol *target = import_dispatch_target(visit->session->importer, type, callee);
        if (target->kind != SYMBOL_METHOD && target->method->owner->assembly == visit->assembly) want(visit, target);
    }
}

// What the image of a program holds about a type that has objects.
static void visit_loaded_type(Visit *visit, Type *type) {
    type_finalizer(type);
    table_base_size(type);
    table_element_type(type);
    if (type_is_interface(type)) return;
    dispatch(visit, type, type_slots(type));
    TypeList interfaces = type_interfaces(type);
    EACH (interface, interfaces) {
        type_can_cast(type_vector_of(type), type_vector_of(*interface));
        if (!type_is_enum(type)) dispatch(visit, type, type_methods(*interface));
    }
}

// The type system promises harmless answers about a type that does not load.
static void visit_type(Visit *visit, Type *type, uint32_t variant) {
    type_display_name(type);
    type_unique_name(type);
    type_instance_size(type);
    type_reference_offsets(type);
    type_interfaces(type);
    type_slots(type);
    type_is_visible(type);
    if (type_load(type, &(Failure){0})) visit_loaded_type(visit, type);
    FieldList fields = type_fields(type);
    EACH (field, fields) visit_field(*field);
    MethodList methods = type_methods(type);
    EACH (method, methods) {
        visit_method(visit, close_method(visit, *method, variant));
        if ((*method)->arguments.count) visit_method(visit, close_method(visit, *method, variant + 1));
    }
}

// Follows the input's own code: its filters, thunks and instantiations.
static void want_callees(Visit *visit, const IrFunction *function) {
    EACH (region, function->regions)
        if ((*region)->kind == IR_REGION_FILTER) want(visit, (*region)->selector);
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) {
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const Symbol *symbol = value->operands[i]->op == IR_SYMBOL ? value->operands[i]->symbol : NULL;
                if (!symbol || !symbol_is_code(symbol)) continue;
                if (symbol->kind != SYMBOL_METHOD || !symbol->method->owner->assembly->is_framework)
                    want(visit, symbol);
            }
        }
    }
}

static void read_lines(const Metadata *pdb, Arena *arena) {
    for (uint32_t row = 1; row <= table_row_count(pdb, TABLE_METHOD_DEBUG_INFORMATION); row++) {
        SequencePoints points = pdb_sequence_points(pdb, make_token(TABLE_METHOD_DEF, row), arena);
        const SequencePoint *point = sequence_point_at(points, row);
        if (point) pdb_document_name(pdb, point->document, arena);
    }
}

static void visit_assembly(Visit *visit) {
    Assembly *assembly = visit->assembly;
    Bytes text;
    Metadata pdb;
    if (pdb_open(&pdb, assembly->image, CILC_SEED_DIR "/input.dll", &visit->arena)) read_lines(&pdb, &visit->arena);
    assembly_display_name(assembly);
    assembly_entry_point(assembly, &(Failure){0});
    assembly_find_attribute(assembly, "System.Runtime.CompilerServices.ReferenceAssemblyAttribute", NULL);
    assembly_resource_string(assembly, "key", &text);
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        uint32_t arity = type->arguments.count;
        for (uint32_t variant = 0; variant < (arity ? 2 : 1); variant++)
            visit_type(visit, arity ? type_instantiate(type, sample_arguments(visit, arity, variant)) : type, variant);
    }
    for (uint32_t i = 0; i < visit->pending.count && i < MAX_FUNCTIONS; i++) {
        const IrFunction *function = import_function(visit->session->importer, visit->pending.items[i]);
        ir_verify(function);
        want_callees(visit, function);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Session session;
    if (!size) return -1;
    if (session.input_count == INPUTS_PER_SESSION) end_session(&session);
    if (!session.importer) begin_session(&session);

    uint8_t *copy = session.inputs[session.input_count++] = malloc(size);
    if (!copy) abort();
    Bytes contents = {memcpy(copy, data, size), (uint32_t)size};
    const char *label = arena_printf(&session.arena, "input%u.dll", session.input_count);
    Visit visit = {.session = &session,
                   .assembly = assembly_open_bytes(session.options.types, label, contents, &(Failure){0})};
    if (visit.assembly) visit_assembly(&visit);
    Metadata pdb;
    if (metadata_parse(&pdb, contents, &(Failure){0})) read_lines(&pdb, &visit.arena);
    arena_release(&visit.arena);
    return 0;
}
