// roots.h: what is compiled because reflection may ask for it.
//
// With the JIT no root is needed, and each only spares it work, so only likely ones are taken. Without it, every member
// of the application is a root.
#pragma once
#include "compiler/import/importer.h"
#include "metadata/support/vec.h"

enum {
    MEMBERS_CONSTRUCTORS = 0x1,
    MEMBERS_ACCESSORS = 0x2, // Of properties and events.
    MEMBERS_METHODS = 0x4,   // Accessors too.
    MEMBERS_FIELDS = 0x8,
    MEMBERS_HIDDEN = 0x10, // Those that are not public too.
    MEMBERS_ALL = 0x1F,
};

// A method, or else those members of a type.
typedef struct {
    Method *method;
    Type *type;
    uint32_t members;
} RootHint;

typedef struct {
    VEC(Assembly *) own;      // The program and its projects, and those that the user names.
    VEC(Assembly *) packages; // The rest of the application.
    VEC(RootHint) hints;
} RootOptions;

typedef struct {
    Arena *arena;
    Importer *importer;
    const ImporterOptions *program;
    const RootOptions *options;
    void *context;
    void (*reach)(void *context, const Symbol *symbol);
    void (*construct)(void *context, Type *type);
} RootsClient;

typedef struct Roots Roots;

// Reaches the roots that depend on nothing else.
Roots *roots_create(const RootsClient *client);

bool roots_is_own(const Roots *roots, const Type *type);

// For each symbol that is reached, with the function or data that first led to it.
void roots_note(Roots *roots, const Symbol *symbol, const Symbol *cause);

// For each call or virtual target that can run.
void roots_note_call(Roots *roots, const IrValue *call);

typedef struct {
    Method *caller, *callee;
    uint32_t il_offset;
} DynamicCall;

typedef VEC(DynamicCall) DynamicCalls;

// In a program without the JIT: where the application calls a method that says that it may need one.
DynamicCalls roots_dynamic_calls(const Roots *roots);

// Once nothing more is reached: adds those that are unlikely to run, which are compiled cheaply.
void roots_add_spare(Roots *roots);
