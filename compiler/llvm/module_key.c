#include "compiler/llvm/module_key.h"

#include <llvm-c/BitWriter.h>

#include "backend_digest.h"

static void mix(MapKey *key, const void *bytes, size_t size) {
    MapKey both[] = {*key, map_key_of_bytes(bytes, size)};
    *key = map_key_of_bytes(both, sizeof both);
}

static void mix_text(MapKey *key, const char *text) {
    mix(key, text, strlen(text));
}

static void mix_number(MapKey *key, uint64_t number) {
    mix(key, &number, sizeof number);
}

static void mix_message(MapKey *key, char *message) {
    mix_text(key, message);
    LLVMDisposeMessage(message);
}

static void mix_tools(MapKey *key, const Module *module) {
    unsigned version[3];
    LLVMGetVersion(&version[0], &version[1], &version[2]);
    mix(key, version, sizeof version);
    mix_text(key, CILC_BACKEND_DIGEST);
    mix_message(key, LLVMGetTargetMachineCPU(module->machine));
    mix_message(key, LLVMGetTargetMachineFeatureString(module->machine));
    mix_number(key, module->effort);
    mix_number(key, module->partition->gets_side_exits);
    mix_number(key, module->graph->has_header_symbols);
}

// What the optimiser may see of a constant is in the bitcode. The passes read objects from the image.
static void mix_data(MapKey *key, const Module *module, const DataObject *object) {
    mix_number(key, object->kind);
    if (!module->graph->has_header_symbols) mix_number(key, graph_definition(module->graph, object->symbol)->header);
    if (object->kind != DATA_OBJECT && object->kind != DATA_ROOT) return;
    if (object->bytes) mix(key, object->bytes, object->size);
    EACH (relocation, object->relocations) {
        mix_number(key, (uint64_t)relocation->offset << 32 | (uint32_t)relocation->addend);
        mix_text(key, relocation->target->name);
    }
}

MapKey module_key(Module *module) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module->llvm);
    MapKey key = map_key_of_bytes(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    mix_tools(&key, module);
    EACH (object, module->mentioned_data) mix_data(&key, module, *object);
    return key;
}
