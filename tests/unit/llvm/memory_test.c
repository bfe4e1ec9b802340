#include "runtime/abi/program.h"
#include "tests/unit/llvm/sample.h"

enum { BASE_SIZE = 32, OBJECT_SIZE = 24, FIELD = 8 };

static IrBuilder *const code = &sample.main;

static IrAddress field_of(IrValue *object) {
    return (IrAddress){.base = object, .offset = FIELD, .alias = ALIAS_OBJECT_FIELD};
}

static IrValue *as_integer(IrValue *pointer) {
    return ir_reinterpret(code, IR_I64, pointer);
}

static IrValue *escaped(IrValue *object) {
    return ir_reinterpret(code, IR_REF, call_mock(code, "opaque", as_integer(object)));
}

static IrValue *has_table(IrValue *object, const DataObject *table) {
    return ir_compare(code, IR_EQ, ir_load_header(code, object), ir_symbol(code, IR_HEADER, table->symbol, 0));
}

static IrValue *length_of(IrBuilder *builder, IrValue *array) {
    return ir_load(builder, IR_I32, ir_at(array, offsetof(CilcArray, length), ALIAS_LENGTH));
}

static IrValue *allocate_array(const DataObject *table, IrValue *length) {
    IrValue *array = ir_emit(code, IR_ALLOCATE_ARRAY, IR_REF, IR_LIST(address_of(code, table->symbol), length));
    array->integer = sizeof(int32_t);
    return array;
}

static DataObject *class_that_answers(const char *name, int64_t answer) {
    DataObject *table = sample_table(name, BASE_SIZE, 0);
    IrBuilder method = sample_function(arena_printf(&sample.arena, "%s.Answer", name), "l", "r", 0);
    finish(&method, long_value(&method, answer));
    sample_relocate(table, offsetof(CilcMethodTable, slots), RELOCATION_ADDRESS, method.function->symbol);
    return table;
}

static IrValue *call_virtual(IrValue *object) {
    IrAddress slot = ir_at(ir_load_table(code, object), offsetof(CilcMethodTable, slots), ALIAS_CONSTANT);
    return ir_call(code, ir_signature(&sample.arena, IR_I64, 1, &(IrType){IR_REF}), ir_load(code, IR_PTR, slot),
                   &object);
}

static void assert_optimized_lacks(const char *text) {
    const char *llvm = sample_llvm_of("run");
    ck_assert_msg(!sample.options.optimize || !strstr(llvm, text), "%s in %.3000s", text, llvm);
}

START_TEST(headers_select_the_type_and_its_methods) {
    DataObject *tables[] = {class_that_answers("First", 11), class_that_answers("Second", 22)};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        IrValue *object = escaped(allocate(code, tables[i], OBJECT_SIZE));
        print(code, has_table(object, tables[1]));
        print(code, call_virtual(object));
    }
    ck_assert_str_eq(sample_run(), "0 11 1 22 ");
    assert_optimized_lacks("addrspacecast");
}
END_TEST

START_TEST(known_object_needs_no_allocation_or_dispatch) {
    DataObject *other = class_that_answers("First", 11), *table = class_that_answers("Second", 22);
    IrValue *object = allocate(code, table, OBJECT_SIZE);
    print(code, has_table(object, other));
    print(code, call_virtual(object));
    ck_assert_str_eq(sample_run(), "0 22 ");
    assert_optimized_lacks("load");
}
END_TEST

START_TEST(dispatch_map_of_a_known_object_folds) {
    DataObject *table = sample_table("Known", BASE_SIZE, 0);
    DataObject *map = sample_data("map", DATA_CONSTANT, sizeof(CilcDispatchEntry), &(CilcDispatchEntry){.key = 5});
    sample_relocate(table, offsetof(CilcMethodTable, dispatch), RELOCATION_ADDRESS, map->symbol);
    IrValue *loaded = ir_load_table(code, allocate(code, table, OBJECT_SIZE));
    IrValue *entry = ir_load(code, IR_PTR, ir_at(loaded, offsetof(CilcMethodTable, dispatch), ALIAS_CONSTANT));
    print(code, ir_load(code, IR_I64, ir_at(entry, offsetof(CilcDispatchEntry, key), ALIAS_CONSTANT)));
    ck_assert_str_eq(sample_run(), "5 ");
    assert_optimized_lacks("load");
}
END_TEST

START_TEST(header_chosen_at_run_time_gives_its_table) {
    IrValue *headers[] = {ir_symbol(code, IR_HEADER, sample_table("Small", BASE_SIZE, 0)->symbol, 0),
                          ir_symbol(code, IR_HEADER, sample_table("Large", 2 * BASE_SIZE, 0)->symbol, 0)};
    IrValue *header = ir_select(code, opaque(code, IR_I32, 0), headers[0], headers[1]);
    IrValue *table = ir_emit(code, IR_TABLE, IR_PTR, IR_LIST(header));
    print(code, ir_load(code, IR_I32, ir_at(table, offsetof(CilcMethodTable, base_size), ALIAS_CONSTANT)));
    IrValue *after_first =
        ir_binary_constant(code, IR_SUBTRACT, ir_reinterpret(code, IR_I32, header), sizeof(CilcMethodTable));
    print(code, after_first);
    ck_assert_str_eq(sample_run(), "64 16 ");
}
END_TEST

