// source.h: where a method's IL comes from, according to its assembly's portable PDB.
#pragma once
#include "metadata/reader/pdb.h"
#include "metadata/types/member.h"

// All are 0 when unknown. Within a program, one document always has the same `file` pointer.
typedef struct {
    const char *file;
    uint32_t line;
    uint16_t column;
} SourceLine;

// The bytes stand for the PDB beside it, and outlive the type system. This precedes any question about its methods.
void assembly_set_pdb(Assembly *assembly, Bytes pdb);

bool method_has_source(Method *method);
SourceLine method_source_line(Method *method, uint32_t il_offset);

// These are for a method that has source. A malformed name is empty.
SequencePoints method_sequence_points(Method *method);
const char *method_document_name(Method *method, uint32_t document);
LocalScopes method_local_scopes(Method *method, Arena *arena);
