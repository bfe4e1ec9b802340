#include "metadata/support/vec.h"
#include "metadata/types/cast.h"
#include "tests/unit/metadata/program.h"

#define GENERIC "System.Collections.Generic."

static const struct {
    const char *from, *to;
    bool converts;
} casts[] = {
    {"Calls.Puppy", "Calls.Animal", true},
    {"Calls.Animal", "Calls.Puppy", false},
    {"Calls.IRun", "System.Object", true},
    {"Calls.IRun", "System.ValueType", false},
    {"System.Int32", "System.IComparable`1[System.Int32]", true},
    {"System.Int32", "System.Nullable`1[System.Int32]", false},
    {"Layouts.Signed", "System.SByte", false},
    {"Layouts.Signed[]", "System.Byte[]", true},
    {"System.Boolean[]", "System.Byte[]", false},
    {"System.Char[]", "System.UInt16[]", false},
    {"System.IntPtr[]", "System.Int64[]", false},
    {"System.Int32[]", "System.Object[]", false},
    {"System.Int32[]", "System.Int32[*]", true},
    {"System.Int32[*]", "System.Int32[]", false},
    {"System.String[,]", "System.Object[,]", true},
    {"System.String[,]", GENERIC "IList`1[System.String]", false},
    {"System.String[]", GENERIC "IList`1[System.Object]", true},
    {"System.Int32[]", GENERIC "IList`1[System.UInt32]", true},
    {GENERIC "List`1[System.String]", GENERIC "IEnumerable`1[System.Object]", true},
    {GENERIC "List`1[System.String]", GENERIC "IList`1[System.Object]", false},
    {GENERIC "List`1[System.Int32]", GENERIC "IEnumerable`1[System.UInt32]", false},
    {"System.Func`2[System.Object,System.String]", "System.Func`2[System.String,System.Object]", true},
    {"System.Action`1[System.String]", "System.Action`1[System.Object]", false},
};

START_TEST(cast_succeeds_when_it_does_on_dotnet) {
    ck_assert_int_eq(type_can_cast(type_named(casts[_i].from), type_named(casts[_i].to)), casts[_i].converts);
}
END_TEST

Suite *cast_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("cast", &tests);
    tcase_add_loop_test(tests, cast_succeeds_when_it_does_on_dotnet, 0, COUNT_OF(casts));
    return suite;
}
