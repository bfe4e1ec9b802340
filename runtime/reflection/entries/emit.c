// Reflection.Emit. Its callers in corlib-stubs/Emit add most rows through metadata/types/emitted.h directly.
#include "metadata/types/emitted.h"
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
