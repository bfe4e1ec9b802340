#include "compiler/data/trace_method.h"

#include "metadata/types/attributes.h"
#include "metadata/types/dynamic.h"
#include "metadata/types/names.h"
#include "runtime/abi/trace.h"

// .NET hides methods that ask to be inlined, so that traces do not depend on whether they were.
static bool is_hidden(Method *method) {
    static const char attribute[] = "System.Diagnostics.StackTraceHiddenAttribute";
    return (method->impl_flags & METHOD_IMPL_AGGRESSIVE_INLINING) || method_has_attribute(method, attribute) ||
           type_has_attribute(method->owner, attribute);
}

static bool is_named(const Type *type, const char *name_space, const char *name) {
    return !strcmp(type->name_space, name_space) && !strcmp(type->name, name);
}

static bool is_async_state_machine(Type *type) {
    TypeList interfaces = type_interfaces(type);
    EACH (interface, interfaces)
        if (is_named(*interface, "System.Runtime.CompilerServices", "IAsyncStateMachine"))
            return type_has_attribute(type, "System.Runtime.CompilerServices.CompilerGeneratedAttribute");
    return false;
}

static bool is_in_diagnostics(Type *type) {
    while (type_enclosing(type)) type = type_enclosing(type);
    return !strcmp(type->name_space, "System.Diagnostics");
}

// A second name for each method of the framework would double the text. Those of Environment start FailFast's report.
static bool needs_signature(const Type *owner) {
    return !owner->assembly->is_framework || is_named(owner, "System", "Environment");
}

TraceMethod trace_method_of(const IrFunction *function) {
    Method *method = function->symbol->method;
    // A trace may end at any method that catches.
    if (!method || method->array_method || (function->flags & IR_FUNCTION_HIDDEN))
        return (TraceMethod){.flags = CILC_TRACE_HIDDEN,
                             .token = method && function->regions.count ? method->token.value : 0};
    Type *owner = method->definition->owner;
    TraceMethod record = {.token = method->token.value};
    record.assembly = owner->assembly->name;
    if (method_as_dynamic(method)) {
        record.name = record.signature = method_as_dynamic(method)->trace_name;
        return record;
    }
    record.name = method_trace_name(method);
    if (needs_signature(owner)) record.signature = method_report_name(method);
    if (is_hidden(method)) record.flags |= CILC_TRACE_HIDDEN;
    if (is_async_state_machine(owner)) record.flags |= CILC_TRACE_ASYNC;
    if (is_in_diagnostics(owner)) record.flags |= CILC_TRACE_IN_DIAGNOSTICS;
    return record;
}
