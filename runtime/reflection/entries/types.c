// Types: their interfaces, variables and instantiations.
#include <pthread.h>
#include <stdlib.h>

#include "metadata/types/constraints.h"
#include "metadata/types/names.h"
#include "runtime/fatal.h"
#include "runtime/reflection/entries/entries.h"

// Not a thread-local: those of a library come out of the little room that glibc keeps for dlopen.
static pthread_key_t failure_key;

static void create_failure_key(void) {
    if (pthread_key_create(&failure_key, free) != 0) cilc_fatal("The process has no thread-specific key left.");
}

static Failure *thread_failure(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_failure_key);
    Failure *failure = pthread_getspecific(failure_key);
    if (failure) return failure;
    failure = calloc(1, sizeof *failure);
    if (!failure || pthread_setspecific(failure_key, failure) != 0) cilc_fatal("Out of memory.");
    return failure;
}

Failure *cilc_reflect_new_failure(void) {
    Failure *failure = thread_failure();
    failure->kind = FAILURE_NONE;
    return failure;
}

const Failure *cilc_reflect_last_failure(void) {
    return thread_failure();
}

// Nearly every question ends here, so a second one does not wait for the loader's lock, which the JIT holds for long.
TableRef cilc_reflect_load_type(Type *type) {
    TableRef table = __atomic_load_n(&type->loaded_table, __ATOMIC_ACQUIRE);
    if (table || !type_load(type, cilc_reflect_new_failure())) return table;
    table = cilc_table_of_type(type);
    __atomic_store_n(&type->loaded_table, table, __ATOMIC_RELEASE);
    return table;
}

Type *cilc_reflect_parent(TableRef table) {
    return type_parent(cilc_type_of_table(table));
}

// CoreLib adds a vector's generic interfaces itself.
TypeList cilc_reflect_interfaces(TableRef table) {
    Type *type = cilc_type_of_table(table);
    return type_interfaces(type_is_array(type) ? type_parent(type) : type);
}

// NULL past the last.
Type *cilc_reflect_constraint(TableRef table, uint32_t index) {
    Type *variable = cilc_type_of_table(table);
    return index < variable_constraint_count(variable) ? variable_constraint(variable, index) : NULL;
}

Method *cilc_reflect_declaring_method(TableRef variable) {
    return variable_declaring_method(cilc_type_of_table(variable));
}

// The context is a type, and a method or NULL.
bool cilc_reflect_variable_accepts(TableRef variable, TableRef argument, TableRef type, Method *method) {
    return variable_accepts(cilc_type_of_table(variable), cilc_type_of_table(argument),
                            type ? cilc_type_of_table(type)->arguments : (TypeList){0},
                            method ? method->arguments : (TypeList){0});
}

bool cilc_reflect_converts_by_constraints(TableRef from, TableRef to) {
    return type_converts_by_constraints(cilc_type_of_table(from), cilc_type_of_table(to));
}

TableRef cilc_reflect_instantiate_type(TableRef table, const TableRef *tables, uint32_t count) {
    Type *definition = cilc_type_of_table(table);
    TYPES_OF_TABLES(arguments, tables, count);
    for (uint32_t i = 0; i < count; i++) {
        Type *variable = definition->arguments.items[i];
        if (variable_accepts(variable, arguments.items[i], arguments, (TypeList){0})) continue;
        fail_for_constraint(cilc_reflect_new_failure(), definition, i, arguments.items[i]);
        return NULL;
    }
    return cilc_reflect_load_type(type_instantiate(definition, arguments));
}

bool cilc_reflect_is_unmanaged_function_pointer(TableRef table) {
    const Signature *signature = cilc_type_of_table(table)->signature;
    return signature && signature->convention == CONVENTION_UNMANAGED;
}
