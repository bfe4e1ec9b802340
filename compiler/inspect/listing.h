// listing.h: an assembly's metadata and IL as text, in the notation of ilasm (ECMA-335 partition II).
//
// It reads the tables alone, so what the assembly refers to need not exist. A damaged part is marked where it would
// have been, and the listing goes on.
#pragma once
#include <stdio.h>

#include "metadata/reader/image.h"
#include "metadata/support/arena.h"

typedef struct {
    FILE *out;
    const Image *image;
    const Metadata *metadata;
    Failure damage; // The first that was met.
} Listing;

// listing.c

// Control characters are escaped, so that a name cannot drive the terminal.
void print_plain(FILE *out, const char *text);

// A line of the form "  Label   value".
void print_fact(FILE *out, const char *label, const char *format, ...) __attribute__((format(printf, 3, 4)));

void list_damage(Listing *listing, const char *format, ...) __attribute__((format(printf, 2, 3)));
void list_bytes(Listing *listing, Bytes bytes);
void list_guid(Listing *listing, Bytes guid);

// token_text.c

// What a token stands for, if it is of a kind that has a name or a signature.
bool token_has_text(Token token);
void list_token(Listing *listing, Token token);

// The signature of a field, method, property, call site or list of locals.
void list_signature(Listing *listing, Bytes blob);

// The name of a TypeDef as reflection has it: Namespace.Outer+Inner.
const char *type_row_name(const Metadata *metadata, uint32_t row, Arena *arena);

// headers.c
void list_headers(Listing *listing);
void list_manifest(Listing *listing);

// table_text.c
bool table_by_name(const char *name, Table *table);
void list_table_sizes(Listing *listing);
void list_table(Listing *listing, Table table);
void list_row(Listing *listing, Token row);

// il_text.c
void list_method(Listing *listing, uint32_t row);
