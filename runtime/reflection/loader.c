// The loader starts when it is first asked for something, so a program pays nothing until it reflects.
#include <pthread.h>

#include "metadata/types/cast.h"
#include "runtime/abi/program.h"
#include "runtime/fatal.h"
#include "runtime/reflection/loader_state.h"

Arena cilc_loader_arena;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_once_t started = PTHREAD_ONCE_INIT, importer_started = PTHREAD_ONCE_INIT;
static TypeSystem *types;
static SymbolTable *symbols;
static Importer *importer;

void cilc_loader_lock(void) {
    pthread_mutex_lock(&lock);
}

void cilc_loader_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void start(void) {
    Failure failure = {0};
    types = type_system_create(cilc_locate_embedded, NULL, &failure);
    if (!types) cilc_fatal("The program's metadata is damaged: %s", failure.message);
    type_system_set_vector_size(types, cilc_metadata.vector_size);
    symbols = symbol_table_create();
}

TypeSystem *cilc_loader_types(void) {
    pthread_once(&started, start);
    return types;
}

SymbolTable *cilc_loader_symbols(void) {
    pthread_once(&started, start);
    return symbols;
}

static bool is_initialized(void *context, Type *type) {
    (void)context;
    const CilcClassInit *state = cilc_directory_address(symbol_of_type(symbols, SYMBOL_CLASS_INIT, type));
    return state && __atomic_load_n(&state->done, __ATOMIC_ACQUIRE);
}

// It takes no lock but the type system's, so a thread that holds the loader's may wait for it.
static void start_importer(void) {
    ImporterOptions options = {
        .types = cilc_loader_types(),
        .symbols = symbols,
        .overlay = cilc_embedded_assembly(cilc_metadata.overlay),
        .entry_point = cilc_described_method(cilc_metadata.entry_point),
        .settings = {cilc_program.settings, (uint32_t)cilc_program.setting_count},
        .cpu_level = (uint32_t)cilc_program.cpu_level,
        .build_time = {.evaluate = is_initialized},
        .has_metadata = true,
        .allows_jit = cilc_program.jit,
        .is_at_run_time = true,
    };
    Failure failure = {0};
    importer = importer_create(&options, &failure);
    if (!importer) cilc_fatal("The program's metadata is damaged: %s", failure.message);
}

Importer *cilc_loader_importer(void) {
    pthread_once(&importer_started, start_importer);
    return importer;
}

const CilcMethodTable *cilc_table_of_type(Type *type) {
    return cilc_symbol_address(symbol_of_type(cilc_loader_symbols(), SYMBOL_METHOD_TABLE, type), NULL);
}

const void *cilc_method_code(Method *method, Failure *failure) {
    return cilc_symbol_address(symbol_of_method(cilc_loader_symbols(), SYMBOL_METHOD, method), failure);
}

const void *cilc_reflect_deferred_code(CilcMember *member, Failure *failure) {
    const void *code = __atomic_load_n(&member->code, __ATOMIC_ACQUIRE);
    if (code) return code;
    code = cilc_method_code(cilc_member_of(member).method, failure);
    __atomic_store_n(&member->code, code, __ATOMIC_RELEASE);
    return code;
}

CilcClassInit *cilc_class_init_of(Type *type) {
    if (type->kind != TYPE_NAMED || type->is_open || !type_static_constructor(type)) return NULL;
    const Symbol *symbol = symbol_of_type(symbols, SYMBOL_CLASS_INIT, type);
    CilcClassInit *listed = cilc_directory_address(symbol);
    if (listed || !import_static_constructor(cilc_loader_importer(), type)) return listed;
    return cilc_symbol_address(symbol, NULL);
}

CilcClassInit *cilc_class_init_of_table(const CilcMethodTable *table) {
    return cilc_class_init_of(cilc_type_of_table(table));
}

static bool can_cast(const CilcMethodTable *table, const CilcMethodTable *target) {
    return type_can_cast(cilc_type_of_table(table), cilc_type_of_table(target));
}

static const CilcMethodTable *composite_type(uint32_t kind, const CilcMethodTable *table, uint32_t rank) {
    Type *element = cilc_type_of_table(table);
    return cilc_table_of_type(kind == ELEMENT_SZARRAY ? type_vector_of(element)
                              : kind == ELEMENT_ARRAY ? type_array_of(element, rank)
                              : kind == ELEMENT_PTR   ? type_pointer_to(element)
                                                      : type_byref_to(element));
}

const CilcLoaderHooks cilc_loader_hooks = {
    .can_cast = can_cast,
    .dispatch = cilc_dispatch_by_key,
    .composite_type = composite_type,
    .assembly_count = cilc_loaded_assembly_count,
    .assembly_at = cilc_loaded_assembly_at,
    .roots = &cilc_loader_roots,
};
