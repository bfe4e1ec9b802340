// Models of the runtime's functions whose effects stay within the cells. A call of any other ends the evaluation: that
// covers native code, locks, identity hashes, handles and the environment.
#include "compiler/evaluate/evaluation.h"
#include "metadata/types/cast.h"

static Value allocate(Evaluation *evaluation, const Value *arguments) {
    return new_object(evaluation, arguments[0]);
}

static Value allocate_array(Evaluation *evaluation, const Value *arguments) {
    return new_array(evaluation, arguments[0], as_number(evaluation, arguments[1]));
}

static Value can_cast(Evaluation *evaluation, const Value *arguments) {
    return number(type_can_cast(type_of_table(evaluation, arguments[0]), type_of_table(evaluation, arguments[1])));
}

static Value move_references(Evaluation *evaluation, const Value *arguments) {
    memory_copy(evaluation, arguments[0], arguments[1], (uint64_t)as_number(evaluation, arguments[2]));
    return number(0);
}

static Value clear_references(Evaluation *evaluation, const Value *arguments) {
    memory_fill(evaluation, arguments[0], 0, (uint64_t)as_number(evaluation, arguments[1]));
    return number(0);
}

static Value exchange_reference(Evaluation *evaluation, const Value *arguments) {
    Value old = memory_load(evaluation, IR_REF, arguments[0]);
    memory_store(evaluation, IR_REF, arguments[0], arguments[1]);
    return old;
}

static Value compare_exchange_reference(Evaluation *evaluation, const Value *arguments) {
    Value old = memory_load(evaluation, IR_REF, arguments[0]);
    return are_equal(evaluation, old, arguments[2]) ? exchange_reference(evaluation, arguments) : old;
}

Value call_runtime_model(Evaluation *evaluation, const Symbol *function, const Value *arguments, uint32_t count) {
    static const struct {
        const char *name;
        uint32_t count;
        Value (*model)(Evaluation *, const Value *);
    } models[] = {
        {"cilc_allocate", 1, allocate},
        {"cilc_allocate_array", 2, allocate_array},
        {"cilc_can_cast", 2, can_cast},
        {"cilc_move_references", 3, move_references},
        {"cilc_clear_references", 2, clear_references},
        {"cilc_exchange_reference", 2, exchange_reference},
        {"cilc_compare_exchange_reference", 3, compare_exchange_reference},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (models[i].count == count && strcmp(models[i].name, function->name) == 0)
            return models[i].model(evaluation, arguments);
    give_up(evaluation, arena_printf(&evaluation->scratch, "calls %s", function->name));
}
