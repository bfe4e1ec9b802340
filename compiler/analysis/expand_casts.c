// Type tests, in constant time: a few comparisons of the header, or one bit of the object's method table.
#include <stddef.h>

#include "compiler/analysis/expansion.h"
#include "compiler/import/table_facts.h"

static IrValue *compare_with_classes(Expansion *expansion, IrValue *object, TypeList classes) {
    IrBuilder *builder = &expansion->builder;
    IrValue *header = ir_load_header(builder, object), *matches = ir_constant(builder, IR_I32, 0);
    EACH (class, classes)
        matches = ir_binary(builder, IR_OR, matches,
                            ir_compare(builder, IR_EQ, header, table_symbol(expansion, IR_HEADER, *class)));
    return matches;
}

static IrValue *test_bit(IrBuilder *builder, IrValue *base, size_t offset, uint32_t mask) {
    return ir_compare_constant(
        builder, IR_NE, ir_binary_constant(builder, IR_AND, load_constant(builder, IR_U8, base, offset), mask), 0);
}

static IrValue *test_object(Expansion *expansion, IrValue *object, Type *target) {
    IrBuilder *builder = &expansion->builder;
    CastTest test = world_cast_test(expansion->expander->world, target);
    if (test.bit == NO_CAST_BIT) return compare_with_classes(expansion, object, test.classes);
    IrValue *table = ir_load_table(builder, object);
    IrValue *bits = load_constant(builder, IR_PTR, table, offsetof(CilcMethodTable, cast_bits));
    IrValue *passes = test_bit(builder, bits, test.bit / 8, 1U << (test.bit % 8));
    if (test.is_complete) return passes;

    IrSlot *result = ir_new_scalar_slot(builder, IR_I32);
    ir_store_slot(builder, result, passes);
    IrBlock *after =
        begin_if(builder, test_bit(builder, table, offsetof(CilcMethodTable, traits), CILC_TRAIT_MADE_AT_RUN_TIME));
    IrValue *wanted = table_symbol(expansion, IR_PTR, target);
    IrValue *answer = call_external(expansion, "cilc_can_cast", IR_I32, IR_PURE | IR_COLD, IR_LIST(table, wanted));
    ir_store_slot(builder, result, ir_narrow(builder, IR_U8, answer));
    end_if(builder, after);
    return ir_load_slot(builder, result);
}

IrValue *expand_is_instance(Expansion *expansion, const IrValue *test) {
    CastTest facts = world_cast_test(expansion->expander->world, test->class_type);
    if (facts.is_complete && !facts.classes.count) return ir_constant(&expansion->builder, IR_I32, 0);
    return test_unless_null(expansion, test, test_object);
}

// An array of exactly the declared type takes the value, and nearly every array is one.
void expand_check_store(Expansion *expansion, const IrValue *check) {
    const World *world = expansion->expander->world;
    Type *declared = check->class_type;
    if (!declared || !world_is_constructed(world, declared)) {
        check_store_unless(expansion, check, NULL);
        return;
    }
    CastTest arrays = world_cast_test(world, declared);
    if (!arrays.is_complete || arrays.classes.count != 1) check_store_unless(expansion, check, declared);
}
