#include "runtime/abi/program.h"
#include "tests/unit/llvm/sample.h"

static IrBuilder *const code = &sample.main;

static void continue_in(IrBuilder *builder, const IrRegion *region) {
    IrBlock *block = ir_new_block(builder, region);
    ir_jump(builder, block);
    ir_start_block(builder, block);
}

static IrRegion *enter_region(IrBuilder *builder, IrRegionKind kind, const Symbol *selector) {
    IrRegion *region = ir_new_region(builder, kind);
    region->parent = builder->block->region;
    region->selector = selector;
    region->handler = ir_new_block(builder, region->parent);
    continue_in(builder, region);
    return region;
}

// The handler prints the number. Then a cleanup resumes, and any other returns.
static void handle(IrBuilder *builder, const IrRegion *region, int64_t number) {
    ir_start_block(builder, region->handler);
    IrValue *flight = ir_emit(builder, IR_CAUGHT, IR_REF, 0, NULL);
    print(builder, long_value(builder, number));
    if (region->kind == IR_REGION_CLEANUP)
        ir_emit(builder, IR_RESUME, IR_VOID, IR_LIST(flight));
    else
        finish(builder, NULL);
}

static const Symbol *exception_type(const char *name) {
    return sample_table(name, CILC_MINIMUM_BASE_SIZE, 0)->symbol;
}

static const Symbol *thrower_of(const Symbol *type) {
    IrBuilder thrower = sample_function("thrower", "", "", IR_FUNCTION_NO_RETURN);
    call_mock(&thrower, "throw_new", address_of(&thrower, type));
    ir_emit(&thrower, IR_UNREACHABLE, IR_VOID, 0, NULL);
    return thrower.function->symbol;
}

// Throws inside a cleanup, which prints 1, inside a catch of another type.
static IrBuilder failing_function(const Symbol *thrown) {
    IrBuilder inner = sample_function("inner", "", "", IR_FUNCTION_INLINE_HINT);
    IrRegion *mismatch = enter_region(&inner, IR_REGION_CATCH, exception_type("Other"));
    IrRegion *cleanup = enter_region(&inner, IR_REGION_CLEANUP, NULL);
    ir_check(&inner, opaque(&inner, IR_REF, 0), IR_NEGATED, thrower_of(thrown), 0, NULL);
    finish(&inner, NULL);
    handle(&inner, cleanup, 1);
    handle(&inner, mismatch, -1);
    return inner;
}

START_TEST(cleanups_run_from_the_inside_out_before_the_matching_catch) {
    const Symbol *thrown = exception_type("Thrown");
    IrBuilder inner = failing_function(thrown);
    IrRegion *match = enter_region(code, IR_REGION_CATCH, thrown);
    IrRegion *cleanup = enter_region(code, IR_REGION_CLEANUP, NULL);
    call(code, &inner, NULL);
    finish(code, NULL);
    handle(code, cleanup, 2);
    handle(code, match, 3);
    ck_assert_str_eq(sample_run(), "1 2 3 ");
}
END_TEST

START_TEST(filter_runs_before_any_cleanup) {
    IrBuilder filter = sample_function("filter", "i", "rp", 0);
    print(&filter, long_value(&filter, 0));
    finish(&filter, ir_constant(&filter, IR_I32, 1));
    IrBuilder runner = sample_function("run_filter", "i", "prp", 0);
    IrValue *arguments[] = {ir_parameter(&runner, 1), ir_parameter(&runner, 2)};
    finish(&runner, ir_call(&runner, filter.function->signature, ir_parameter(&runner, 0), arguments));
    sample_relocate(sample.program, offsetof(CilcProgram, run_filter), RELOCATION_ADDRESS, runner.function->symbol);

    IrBuilder inner = failing_function(exception_type("Thrown"));
    IrRegion *region = enter_region(code, IR_REGION_FILTER, filter.function->symbol);
    call(code, &inner, NULL);
    finish(code, NULL);
    handle(code, region, 2);
    ck_assert_str_eq(sample_run(), "0 1 2 ");
}
END_TEST

START_TEST(object_allocated_in_a_region_can_move_to_the_stack) {
    IrBuilder reader = sample_function("reader", "l", "r", IR_FUNCTION_NO_INLINE);
    finish(&reader, ir_load(&reader, IR_I64, ir_at(ir_parameter(&reader, 0), 8, ALIAS_UNKNOWN)));
    IrRegion *region = enter_region(code, IR_REGION_CATCH, exception_type("Thrown"));
    IrValue *object = allocate(code, sample_table("Box", CILC_MINIMUM_BASE_SIZE, 0), 16);
    print(code, call(code, &reader, &object));
    print(code, call_mock(code, "count_runtime_calls", NULL));
    finish(code, NULL);
    handle(code, region, -1);
    ck_assert_str_eq(sample_run(), sample.options.optimize ? "0 0 " : "0 1 ");
}
END_TEST

