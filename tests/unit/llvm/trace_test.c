#include "compiler/trace/trace_table.h"
#include "metadata/types/type_system.h"
#include "tests/unit/llvm/sample.h"

static AssemblyLocation in_framework(void *context, const char *name) {
    return (AssemblyLocation){.path = arena_printf(context, CILC_FRAMEWORK_DIR "/%s.dll", name), .is_framework = true};
}

// A function that passes for that method of System.Object.
static IrBuilder method_of_object(Type *object, const char *name, uint32_t flags) {
    IrBuilder builder = sample_function(name, "", "", flags);
    ((Symbol *)builder.function->symbol)->method = type_find_method(object, name);
    return builder;
}

static void call_and_finish(IrBuilder *caller, const IrBuilder *callee) {
    call(caller, callee, NULL);
    call_mock(caller, "opaque", long_value(caller, 0));
    finish(caller, NULL);
}

static void check_trace(void) {
    Failure failure = {0};
    TypeSystem *system = type_system_create(in_framework, &sample.arena, &failure);
    ck_assert_msg(system, "%s", failure.message);
    Type *object = assembly_find_type(type_system_core_library(system), "System", "Object");

    IrBuilder innermost = method_of_object(object, "GetType", 0);
    call_mock(&innermost, "print_trace", NULL);
    finish(&innermost, NULL);
    IrBuilder separate = method_of_object(object, "ToString", IR_FUNCTION_NO_INLINE);
    IrBuilder hidden = method_of_object(object, "MemberwiseClone", IR_FUNCTION_HIDDEN);
    IrBuilder outermost = method_of_object(object, "GetHashCode", 0);
    call_and_finish(&separate, &innermost);
    call_and_finish(&hidden, &separate);
    call_and_finish(&outermost, &hidden);
    call_and_finish(&sample.main, &outermost);
    ck_assert_str_eq(sample_run(), "System.Object.GetType() in System.Private.CoreLib\n"
                                   "System.Object.ToString() in System.Private.CoreLib\n"
                                   "System.Object.GetHashCode() in System.Private.CoreLib\n");
    type_system_destroy(system);
}

START_TEST(trace_names_inlined_methods_and_omits_hidden_ones) {
    check_trace();
}
END_TEST

START_TEST(table_can_come_from_a_relocatable_object) {
    sample.links_relocatably = true;
    check_trace();
}
END_TEST

START_TEST(file_without_dwarf_is_refused) {
    sample_shell("echo text > program");
    Failure failure = {0};
    const char *path = arena_printf(&sample.arena, "%s/program", sample.options.folder);
    ck_assert(!trace_table_write(path, &sample.image, arena_printf(&sample.arena, "%s.o", path), &failure));
    ck_assert_ptr_nonnull(strstr(failure.message, path));
}
END_TEST

Suite *trace_suite(void) {
    return SAMPLE_SUITE("trace", trace_names_inlined_methods_and_omits_hidden_ones,
                        table_can_come_from_a_relocatable_object, file_without_dwarf_is_refused);
}