START_TEST(cold_code_calls_the_runtime) {
    DataObject *table = sample_table("Node", BASE_SIZE, 0);
    IrBuilder cold = sample_function("cold", "r", "", IR_FUNCTION_COLD);
    IrValue *object = allocate(&cold, table, OBJECT_SIZE);
    ir_store(&cold, IR_REF, field_of(object), allocate(&cold, table, OBJECT_SIZE));
    finish(&cold, object);
    print(code, has_table(call(code, &cold, NULL), table));
    print(code, call_mock(code, "count_runtime_calls", NULL));
    ck_assert_str_eq(sample_run(), "1 3 ");
}
END_TEST

START_TEST(header_and_length_of_an_image_object_are_constants) {
    DataObject *table = sample_table("Vector", sizeof(CilcArray) + CILC_BASE_SIZE_BIAS, 4);
    DataObject *array = sample_data("array", DATA_OBJECT, 24, (uint32_t[6]){[2] = 2});
    sample_relocate(array, 0, RELOCATION_HEADER, table->symbol);
    IrValue *object = ir_symbol(code, IR_REF, array->symbol, 0);
    print(code, has_table(object, table));
    print(code, length_of(code, object));
    ck_assert_str_eq(sample_run(), "1 2 ");
    assert_optimized_lacks("load");
}
END_TEST

START_TEST(arrays_take_the_size_that_the_runtime_expects) {
    DataObject *table = sample_table("Vector", sizeof(CilcArray) + CILC_BASE_SIZE_BIAS, 4);
    IrValue *arrays[3];
    for (size_t i = 0; i < COUNT_OF(arrays); i++) arrays[i] = escaped(allocate_array(table, opaque(code, IR_I64, 4)));
    print(code, ir_binary(code, IR_SUBTRACT, as_integer(arrays[2]), as_integer(arrays[1])));
    print(code, length_of(code, arrays[1]));
    print(code, has_table(arrays[1], table));
    print(code, call_mock(code, "count_runtime_calls", NULL));
    ck_assert_str_eq(sample_run(), sample.options.optimize ? "40 4 1 1 " : "40 4 1 3 ");
}
END_TEST

START_TEST(unused_array_of_negative_length_still_throws) {
    allocate_array(sample_table("Vector", sizeof(CilcArray) + CILC_BASE_SIZE_BIAS, 4), opaque(code, IR_I64, -1));
    ck_assert_str_eq(sample_run(), "overflow");
}
END_TEST

START_TEST(only_a_stored_reference_marks_its_card) {
    IrValue *object = escaped(allocate(code, sample_table("Node", BASE_SIZE, 0), OBJECT_SIZE));
    IrValue *slot = ir_address_value(code, field_of(object));
    ir_store(code, IR_REF, field_of(object), ir_constant(code, IR_REF, 0));
    ir_store(code, IR_PTR, (IrAddress){.base = slot, .flags = IR_VOLATILE}, slot);
    print(code, call_mock(code, "is_marked", slot));
    ir_store(code, IR_REF, field_of(object), object);
    print(code, call_mock(code, "is_marked", slot));
    print(code, ir_compare(code, IR_EQ, ir_load(code, IR_REF, field_of(object)), object));
    ck_assert_str_eq(sample_run(), "0 1 1 ");
    assert_optimized_lacks("cilc_write_reference");
}
END_TEST

START_TEST(borrowed_object_lives_on_the_stack) {
    IrBuilder increment = sample_function("increment", "", "r", IR_FUNCTION_NO_INLINE);
    IrAddress counter = field_of(ir_parameter(&increment, 0));
    ir_store(&increment, IR_I64, counter,
             ir_binary_constant(&increment, IR_ADD, ir_load(&increment, IR_I64, counter), 7));
    finish(&increment, NULL);
    IrValue *object = allocate(code, sample_table("Counter", BASE_SIZE, 0), OBJECT_SIZE);
    call(code, &increment, &object);
    print(code, ir_load(code, IR_I64, field_of(object)));
    print(code, call_mock(code, "count_runtime_calls", NULL));
    ck_assert_str_eq(sample_run(), sample.options.optimize ? "7 0 " : "7 1 ");
}
END_TEST

START_TEST(indexed_access_keeps_its_array_alive) {
    DataObject *table = sample_table("Vector", sizeof(CilcArray) + CILC_BASE_SIZE_BIAS, 4);
    IrValue *array = escaped(allocate_array(table, long_value(code, 4)));
    IrValue *element = ir_element(code, array, opaque(code, IR_I32, 3), sizeof(int32_t));
    print(code, ir_load(code, IR_I32, ir_at(element, offsetof(CilcArray, data), ALIAS_ELEMENT)));
    ck_assert_str_eq(sample_run(), "0 ");
    ck_assert_int_eq(strstr(sample_llvm_of("run"), "asm sideeffect") != NULL, sample.options.optimize);
}
END_TEST

