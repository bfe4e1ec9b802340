// Decides each type once, and answers questions about the results.
#include <stdlib.h>

#include "compiler/evaluate/evaluation.h"
#include "metadata/types/source.h"

enum { MAX_STEPS = 1 << 20, MAX_NESTED_TYPES = 32 };

typedef struct {
    bool is_evaluated; // Not yet while the constructor runs, so every type on a cycle fails.
    const char *obstacle;
} Outcome;

Evaluator *evaluator_create(const ImporterOptions *options, Failure *failure) {
    ImporterOptions plain = *options;
    plain.build_time = (BuildTimeValues){0};
    plain.debugging = DEBUGGING_OFF;
    Importer *importer = importer_create(&plain, failure);
    if (!importer) return NULL;
    Evaluator *evaluator = calloc(1, sizeof *evaluator);
    if (!evaluator) abort();
    *evaluator = (Evaluator){.importer = importer, .types = options->types, .symbols = options->symbols};
    evaluator->leaves_source = options->debugging == DEBUGGING_STEPS;
    return evaluator;
}

void evaluator_destroy(Evaluator *evaluator) {
    importer_destroy(evaluator->importer);
    arena_release(&evaluator->arena);
    free(evaluator);
}

void give_up(Evaluation *evaluation, const char *reason) {
    const Symbol *function = evaluation->function;
    evaluation->obstacle =
        function ? arena_printf(&evaluation->evaluator->arena, "%s, in \"%s\"", reason, function->name) : reason;
    longjmp(evaluation->escape, 1);
}

void spend_steps(Evaluation *evaluation, uint64_t steps) {
    evaluation->steps += steps;
    if (evaluation->steps > MAX_STEPS) give_up(evaluation, "takes too long");
}

static void run(Evaluation *evaluation, Method *constructor) {
    if (setjmp(evaluation->escape) != 0) return;
    Evaluator *evaluator = evaluation->evaluator;
    if (evaluator->nesting > MAX_NESTED_TYPES) give_up(evaluation, "is needed by too long a chain of others");
    if (evaluator->leaves_source && method_has_source(constructor)) give_up(evaluation, "may have a breakpoint");
    Value results[IR_MAX_RESULTS];
    interpret(evaluation, symbol_of_method(evaluator->symbols, SYMBOL_METHOD, constructor), NULL, 0, results);
    keep_results(evaluation);
}

static bool evaluate(void *context, Type *type) {
    Evaluator *evaluator = context;
    Outcome *outcome = map_get(&evaluator->outcomes, MAP_KEY(type, 0));
    if (outcome) return outcome->is_evaluated;
    Method *constructor = type->is_open ? NULL : import_static_constructor(evaluator->importer, type);
    if (!constructor) return false;
    outcome = ARENA_NEW(&evaluator->arena, Outcome);
    map_put(&evaluator->arena, &evaluator->outcomes, MAP_KEY(type, 0), outcome);

    Evaluation evaluation = {.evaluator = evaluator, .type = type};
    evaluator->nesting++;
    run(&evaluation, constructor);
    evaluator->nesting--;
    arena_release(&evaluation.scratch);
    *outcome = (Outcome){.is_evaluated = !evaluation.obstacle, .obstacle = evaluation.obstacle};
    return outcome->is_evaluated;
}

void require_initialized(Evaluation *evaluation, Type *type) {
    Evaluator *evaluator = evaluation->evaluator;
    if (type == evaluation->type || !import_static_constructor(evaluator->importer, type)) return;
    if (!evaluate(evaluator, type)) give_up(evaluation, "needs a static constructor that must wait for run time");
}

const DataObject *evaluator_contents(Evaluator *evaluator, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_STATIC) evaluate(evaluator, symbol->field->owner);
    return map_get(&evaluator->contents, MAP_KEY(symbol, 0));
}

const char *evaluator_obstacle(const Evaluator *evaluator, Type *type) {
    const Outcome *outcome = map_get(&evaluator->outcomes, MAP_KEY(type, 0));
    return outcome ? outcome->obstacle : NULL;
}

static bool read_constant(void *context, const Symbol *symbol, uint32_t offset, IrType type, BuildTimeValue *value) {
    const DataObject *object = evaluator_contents(context, symbol);
    uint32_t size = ir_type_size(type);
    if (!object || size > sizeof(int64_t) || offset + size > object->size) return false;
    EACH (relocation, object->relocations) {
        if (relocation->offset + sizeof(void *) <= offset || relocation->offset >= offset + size) continue;
        *value = (BuildTimeValue){relocation->target, relocation->addend};
        return relocation->kind == RELOCATION_ADDRESS && relocation->offset == offset && ir_is_pointer(type);
    }
    *value = (BuildTimeValue){.bits = read_bits(object->bytes + offset, type)};
    return true;
}

BuildTimeValues evaluator_values(Evaluator *evaluator) {
    return (BuildTimeValues){.context = evaluator, .evaluate = evaluate, .read = read_constant};
}
