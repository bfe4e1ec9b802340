// Generates code for IR that is built by hand, and runs it in this process. The code is far from the program, which in
// a compiled program it rarely is.
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "compiler/ir/builder.h"
#include "compiler/ir/fold.h"
#include "compiler/jit/generate.h"
#include "runtime/abi/calls.h"

// Last, because its macro `fail` would break the declaration of ours.
#include <check.h>

static Arena arena;
static IrBuilder builder, *const code = &builder;
static _Thread_local CilcThreadBlock thread;
static uint8_t cards[16];
static CilcMethodTable tables[2] = {[1].base_size = CILC_MINIMUM_BASE_SIZE};

static const int64_t edges[] = {0, 1, -1, 2, 31, 33, 64, -129, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};

// A symbol's `bytes` stand for its address.
static IrValue *address(const void *target) {
    Symbol symbol = {.kind = SYMBOL_EXTERNAL, .name = "target", .bytes.data = target};
    return ir_symbol(code, IR_PTR, arena_copy(&arena, &symbol, sizeof symbol), 0);
}

static uintptr_t address_of(const Symbol *symbol, Failure *failure) {
    (void)failure;
    return (uintptr_t)symbol->bytes.data;
}

static const void *no_cell(uintptr_t *target) {
    (void)target;
    return NULL;
}

static const void *allocate_slowly(const CilcMethodTable *table, int64_t length) {
    return (const uint8_t *)table + length;
}

// The types are a letter each: i, l, f, d or r for IR_I32, IR_I64, IR_F32, IR_F64 or IR_REF.
static const IrSignature *signature_of(const char *results, const char *parameters) {
    static const IrType by_letter[] = {['i'] = IR_I32, ['l'] = IR_I64, ['f'] = IR_F32, ['d'] = IR_F64, ['r'] = IR_REF};
    IrSignature *signature = ARENA_NEW(&arena, IrSignature);
    IrType *types = ARENA_ARRAY(&arena, IrType, strlen(parameters));
    signature->parameters = types;
    for (; *parameters; parameters++) types[signature->parameter_count++] = by_letter[(int)*parameters];
    for (; *results; results++) signature->results[signature->result_count++] = by_letter[(int)*results];
    return signature;
}

static void begin(const char *results, const char *parameters) {
    static const Symbol symbol = {.name = "sample"};
    builder = ir_begin_function(&arena, &symbol, signature_of(results, parameters));
}

static IrValue *parameter(uint32_t index) {
    return ir_parameter(code, index);
}

static bool generate(void *origin, JitCode *result, Failure *failure) {
    JitLinkage linkage = {.address_of = address_of,
                          .cell_of = no_cell,
                          .type_base = (uintptr_t)tables,
                          .cards = (uintptr_t)cards,
                          .card_mask = sizeof cards - 1,
                          .thread_offset = (intptr_t)&thread - (intptr_t)__builtin_thread_pointer(),
                          .allocate_array = (uintptr_t)allocate_slowly};
    return jit_generate(builder.function, &linkage, (uintptr_t)origin, &arena, result, failure);
}

static void *finish(uint32_t count, IrValue *const *results) {
    enum { ROOM = 1 << 22 };
    ir_emit(code, IR_RETURN, IR_VOID, count, results);
    void *memory = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    JitCode result;
    Failure failure = {0};
    ck_assert_msg(generate(memory, &result, &failure), "%s", failure.message);
    memcpy(memory, result.bytes.data, result.bytes.size);
    ck_assert_int_eq(mprotect(memory, ROOM, PROT_READ | PROT_EXEC), 0);
    return memory;
}

#define FINISH(type, ...) ((type)finish(IR_LIST(__VA_ARGS__)))
typedef int64_t (*OfIntegers)(int64_t, int64_t);

static int64_t cut(IrType type, int64_t number) {
    return type == IR_I32 ? (int32_t)number : number;
}

// An IR_I32 arrives with rubbish above it.
START_TEST(integer_operations_agree_with_folding) {
    IrType type = _i ? IR_I64 : IR_I32;
    for (IrOp op = IR_ADD; op <= IR_SHIFT_RIGHT_UNSIGNED; op++) {
        for (size_t j = 0; j < 2 * COUNT_OF(edges); j++) {
            int64_t right = edges[j / 2], expected;
            begin(_i ? "l" : "i", _i ? "ll" : "ii");
            IrValue *second = j % 2 ? parameter(1) : ir_constant(code, type, right);
            OfIntegers run = FINISH(OfIntegers, ir_emit(code, op, type, IR_LIST(parameter(0), second)));
            for (size_t i = 0; i < COUNT_OF(edges); i++)
                if (ir_fold_binary(op, type, cut(type, edges[i]), cut(type, right), &expected))
                    ck_assert_int_eq(cut(type, run(edges[i], right)), cut(type, expected));
        }
    }
}
END_TEST

