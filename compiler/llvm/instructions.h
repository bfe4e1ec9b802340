// instructions.h: reading and rewriting LLVM instructions, for our own passes.
#pragma once
#include "compiler/llvm/module.h"

typedef VEC(LLVMValueRef) ValueList;

// A snapshot, so the users may be rewritten. One that uses the value twice appears twice.
ValueList users_of(Arena *arena, LLVMValueRef value);

// In order, as a snapshot.
ValueList instructions_of(Arena *arena, LLVMValueRef function);

bool has_metadata(const Module *module, LLVMValueRef instruction, MetadataKind kind);

bool is_length_load(const Module *module, LLVMValueRef instruction);

// A call or an invoke.
bool is_call(LLVMValueRef value);

// The name has neither "llvm." nor the suffixes of overloads.
bool calls_intrinsic(LLVMValueRef value, const char *name);

// A getelementptr, as an instruction or a constant.
bool is_offset(LLVMValueRef value);

// What is left of an address without its offsets.
LLVMValueRef address_root(LLVMValueRef address);
bool is_outside_heap(LLVMValueRef root);

// Gives the instruction's uses to the value, and deletes it.
void replace_instruction(LLVMValueRef instruction, LLVMValueRef value);

// Emits, just before a call or invoke, one of another function with the same successors and location.
LLVMValueRef call_in_place_of(Module *module, LLVMValueRef call, LLVMValueRef function, unsigned count,
                              LLVMValueRef *arguments);

// The functions that have a body, as a snapshot.
ValueList definitions_of(Module *module);
