// sample.h: a program image that a test builds by hand, compiles, links with fixtures/mock_runtime.c and runs.
#pragma once
#include "compiler/ir/builder.h"
#include "compiler/llvm/backend.h"

// Last, because its macro `fail` would break the declaration of ours.
#include <check.h>

typedef struct {
    Arena arena;
    ProgramImage image;
    BackendOptions options;
    PathList objects;
    DataObject *program; // cilc_program
    IrBuilder main;      // sample_compile ends it.
    bool links_relocatably;
    VEC(const Symbol *) externals;
} Sample;

// Each test has a fresh one, and runs twice: without optimisation, and with it.
extern Sample sample;
Suite *sample_suite(const char *name, const TTest *const *tests, size_t count);
#define SAMPLE_SUITE(name, ...)                                                                                        \
    sample_suite(name, (const TTest *[]){__VA_ARGS__}, COUNT_OF(((const TTest *[]){__VA_ARGS__})))

Symbol *sample_symbol(SymbolKind kind, const char *name);
const Symbol *sample_external(const char *name);

// The types are a letter each: i, l, d, r or p for IR_I32, IR_I64, IR_F64, IR_REF or IR_PTR.
IrBuilder sample_function(const char *name, const char *results, const char *parameters, uint32_t flags);
DataObject *sample_data(const char *name, DataKind kind, uint32_t size, const void *bytes);
void sample_relocate(DataObject *object, size_t offset, RelocationKind kind, const Symbol *target);

// With one virtual slot. A component size makes it a vector's.
DataObject *sample_table(const char *name, uint32_t base_size, uint32_t component_size);

IrValue *long_value(IrBuilder *builder, int64_t integer);
IrValue *address_of(IrBuilder *builder, const Symbol *symbol);
IrValue *call(IrBuilder *builder, const IrBuilder *callee, IrValue *const *arguments);
IrValue *call_mock(IrBuilder *builder, const char *name, IrValue *argument); // Which may be NULL.
IrValue *allocate(IrBuilder *builder, const DataObject *table, int64_t size);
void finish(IrBuilder *builder, IrValue *result); // Returns it, or nothing for NULL.

// A value with these bits that the optimiser cannot know.
IrValue *opaque(IrBuilder *builder, IrType type, int64_t bits);
IrValue *opaque_real(IrBuilder *builder, double real);

// Prints an integer, and a space.
void print(IrBuilder *builder, IrValue *value);

bool sample_compile(Failure *failure);

// Compiles, links twice as the driver does, and gives the program's output.
const char *sample_run(void);

// The output of a shell command that is run in the sample's folder, where the modules are ir.*.ll. It must succeed.
const char *sample_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The final LLVM IR of a function.
const char *sample_llvm_of(const char *name);
