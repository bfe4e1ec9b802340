#include "tests/unit/llvm/sample.h"

#include <stdio.h>
#include <stdlib.h>

#include "compiler/trace/trace_table.h"
#include "runtime/abi/program.h"

Sample sample;

static char suite_folder[] = "/tmp/cilc-llvm-XXXXXX";

const char *sample_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vprintf(&sample.arena, format, arguments);
    va_end(arguments);
    const char *folder = sample.options.folder ? sample.options.folder : suite_folder;
    // NOLINTNEXTLINE(bugprone-command-processor): the commands are the tests' own pipelines.
    FILE *pipe = popen(arena_printf(&sample.arena, "cd %s && %s", folder, command), "r");
    ck_assert_ptr_nonnull(pipe);
    VEC(char) output = {0};
    for (int letter; (letter = getc(pipe)) != EOF;) VEC_PUSH(&sample.arena, output, (char)letter);
    VEC_PUSH(&sample.arena, output, '\0');
    ck_assert_msg(pclose(pipe) == 0, "%s failed after printing: %.1000s", command, output.items);
    return output.items;
}

static void build_runtime(void) {
    memset(strrchr(suite_folder, '-') + 1, 'X', strlen("XXXXXX"));
    ck_assert_ptr_nonnull(mkdtemp(suite_folder));
    int root_length = (int)(strlen(__FILE__) - strlen("tests/unit/llvm/sample.c"));
    sample_shell("root='%.*s' && " CILC_CC " -D_GNU_SOURCE -I\"$root\" -fPIE -g -r -nostdlib -o runtime.o "
                 "\"$root\"/tests/unit/llvm/fixtures/mock_runtime.c \"$root\"/runtime/exceptions/*.[cS] "
                 "\"$root\"/runtime/fatal.c",
                 root_length, __FILE__);
}

static void remove_folder(void) {
    sample.options.folder = NULL;
    sample_shell("rm -r %s", suite_folder);
    arena_release(&sample.arena);
}

static void start_sample(bool optimize) {
    setenv("CILC_VERIFY", "1", true);
    arena_release(&sample.arena);
    sample = (Sample){.options = {.optimize = optimize, .cpu = "x86-64-v2", .threads = 2}};
    sample.options.folder = mkdtemp(arena_printf(&sample.arena, "%s/XXXXXX", suite_folder));
    sample.options.llvm_prefix = arena_printf(&sample.arena, "%s/ir", sample.options.folder);
    sample.main = sample_function("run", "", "", 0);
    sample.program = sample_data("cilc_program", DATA_CONSTANT, sizeof(CilcProgram), NULL);
    sample_relocate(sample.program, offsetof(CilcProgram, run_main), RELOCATION_ADDRESS, sample.main.function->symbol);
}

static void start_plain(void) {
    start_sample(false);
}

static void start_optimized(void) {
    start_sample(true);
}

static void add_case(Suite *suite, const char *name, SFun start, const TTest *const *tests, size_t count) {
    TCase *test_case = tcase_create(name);
    tcase_add_unchecked_fixture(test_case, build_runtime, remove_folder);
    tcase_add_checked_fixture(test_case, start, NULL);
    for (size_t i = 0; i < count; i++) tcase_add_test(test_case, tests[i]);
    suite_add_tcase(suite, test_case);
}

Suite *sample_suite(const char *name, const TTest *const *tests, size_t count) {
    Suite *suite = suite_create(name);
    add_case(suite, "plain", start_plain, tests, count);
    add_case(suite, "optimized", start_optimized, tests, count);
    return suite;
}

Symbol *sample_symbol(SymbolKind kind, const char *name) {
    Symbol symbol = {.kind = kind, .id = sample.image.symbol_count++, .name = name};
    return arena_copy(&sample.arena, &symbol, sizeof symbol);
}

const Symbol *sample_external(const char *name) {
    EACH (known, sample.externals)
        if (strcmp((*known)->name, name) == 0) return *known;
    const Symbol *symbol = sample_symbol(SYMBOL_EXTERNAL, name);
    VEC_PUSH(&sample.arena, sample.externals, symbol);
    return symbol;
}

static uint32_t read_types(const char *letters, IrType *types) {
    static const IrType by_letter[] = {['i'] = IR_I32, ['l'] = IR_I64, ['d'] = IR_F64, ['r'] = IR_REF, ['p'] = IR_PTR};
    uint32_t count = 0;
    for (; letters[count]; count++) types[count] = by_letter[(int)letters[count]];
    return count;
}

IrBuilder sample_function(const char *name, const char *results, const char *parameters, uint32_t flags) {
    IrSignature *signature = ARENA_NEW(&sample.arena, IrSignature);
    IrType *types = ARENA_ARRAY(&sample.arena, IrType, strlen(parameters));
    signature->parameters = types;
    signature->parameter_count = read_types(parameters, types);
    signature->result_count = read_types(results, signature->results);
    IrBuilder builder = ir_begin_function(&sample.arena, sample_symbol(SYMBOL_METHOD, name), signature);
    builder.function->flags = flags;
    VEC_PUSH(&sample.arena, sample.image.functions, builder.function);
    return builder;
}

