// Virtual calls that the compiler did not foresee, and the tables of types that it did not construct.
#include "compiler/import/table_facts.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/names.h"
#include "runtime/abi/program.h"
#include "runtime/reflection/loader_state.h"

enum { CACHE_BITS = 12, NEW_MAP_SIZE = 16, OBJECT_SLOT_COUNT = 4 };

// The key is a dispatch key or a Method.
typedef struct {
    const CilcMethodTable *table;
    uint64_t key;
    const void *code;
} Answer;

static Map answers, methods_by_key;
static const Answer *recent[1 << CACHE_BITS]; // Read without the lock.

static const Answer **recent_place(const CilcMethodTable *table, uint64_t key) {
    return &recent[((uintptr_t)table ^ key * 31) * 0x9E3779B97F4A7C15U >> (64 - CACHE_BITS)];
}

static const void *recall(const CilcMethodTable *table, uint64_t key) {
    const Answer **place = recent_place(table, key), *answer = __atomic_load_n(place, __ATOMIC_ACQUIRE);
    if (answer && answer->table == table && answer->key == key) return answer->code;
    LOADER_LOCK();
    answer = map_get(&answers, MAP_KEY(table, key));
    if (answer) __atomic_store_n(place, answer, __ATOMIC_RELEASE);
    return answer ? answer->code : NULL;
}

static const void *remember(const CilcMethodTable *table, uint64_t key, const void *code) {
    if (code)
        map_put(&cilc_loader_arena, &answers, MAP_KEY(table, key),
                arena_copy(&cilc_loader_arena, &(Answer){table, key, code}, sizeof(Answer)));
    return code;
}

static const Symbol *target_of(const CilcMethodTable *table, Method *method) {
    return import_dispatch_target(cilc_loader_importer(), cilc_type_of_table(table), method);
}

const void *cilc_virtual_code(const CilcMethodTable *table, Method *method, Failure *failure) {
    const void *code = recall(table, (uintptr_t)method);
    if (code) return code;
    LOADER_LOCK();
    return remember(table, (uintptr_t)method, cilc_symbol_address(target_of(table, method), failure));
}

int32_t cilc_dispatch_slot(Method *method) {
    int32_t slot = method_slot(method);
    return slot != NO_SLOT && cilc_directory_find(table_dispatch_key(method)) ? slot : NO_SLOT;
}

uint64_t cilc_dispatch_key(Method *method) {
    LOADER_LOCK();
    uint64_t key = table_dispatch_key(method);
    map_put(&cilc_loader_arena, &methods_by_key, MAP_KEY(key, 0), method);
    return key;
}

static const Symbol *target_of_key(const CilcMethodTable *table, uint64_t key) {
    Type *type = cilc_type_of_table(table);
    if (key == CILC_KEY_NATIVE_TYPE) return import_native_description(cilc_loader_importer(), type);
    if (key == CILC_KEY_MULTICAST_THUNK) {
        Method *invoke = type_find_method(type, "Invoke");
        return invoke ? symbol_of_method(cilc_loader_symbols(), SYMBOL_MULTICAST_THUNK, invoke) : NULL;
    }
    const CilcDirectoryEntry *entry = cilc_directory_find(key);
    Method *method = entry ? cilc_described_method(entry->description) : map_get(&methods_by_key, MAP_KEY(key, 0));
    return method && type_can_cast(type, method->owner) ? target_of(table, method) : NULL;
}

// Compiled code reads an entry's two words in either order, so a map is never changed, only replaced.
static void add_to_map(const CilcMethodTable *table, CilcDispatchEntry entry) {
    size_t place = (entry.key & table->dispatch_mask) / sizeof entry;
    if (table->dispatch[place].key) return;
    CilcDispatchEntry *map = arena_copy(&cilc_loader_arena, table->dispatch, table->dispatch_mask + sizeof entry);
    map[place] = entry;
    __atomic_store_n(&((CilcMethodTable *)table)->dispatch, map, __ATOMIC_RELEASE);
}

const void *cilc_dispatch_by_key(const CilcMethodTable *table, uint64_t key) {
    const void *code = recall(table, key);
    if (code) return code;
    LOADER_LOCK();
    const Symbol *target = target_of_key(table, key);
    code = target ? cilc_symbol_address(target, &(Failure){0}) : NULL;
    if (code) add_to_map(table, (CilcDispatchEntry){key, code});
    return remember(table, key, code);
}

// Compiled code tests a cast bit before it sees that the table was made at run time, so any bits will do.
static void give_empty_map(CilcMethodTable *table) {
    static const CilcDispatchEntry empty[NEW_MAP_SIZE];
    table->dispatch = empty;
    table->dispatch_mask = sizeof empty - sizeof *empty;
    table->cast_bits = cilc_program.array_table->cast_bits;
}

void cilc_finish_array_table(CilcMethodTable *table) {
    give_empty_map(table);
    for (int i = 0; i < OBJECT_SLOT_COUNT; i++) table->slots[i] = cilc_program.array_table->slots[i];
}

static void give_finalizer(CilcMethodTable *table, Method *finalizer) {
    CilcTypeInfo *info =
        arena_copy(&cilc_loader_arena, table->info, sizeof *info + table->info->argument_count * sizeof(void *));
    info->finalizer =
        (void (*)(CilcObject *))cilc_code_or_thrower(symbol_of_method(cilc_loader_symbols(), SYMBOL_METHOD, finalizer));
    __atomic_store_n(&table->info, info, __ATOMIC_RELEASE);
}

static bool check_extensible(Type *supertype, Type *type, Failure *failure) {
    if (supertype->assembly->is_framework || !cilc_directory_find(closed_type_key(cilc_loader_symbols(), supertype)))
        return true;
    return fail(failure, FAILURE_NOT_SUPPORTED,
                "cilc cannot make objects of %s: it compiled %s as having no other subtypes, since no code of the "
                "application refers to AssemblyLoadContext or another way to add them.",
                type_display_name(type), type_display_name(supertype));
}

static bool check_supertypes(Type *type, Failure *failure) {
    for (Type *parent = type_parent(type); parent; parent = type_parent(parent))
        if (!check_extensible(parent, type, failure)) return false;
    TypeList interfaces = type_interfaces(type);
    EACH (interface, interfaces)
        if (!check_extensible(*interface, type, failure)) return false;
    return true;
}

// No object of the type exists yet, so nothing reads what is written here.
bool cilc_prepare_objects(const CilcMethodTable *table, Failure *failure) {
    LOADER_LOCK();
    Type *type = cilc_type_of_table(table);
    if (!(table->traits & CILC_TRAIT_UNFORESEEN) || !type_can_have_objects(type)) return true;
    if (!type_load(type, failure) || !check_supertypes(type, failure)) return false;
    CilcMethodTable *unfinished = (CilcMethodTable *)table;
    give_empty_map(unfinished);
    MethodList slots = type_slots(type);
    for (uint32_t i = 0; i < slots.count; i++)
        unfinished->slots[i] = cilc_code_or_thrower(target_of(table, slots.items[i]));
    if (type_finalizer(type)) give_finalizer(unfinished, type_finalizer(type));
    __atomic_store_n(&unfinished->traits, table->traits & ~CILC_TRAIT_UNFORESEEN, __ATOMIC_RELEASE);
    return true;
}