START_TEST(only_unsigned_comparisons_and_inequality_hold_for_nan) {
    static const char *const truths[] = {"0100001111", "0111001100", "1001010101"};
    for (IrCondition condition = IR_EQ; condition <= IR_UGE; condition++) {
        begin("i", "dd");
        int (*run)(double, double) =
            FINISH(int (*)(double, double), ir_compare(code, condition, parameter(0), parameter(1)));
        ck_assert_int_eq(run(NAN, 1), truths[0][condition] - '0');
        ck_assert_int_eq(run(0, 1), truths[1][condition] - '0');
        ck_assert_int_eq(run(0.0, -0.0), truths[2][condition] - '0');
    }
}
END_TEST

START_TEST(conversions_to_integers_saturate) {
    static const double inputs[] = {NAN, -1e30, -2147483648.0, -1.5, 3e9, 1e19, INFINITY};
    static const int64_t expected[][COUNT_OF(inputs)] = {
        {0, 0, 0, 0, 3000000000, UINT32_MAX, UINT32_MAX},
        {0, INT32_MIN, INT32_MIN, -1, INT32_MAX, INT32_MAX, INT32_MAX},
        {0, 0, 0, 0, 3000000000, (int64_t)10000000000000000000U, -1},
        {0, INT64_MIN, INT32_MIN, -1, 3000000000, INT64_MAX, INT64_MAX},
    };
    begin("l", "d");
    IrValue *converted = ir_convert(code, _i / 2 ? IR_I64 : IR_I32, parameter(0), _i % 2);
    int64_t (*run)(double) = FINISH(int64_t (*)(double), ir_convert(code, IR_I64, converted, _i % 2));
    for (size_t i = 0; i < COUNT_OF(inputs); i++) ck_assert_int_eq(run(inputs[i]), expected[_i][i]);
}
END_TEST

#define EIGHT(type, name)                                                                                              \
    type name##0, type name##1, type name##2, type name##3, type name##4, type name##5, type name##6, type name##7
typedef double (*OfMany)(EIGHT(int64_t, a), EIGHT(double, b), double, double);
static double received[18];

static double receive(EIGHT(int64_t, a), EIGHT(double, b), double b8, double b9) {
    const double all[] = {a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9};
    memcpy(received, all, sizeof all);
    return -1;
}

// Odd runs make a tail call, whose stack arguments replace the function's own.
START_TEST(arguments_survive_any_rearrangement) {
    enum { INTEGERS = 8, REALS = 10 };
    unsigned short seed[3] = {(unsigned short)_i};
    begin("d", "lllllllldddddddddd");
    IrValue *arguments[INTEGERS + REALS];
    for (uint32_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = parameter(i < INTEGERS ? nrand48(seed) % INTEGERS : INTEGERS + nrand48(seed) % REALS);
    IrValue *call = ir_call(code, builder.function->signature, address(receive), arguments);
    call->flags = _i % 2 ? IR_TAIL : 0;
    ck_assert(FINISH(OfMany, call)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17) == -1);
    for (uint32_t i = 0; i < COUNT_OF(arguments); i++) ck_assert(received[i] == arguments[i]->index);
}
END_TEST

START_TEST(three_results_cross_a_call) {
    begin("lll", "ll");
    void *callee = finish(IR_LIST(parameter(1), parameter(0), ir_constant(code, IR_I64, 7)));
    const IrSignature *signature = builder.function->signature;
    begin("l", "ll");
    IrValue *call = ir_call(code, signature, address(callee), (IrValue *[]){parameter(0), parameter(1)});
    IrValue *results[] = {ir_result(code, call, 0), ir_result(code, call, 1), ir_result(code, call, 2)};
    IrValue *difference = ir_binary(code, IR_SUBTRACT, results[0], results[1]);
    ck_assert_int_eq(FINISH(OfIntegers, ir_binary(code, IR_MULTIPLY, difference, results[2]))(2, 5), 21);
}
END_TEST

static void destroy_registers(void) {
    __asm__ volatile(".irp r, si, di, 8, 9, 10, 11\n not %%r\\r\n .endr\n"
                     ".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n pcmpeqb %%xmm\\r, %%xmm\\r\n .endr" ::
                         : "memory");
}

