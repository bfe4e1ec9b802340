// Exceptions that compiled code raises by itself.
#include <stdarg.h>
#include <string.h>

#include "compiler/import/import.h"
#include "metadata/support/text.h"

void check(Import *import, IrValue *condition, Helper thrower) {
    if (!ir_is_constant(condition, 0))
        ir_check(&import->builder, condition, 0, import_helper(import->importer, thrower), 0, NULL);
}

IrValue *check_not_null(Import *import, Item item) {
    item = item_settle(import, item);
    IrValue *value = item_value(import, item);
    if (!ir_is_pointer(value->type)) value = item_as(import, item, IR_PTR);
    if (item.known.non_null) return value;
    ir_check(&import->builder, value, IR_NEGATED, import_helper(import->importer, HELPER_THROW_NULL_REFERENCE), 0,
             NULL);
    learn_non_null(import, item);
    return value;
}

// Whatever the current instruction still emits goes to a block that nothing reaches, and that may stay unterminated.
void end_block(Import *import) {
    ir_start_block(&import->builder, ir_new_block(&import->builder, NULL));
    import->has_ended = true;
}

void end_with_unreachable(Import *import) {
    ir_emit(&import->builder, IR_UNREACHABLE, IR_VOID, 0, NULL);
    end_block(import);
}

void throw_failure(Import *import, const Failure *failure) {
    IrBuilder *builder = &import->builder;
    IrValue *kind = ir_constant(builder, IR_I32, failure->kind);
    IrValue *message = item_text(import, bytes_of_text(failure->message)).value;
    ir_call_symbol(builder, import_helper(import->importer, HELPER_THROW_FAILURE), IR_VOID, IR_NO_RETURN | IR_COLD,
                   IR_LIST(kind, message));
    end_with_unreachable(import);
}

void throw_unsupported(Import *import, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&import->scratch, format, arguments);
    va_end(arguments);
    Failure failure = {.kind = FAILURE_NONE};
    fail(&failure, FAILURE_NOT_SUPPORTED, "%s", message);
    throw_failure(import, &failure);
}

void call_thrower(Import *import, Helper thrower, Item exception) {
    IrValue *object = item_as(import, exception, IR_REF);
    ir_call_symbol(&import->builder, import_helper(import->importer, thrower), IR_VOID, IR_NO_RETURN | IR_COLD,
                   IR_LIST(object));
    end_with_unreachable(import);
}
