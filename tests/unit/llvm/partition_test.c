#include "compiler/llvm/partition.h"
#include "tests/unit/llvm/sample.h"

static IrBuilder *const code = &sample.main;

// Two of these do not fit one partition.
static IrBuilder large_function(const char *name) {
    IrBuilder builder = sample_function(name, "l", "l", IR_FUNCTION_NO_INLINE);
    for (int i = 0; i < 21000; i++) ir_binary_constant(&builder, IR_ADD, ir_parameter(&builder, 0), 1);
    return builder;
}

static IrBuilder small_function(const char *name, uint32_t flags) {
    IrBuilder builder = sample_function(name, "l", "l", flags);
    finish(&builder, ir_binary_constant(&builder, IR_MULTIPLY, ir_parameter(&builder, 0), 3));
    return builder;
}

static IrValue *call_with(IrBuilder *builder, const IrBuilder *callee, IrValue *argument) {
    return call(builder, callee, &argument);
}

// Prints whether the function has one address, as two partitions see it.
static void use_from_two_partitions(const IrBuilder *shared) {
    IrValue *addresses[2];
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        IrBuilder user = large_function(i ? "second" : "first");
        print(&user, call_with(&user, shared, ir_parameter(&user, 0)));
        finish(&user, ir_reinterpret(&user, IR_I64, address_of(&user, shared->function->symbol)));
        addresses[i] = call_with(code, &user, opaque(code, IR_I64, 2));
    }
    print(code, ir_compare(code, IR_EQ, addresses[0], addresses[1]));
}

START_TEST(function_is_inlined_across_partitions_and_keeps_one_address) {
    IrBuilder shared = small_function("shared", 0);
    use_from_two_partitions(&shared);
    ck_assert_str_eq(sample_run(), "6 6 1 ");
    ck_assert_uint_ge(sample.objects.count, 3);
    ck_assert_str_eq(sample_shell("cat ir.*.ll | grep 'call.*@shared(' | wc -l"),
                     sample.options.optimize ? "0\n" : "2\n");
}
END_TEST

START_TEST(objects_are_the_same_every_time) {
    IrBuilder shared = small_function("shared", 0);
    use_from_two_partitions(&shared);
    const char *digests[2];
    for (size_t i = 0; i < COUNT_OF(digests); i++) {
        ck_assert(sample_compile(&(Failure){0}));
        digests[i] = sample_shell("cksum *.o && rm *.o");
    }
    ck_assert_str_eq(digests[0], digests[1]);
}
END_TEST

START_TEST(coldness_spreads_up_to_the_first_recursion) {
    IrBuilder once = sample_function("once", "", "", IR_FUNCTION_COLD);
    IrBuilder setup = small_function("setup", 0), message = small_function("message", 0);
    IrBuilder leaf = small_function("leaf", 0), recursive = sample_function("recursive", "l", "l", 0);
    finish(&recursive, call_with(&recursive, &recursive, call_with(&recursive, &leaf, long_value(&recursive, 0))));
    call_with(&once, &recursive, call_with(&once, &setup, long_value(&once, 0)));
    finish(&once, NULL);
    call(code, &once, NULL);
    call_with(code, &message, long_value(code, 0))->flags = IR_COLD;
    finish(code, NULL);

    ProgramGraph graph;
    ck_assert(program_graph_build(&graph, &sample.image, &sample.arena, &(Failure){0}));
    const char *hot = "";
    EACH (node, graph.nodes)
        if (node->is_hot) hot = arena_printf(&sample.arena, "%s%s ", hot, node->function->symbol->name);
    ck_assert_str_eq(hot, "run leaf recursive ");
}
END_TEST

START_TEST(undefined_symbol_is_refused_by_name) {
    ir_call_symbol(code, sample_symbol(SYMBOL_METHOD, "absent"), IR_VOID, 0, 0, NULL);
    Failure failure = {0};
    ck_assert(!sample_compile(&failure));
    ck_assert_str_eq(failure.message, "run uses absent, which is not defined");
}
END_TEST

Suite *partition_suite(void) {
    return SAMPLE_SUITE("partition", function_is_inlined_across_partitions_and_keeps_one_address,
                        objects_are_the_same_every_time, coldness_spreads_up_to_the_first_recursion,
                        undefined_symbol_is_refused_by_name);
}
