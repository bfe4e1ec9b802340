// resolve.h: what the tokens in a method's IL mean, with that method's generic arguments applied.
//
// A type, method or field that is returned has passed its load function. Failures carry .NET's messages.
#pragma once
#include "metadata/types/member.h"

typedef struct {
    Type *type;
    bool pinned;
} LocalVariable;

typedef struct {
    const LocalVariable *items;
    uint32_t count;
} LocalList;

// What ldtoken names: exactly one is set.
typedef struct {
    Type *type;
    Method *method;
    Field *field;
} Member;

Type *resolve_type(Method *context, Token token, Failure *failure);
Method *resolve_method(Method *context, Token token, Failure *failure);
Field *resolve_field(Method *context, Token token, Failure *failure);
bool resolve_member(Method *context, Token token, Member *member, Failure *failure);

// Of a calli; or, given the MemberRef of a vararg call, of that call site, with its extra parameters.
const Signature *resolve_call_signature(Method *context, Token token, Failure *failure);

// The nil token gives an empty list. Value types among the locals are loaded.
bool resolve_locals(Method *context, Token token, Arena *arena, LocalList *locals, Failure *failure);

// UTF-16 without the trailing flag byte, at any alignment.
bool resolve_string(Method *context, Token token, Bytes *utf16, Failure *failure);
