// instructions.h: reading and rewriting LLVM instructions, for our own passes.
#pragma once
#include "compiler/llvm/module.h"

typedef VEC(LLVMValueRef) ValueList;

#define EACH_LLVM_INSTRUCTION(instruction, block)                                                                      \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                                       \
         instruction = LLVMGetNextInstruction(instruction))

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

// Neither volatile nor ordered.
bool is_plain_load(LLVMValueRef instruction);
bool is_plain_store(LLVMValueRef instruction);

// Its value depends on its operands alone, and it has no effect. A division may still trap.
bool is_pure(const Module *module, LLVMValueRef instruction);

// Whether the block goes on to a throw without a branch.
bool is_on_throw_path(LLVMBasicBlockRef block);

// A getelementptr, as an instruction or a constant.
bool is_offset(LLVMValueRef value);

// What is left of an address without its offsets.
LLVMValueRef address_root(LLVMValueRef address);
bool is_outside_heap(LLVMValueRef root);

// Gives the instruction's uses to the value, and deletes it.
void replace_instruction(LLVMValueRef instruction, LLVMValueRef value);

bool can_copy(LLVMValueRef instruction);

// Inserts a clone at the builder's position, with the location that it has.
void insert_copy(Module *module, LLVMValueRef copy);

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);
void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);

// The C API cannot take an edge from a phi, so this makes a new one.
LLVMValueRef replace_phi_without(Module *module, LLVMValueRef phi, LLVMBasicBlockRef from);

// Emits, just before a call or invoke, one of another function with the same successors and location.
LLVMValueRef call_in_place_of(Module *module, LLVMValueRef call, LLVMValueRef function, unsigned count,
                              LLVMValueRef *arguments);

// The functions that have a body, as a snapshot.
ValueList definitions_of(Module *module);