// The last run has so many variables in so many blocks that not all of them are analysed.
START_TEST(live_values_outlast_calls_and_blocks) {
    uint32_t count = _i == 2 ? 1500 : 20;
    begin("d", "l");
    IrValue **integers = ARENA_ARRAY(&arena, IrValue *, count), **reals = ARENA_ARRAY(&arena, IrValue *, count);
    for (uint32_t i = 0; i < count; i++) {
        integers[i] = ir_binary_constant(code, IR_ADD, parameter(0), i);
        reals[i] = ir_convert(code, IR_F64, integers[i], true);
    }
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *next = ir_new_block(code, NULL);
        ir_jump(code, next);
        ir_start_block(code, next);
    }
    ir_call(code, signature_of("", ""), address(destroy_registers), NULL)->flags = _i ? IR_COLD : 0;
    IrValue *sum = ir_real(code, IR_F64, 0);
    for (uint32_t i = 0; i < count; i++)
        sum = ir_binary(code, IR_ADD, ir_binary(code, IR_ADD, sum, reals[i]),
                        ir_convert(code, IR_F64, integers[i], true));
    ck_assert(FINISH(double (*)(int64_t), sum)(1) == count * (count + 1));
}
END_TEST

START_TEST(a_load_keeps_its_value_when_the_slot_changes) {
    begin("l", "ll");
    IrSlot *slot = ir_new_scalar_slot(code, IR_I64);
    ir_store_slot(code, slot, parameter(0));
    IrValue *before = ir_load_slot(code, slot);
    IrValue *is_less = ir_compare(code, IR_LT, ir_load_slot(code, slot), parameter(1));
    ir_store_slot(code, slot, parameter(1));
    ck_assert_int_eq(FINISH(OfIntegers, ir_select(code, is_less, before, ir_load_slot(code, slot)))(3, 4), 3);
}
END_TEST

START_TEST(a_stored_reference_dirties_its_card) {
    static _Alignas(sizeof cards << CILC_CARD_SHIFT) void *object[64];
    begin("r", "rr");
    ir_store(code, IR_REF, ir_at(parameter(0), 3 << CILC_CARD_SHIFT, ALIAS_ANY), parameter(1));
    FINISH(void (*)(void *, void *), parameter(0))(object, cards);
    ck_assert_ptr_eq(object[(3 << CILC_CARD_SHIFT) / sizeof *object], cards);
    ck_assert_mem_eq(cards, (uint8_t[sizeof cards]){[3] = 1}, sizeof cards);
}
END_TEST

START_TEST(an_array_is_allocated_inline_only_if_it_fits) {
    _Alignas(CilcArray) uint8_t buffer[64] = {0};
    thread = (CilcThreadBlock){.cursor = buffer, .limit = buffer + sizeof buffer};
    begin("r", "l");
    IrValue *allocation = ir_emit(code, IR_ALLOCATE_ARRAY, IR_REF, IR_LIST(address(&tables[1]), parameter(0)));
    allocation->integer = 3;
    const CilcArray *(*run)(int64_t) = FINISH(const CilcArray *(*)(int64_t), allocation);
    const CilcArray *array = run(5);
    ck_assert_ptr_eq(array, buffer);
    ck_assert_uint_eq(array->length, 5);
    ck_assert_uint_eq(array->object.table, sizeof *tables);
    ck_assert_ptr_eq(thread.cursor, buffer + cilc_array_size(CILC_MINIMUM_BASE_SIZE, 3, 5));
    ck_assert_ptr_eq(run(6), allocate_slowly(&tables[1], 6));
    ck_assert_ptr_eq(run(-1), allocate_slowly(&tables[1], -1));
}
END_TEST

START_TEST(a_vector_instruction_is_refused_by_name) {
    begin("", "i");
    ir_emit(code, IR_VECTOR, IR_V128, IR_LIST(parameter(0)));
    ir_emit(code, IR_RETURN, IR_VOID, 0, NULL);
    Failure failure = {0};
    ck_assert(!generate(NULL, &(JitCode){0}, &failure));
    ck_assert_str_eq(failure.message, "cilc cannot compile sample at run time: it needs a hardware intrinsic.");
}
END_TEST

Suite *generate_suite(void) {
    Suite *suite = suite_create("generate");
    TCase *tests = tcase_create("generate");
    tcase_add_loop_test(tests, integer_operations_agree_with_folding, 0, 2);
    tcase_add_test(tests, only_unsigned_comparisons_and_inequality_hold_for_nan);
    tcase_add_loop_test(tests, conversions_to_integers_saturate, 0, 4);
    tcase_add_loop_test(tests, arguments_survive_any_rearrangement, 0, 40);
    tcase_add_test(tests, three_results_cross_a_call);
    tcase_add_loop_test(tests, live_values_outlast_calls_and_blocks, 0, 3);
    tcase_add_test(tests, a_load_keeps_its_value_when_the_slot_changes);
    tcase_add_test(tests, a_stored_reference_dirties_its_card);
    tcase_add_test(tests, an_array_is_allocated_inline_only_if_it_fits);
    tcase_add_test(tests, a_vector_instruction_is_refused_by_name);
    suite_add_tcase(suite, tests);
    return suite;
}