START_TEST(pinning_slot_keeps_its_store) {
    IrSlot *pin = ir_new_scalar_slot(code, IR_REF);
    pin->is_pinning = true;
    ir_store_slot(code, pin, opaque(code, IR_REF, 8));
    ck_assert_str_eq(sample_run(), "");
    ck_assert_ptr_nonnull(strstr(sample_llvm_of("run"), "store volatile"));
}
END_TEST

static IrValue *atomic(IrOp op, IrType memory_type, uint32_t count, IrValue *const *operands) {
    IrValue *value = ir_emit(code, op, ir_value_type(memory_type), count, operands);
    value->memory_type = memory_type;
    return value;
}

START_TEST(blocks_and_atomics_act_on_stack_memory) {
    IrValue *memory = ir_emit(code, IR_STACK_ALLOCATE, IR_PTR, IR_LIST(opaque(code, IR_I64, 100000)));
    IrValue *one = ir_constant(code, IR_I32, 1), *minus_one = ir_constant(code, IR_I32, -1);
    ir_emit(code, IR_FILL, IR_VOID, IR_LIST(memory, minus_one, long_value(code, 64)));
    print(code, atomic(IR_EXCHANGE, IR_U8, IR_LIST(memory, one)));
    ir_emit(code, IR_COPY, IR_VOID, IR_LIST(ir_offset(code, memory, long_value(code, 1)), memory, long_value(code, 8)));
    print(code, ir_load(code, IR_I16, (IrAddress){.base = memory, .offset = 1, .flags = IR_UNALIGNED | IR_VOLATILE}));
    IrValue *word = ir_offset(code, memory, long_value(code, 16));
    print(code, atomic(IR_COMPARE_EXCHANGE, IR_I32, IR_LIST(word, one, minus_one)));
    print(code, atomic(IR_EXCHANGE_ADD, IR_I32, IR_LIST(word, one)));
    ir_emit(code, IR_FENCE, IR_VOID, 0, NULL);
    ir_store(code, IR_V256, ir_at(memory, 33, ALIAS_ANY), ir_load(code, IR_V256, ir_at(word, 0, ALIAS_ANY)));
    print(code, ir_load(code, IR_U8, ir_at(memory, 33, ALIAS_ANY)));
    ck_assert_str_eq(sample_run(), "255 -255 -1 1 2 ");
}
END_TEST

START_TEST(thread_block_is_the_runtimes) {
    IrValue *object = escaped(allocate(code, sample_table("Node", BASE_SIZE, 0), OBJECT_SIZE));
    IrValue *cursor = ir_load(code, IR_I64, ir_at(ir_emit(code, IR_THREAD, IR_PTR, 0, NULL), 0, ALIAS_RUNTIME));
    print(code, ir_binary(code, IR_SUBTRACT, cursor, as_integer(object)));
    ck_assert_str_eq(sample_run(), "24 ");
}
END_TEST

START_TEST(roots_lie_between_their_bounds) {
    DataObject *first = sample_data("first", DATA_ROOT, 8, NULL);
    sample_data("other", DATA_WRITABLE, 64, NULL);
    sample_data("second", DATA_ROOT, 12, NULL);
    IrValue *bounds[2];
    const char *const names[] = {"cilc_static_roots", "cilc_static_roots_end"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t offset = offsetof(CilcProgram, static_roots) + i * sizeof(void *);
        sample_relocate(sample.program, offset, RELOCATION_ADDRESS, sample_external(names[i]));
        bounds[i] = ir_load(code, IR_I64, ir_at(address_of(code, sample.program->symbol), offset, ALIAS_CONSTANT));
    }
    print(code, ir_binary(code, IR_SUBTRACT, as_integer(address_of(code, first->symbol)), bounds[0]));
    print(code, ir_binary(code, IR_SUBTRACT, bounds[1], bounds[0]));
    ck_assert_str_eq(sample_run(), "0 24 ");
}
END_TEST

Suite *memory_suite(void) {
    return SAMPLE_SUITE(
        "memory", headers_select_the_type_and_its_methods, known_object_needs_no_allocation_or_dispatch,
        dispatch_map_of_a_known_object_folds, header_chosen_at_run_time_gives_its_table, cold_code_calls_the_runtime,
        header_and_length_of_an_image_object_are_constants, arrays_take_the_size_that_the_runtime_expects,
        unused_array_of_negative_length_still_throws, only_a_stored_reference_marks_its_card,
        borrowed_object_lives_on_the_stack, indexed_access_keeps_its_array_alive, pinning_slot_keeps_its_store,
        blocks_and_atomics_act_on_stack_memory, thread_block_is_the_runtimes, roots_lie_between_their_bounds);
}
