// Reflection.Emit. Its callers in corlib-stubs/Emit add most rows through metadata/types/emitted.h directly.
#include "metadata/types/dynamic.h"
#include "metadata/types/emitted.h"
#include "runtime/abi/program.h"
#include "runtime/exceptions/run_time_code.h"
#include "runtime/gc/handles.h"
#include "runtime/reflection/entries/entries.h"

const CilcAssembly *cilc_reflect_emit_assembly(const AssemblyIdentity *identity, uint32_t hash_algorithm,
                                               Bytes version_id) {
    return cilc_record_of_assembly(emitted_assembly(cilc_loader_types(), identity, hash_algorithm, version_id));
}

Type *cilc_reflect_type(TableRef table) {
    return cilc_type_of_table(table);
}

// The offset of the next token in the code, or -1. What follows a malformed instruction is left for the JIT to refuse.
int32_t cilc_reflect_next_token(Bytes code, uint32_t offset) {
    for (IlInstruction instruction; offset < code.size; offset = instruction.next) {
        if (!il_decode(code, offset, &instruction, cilc_reflect_new_failure())) break;
        if (opcode_has_token(instruction.opcode)) return (int32_t)(instruction.next - sizeof(Token));
    }
    return -1;
}

void cilc_reflect_make_dynamic(Method *method, DynamicMethod *dynamic) {
    method_make_dynamic(method, dynamic);
}

// Exchanges the method's body and locals with those of `other`. Without a new body, the old code is freed too.
void cilc_reflect_exchange_body(Method *method, DynamicMethod *other) {
    cilc_loader_lock();
    DynamicMethod *dynamic = method_as_dynamic(method), old = *dynamic;
    if (cilc_program.jit) cilc_program.jit->discard(method, !other->body.size);
    dynamic->body = other->body;
    dynamic->locals = other->locals;
    *other = old;
    cilc_loader_unlock();
}

void cilc_reflect_compile(Method *method) {
    Failure *failure = cilc_reflect_new_failure();
    cilc_loader_lock();
    const void *stub = cilc_method_code(method, failure);
    if (stub) cilc_program.jit->compile(stub, failure);
    cilc_loader_unlock();
}

bool cilc_reflect_is_dynamic(Method *method) {
    return method_as_dynamic(method);
}

const Handle *cilc_reflect_owner_of_code(uintptr_t address) {
    return cilc_run_time_code ? cilc_run_time_code->owner_of(address) : NULL;
}
