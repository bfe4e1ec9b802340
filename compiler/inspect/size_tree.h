// size_tree.h: the bytes of a program's file, divided by assembly, namespace, type and member.
#pragma once
#include "metadata/support/failure.h"
#include "metadata/support/map.h"
#include "metadata/support/vec.h"

typedef struct SizeNode {
    const char *name;                // Valid UTF-8.
    uint64_t code, data;             // With those of the children.
    uint32_t symbols;                // How many it has: overloads and instantiations are one member.
    VEC(struct SizeNode *) children; // Largest first.
} SizeNode;

static inline uint64_t size_node_total(const SizeNode *node) {
    return node->code + node->data;
}

// Every byte of the file is counted once. A stripped file needs the one that its debug link names, beside it. The
// failure gives the cause, and leaves naming the file to the caller.
SizeNode *size_tree_read(const char *path, Arena *arena, Failure *failure);
