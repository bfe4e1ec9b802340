// description.h: types, methods and fields as rows of numbers, which another type system over the same assemblies can
// read back. An assembly is its position in type_system_assemblies, and a type its index in the writer's list.
#pragma once
#include "metadata/support/map.h"
#include "metadata/support/vec.h"
#include "metadata/types/member.h"

// Zero it, and set the arena.
typedef struct {
    Arena *arena;
    VEC(uint32_t) words;
    VEC(uint32_t) types; // Where each type's words start.
    Map indexes;
} DescriptionWriter;

uint32_t describe_type(DescriptionWriter *writer, Type *type);

// These give where the words start.
uint32_t describe_method(DescriptionWriter *writer, Method *method);
uint32_t describe_field(DescriptionWriter *writer, Field *field);

typedef struct {
    Assembly *(*assembly_at)(uint32_t position);
    Type *(*type_at)(uint32_t index);
} DescriptionReader;

// The words are trusted.
Type *described_type(const DescriptionReader *reader, const uint32_t *words);
Method *described_method(const DescriptionReader *reader, const uint32_t *words);
Field *described_field(const DescriptionReader *reader, const uint32_t *words);