DataObject *sample_data(const char *name, DataKind kind, uint32_t size, const void *bytes) {
    DataObject *object = ARENA_NEW(&sample.arena, DataObject);
    *object = (DataObject){.symbol = sample_symbol(SYMBOL_IMAGE_PART, name),
                           .kind = kind,
                           .size = size,
                           .alignment = sizeof(void *),
                           .bytes = bytes ? arena_copy(&sample.arena, bytes, size) : NULL};
    VEC_PUSH(&sample.arena, sample.image.data, object);
    return object;
}

void sample_relocate(DataObject *object, size_t offset, RelocationKind kind, const Symbol *target) {
    VEC_PUSH(&sample.arena, object->relocations, (Relocation){(uint32_t)offset, kind, target, 0});
}

DataObject *sample_table(const char *name, uint32_t base_size, uint32_t component_size) {
    uint32_t size = sizeof(CilcMethodTable) + sizeof(void *);
    CilcMethodTable *table = arena_allocate(&sample.arena, size);
    table->flags = component_size;
    table->base_size = base_size;
    return sample_data(name, DATA_METHOD_TABLE, size, table);
}

IrValue *long_value(IrBuilder *builder, int64_t integer) {
    return ir_constant(builder, IR_I64, integer);
}

IrValue *address_of(IrBuilder *builder, const Symbol *symbol) {
    return ir_symbol(builder, IR_PTR, symbol, 0);
}

IrValue *call(IrBuilder *builder, const IrBuilder *callee, IrValue *const *arguments) {
    return ir_call(builder, callee->function->signature, address_of(builder, callee->function->symbol), arguments);
}

IrValue *call_mock(IrBuilder *builder, const char *name, IrValue *argument) {
    return ir_call_symbol(builder, sample_external(name), IR_I64, 0, argument != NULL, &argument);
}

IrValue *allocate(IrBuilder *builder, const DataObject *table, int64_t size) {
    IrValue *object = ir_emit(builder, IR_ALLOCATE, IR_REF, IR_LIST(address_of(builder, table->symbol)));
    object->integer = size;
    return object;
}

void finish(IrBuilder *builder, IrValue *result) {
    ir_emit(builder, IR_RETURN, IR_VOID, result != NULL, &result);
}

IrValue *opaque(IrBuilder *builder, IrType type, int64_t bits) {
    IrValue *value = call_mock(builder, "opaque", long_value(builder, bits));
    return type == IR_I32 ? ir_convert(builder, type, value, true) : ir_reinterpret(builder, type, value);
}

IrValue *opaque_real(IrBuilder *builder, double real) {
    return opaque(builder, IR_F64, ir_real(builder, IR_F64, real)->integer);
}

void print(IrBuilder *builder, IrValue *value) {
    call_mock(builder, "print", ir_convert(builder, IR_I64, value, true));
}

bool sample_compile(Failure *failure) {
    const IrValue *last = sample.main.block->last;
    if (!last || !ir_is_terminator(last)) finish(&sample.main, NULL);
    sample.objects = (PathList){0};
    return backend_compile(&sample.image, &sample.options, &sample.arena, &sample.objects, failure);
}

const char *sample_run(void) {
    static const char link[] = CILC_CC " -fuse-ld=lld -B. -pie -Wl,--gc-sections -o program ../runtime.o";
    Failure failure = {0};
    ck_assert_msg(sample_compile(&failure), "%s", failure.message);
    const char *objects = "";
    EACH (object, sample.objects) objects = arena_printf(&sample.arena, "%s %s", objects, *object);

    sample_shell("ln -sf " CILC_LINKER " ld.lld");
    if (sample.links_relocatably) {
        sample_shell("./ld.lld -r --force-group-allocation -o program %s && cp program whole.o", objects);
        objects = "whole.o";
    } else {
        sample_shell("%s %s -lm -Wl,--defsym=cilc_trace_table=cilc_program", link, objects);
    }
    const char *linked = arena_printf(&sample.arena, "%s/program", sample.options.folder);
    const char *table = arena_printf(&sample.arena, "%s/trace.o", sample.options.folder);
    ck_assert_msg(trace_table_write(linked, &sample.image, table, &failure), "%s", failure.message);
    return sample_shell("%s %s trace.o -lm && ./program", link, objects);
}

const char *sample_llvm_of(const char *name) {
    const char *text = sample_shell("sed -n '/^define.* @%s(/,/^}/p' ir.*.ll", name);
    ck_assert_msg(*text, "%s has no definition", name);
    return text;
}