static void check_at_two_offsets(void) {
    const Symbol *thrower = thrower_of(exception_type("Thrown"));
    for (code->il_offset = 0; code->il_offset < 2; code->il_offset++)
        ir_check(code, opaque(code, IR_I32, 0), 0, thrower, 0, NULL);
    ck_assert_str_eq(sample_run(), "");
}

START_TEST(checks_share_a_throw) {
    check_at_two_offsets();
    ck_assert_str_eq(sample_shell("cat ir.*.ll | grep -c 'call.*@thrower'"), "1\n");
}
END_TEST

START_TEST(checks_with_exact_lines_do_not) {
    code->function->flags = IR_FUNCTION_EXACT_LINES;
    check_at_two_offsets();
    ck_assert_str_eq(sample_shell("cat ir.*.ll | grep -c 'call.*@thrower'"), "2\n");
}
END_TEST

START_TEST(switch_sends_what_is_out_of_range_to_its_last_target) {
    IrBuilder choose = sample_function("choose", "l", "i", 0);
    IrBlock *targets[3];
    for (size_t i = 0; i < COUNT_OF(targets); i++) targets[i] = ir_new_block(&choose, NULL);
    ir_switch(&choose, ir_parameter(&choose, 0), COUNT_OF(targets), targets);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        ir_start_block(&choose, targets[i]);
        finish(&choose, long_value(&choose, (int64_t)i * 10));
    }
    for (int index = -1; index < 3; index++)
        print(code, call(code, &choose, (IrValue *[]){opaque(code, IR_I32, index)}));
    ck_assert_str_eq(sample_run(), "20 0 10 20 ");
}
END_TEST

START_TEST(several_results_come_back_in_order) {
    IrBuilder three = sample_function("three", "idl", "l", IR_FUNCTION_NO_INLINE);
    ir_emit(&three, IR_RETURN, IR_VOID,
            IR_LIST(ir_constant(&three, IR_I32, 1), ir_real(&three, IR_F64, 2), ir_parameter(&three, 0)));
    IrValue *first = call(code, &three, (IrValue *[]){opaque(code, IR_I64, 3)});
    IrValue *second = ir_result(code, first, 1), *third = ir_result(code, first, 2);
    print(code, first);
    print(code, second);
    print(code, third);
    ck_assert_str_eq(sample_run(), "1 2 3 ");
}
END_TEST

static void count_down_through(IrBuilder *builder, const IrBuilder *callee) {
    IrBlock *more = ir_new_block(builder, NULL), *done = ir_new_block(builder, NULL);
    IrValue *count = ir_parameter(builder, 0);
    ir_branch(builder, count, more, done);
    ir_start_block(builder, more);
    IrValue *next = ir_binary_constant(builder, IR_SUBTRACT, count, 1);
    IrValue *result = call(builder, callee, (IrValue *[]){next, next});
    result->flags = IR_TAIL;
    finish(builder, result);
    ir_start_block(builder, done);
    finish(builder, opaque(builder, IR_I64, 9));
}

START_TEST(tail_calls_run_in_constant_stack) {
    IrBuilder first = sample_function("first", "l", "l", IR_FUNCTION_NO_INLINE);
    IrBuilder second = sample_function("second", "l", "l", IR_FUNCTION_NO_INLINE);
    IrBuilder wider = sample_function("wider", "l", "ll", IR_FUNCTION_NO_INLINE);
    count_down_through(&first, &second);
    count_down_through(&second, &wider);
    count_down_through(&wider, &first);
    print(code, call(code, &first, (IrValue *[]){opaque(code, IR_I64, 10000000)}));
    ck_assert_str_eq(sample_run(), "9 ");
}
END_TEST

Suite *control_suite(void) {
    return SAMPLE_SUITE("control", cleanups_run_from_the_inside_out_before_the_matching_catch,
                        filter_runs_before_any_cleanup, object_allocated_in_a_region_can_move_to_the_stack,
                        checks_share_a_throw, checks_with_exact_lines_do_not,
                        switch_sends_what_is_out_of_range_to_its_last_target, several_results_come_back_in_order,
                        tail_calls_run_in_constant_stack);
}
