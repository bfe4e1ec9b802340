#include "runtime/types/assemblies.h"

#include "runtime/abi/program.h"

int32_t cilc_assembly_count(void) {
    return cilc_program.loader ? cilc_program.loader->assembly_count() : (int32_t)cilc_program.assembly_count;
}

const CilcAssembly *cilc_assembly_at(int32_t index) {
    return cilc_program.loader ? cilc_program.loader->assembly_at(index) : cilc_program.assemblies[index];
}
