// Failures that are remembered, in .NET's words.
#include "metadata/types/internal.h"
#include "metadata/types/names.h"

const Problem *problem_new(TypeSystem *system, FailureKind kind, const char *format, ...) {
    LOCK(system);
    va_list arguments;
    va_start(arguments, format);
    Problem problem = {kind, arena_vprintf(&system->arena, format, arguments)};
    va_end(arguments);
    return KEEP(system, problem);
}

const Problem *problem_loading(Type *type, const char *reason) {
    return problem_new(type->system, FAILURE_TYPE_LOAD, "Could not load type '%s' from assembly '%s'%s",
                       type_definition_name(type), assembly_display_name(type->assembly), reason);
}

const Problem *problem_bad_image(Assembly *assembly, const char *what) {
    return problem_new(assembly->system, FAILURE_BAD_IMAGE, "Assembly '%.256s' has %s.", assembly->name, what);
}

bool problem_report(const Problem *problem, Failure *failure) {
    return !problem || fail(failure, problem->kind, "%s", problem->message);
}
