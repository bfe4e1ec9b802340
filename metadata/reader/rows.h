// rows.h: what rows of several tables have in common, by token. A token of any other table gives 0, "" or no bytes.
#pragma once
#include "metadata/reader/tables.h"

const char *row_name(const Metadata *metadata, Token token);
uint32_t row_flags(const Metadata *metadata, Token token);
Bytes row_signature(const Metadata *metadata, Token token);

// What declares, owns or encloses the row. For a MemberRef that is its class, and for a MethodSpec its method.
Token row_parent(const Metadata *metadata, Token token);

// The fields, properties or events of a TypeDef, the parameters of a MethodDef, the generic parameters or custom
// attributes of anything, or the MethodSemantics rows of a property or event. They are positions, for row_child.
RowRange row_children(const Metadata *metadata, Token parent, Table children);
Token row_child(const Metadata *metadata, Table children, uint32_t position);
