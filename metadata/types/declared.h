// declared.h: members as metadata declares them, for reflection, which shows a member even when some type in its
// signature is missing. Such a type is a stand-in, which type_load refuses.
#pragma once
#include "metadata/types/member.h"

// An assembly, with the arguments of the generic variables that its tokens may mention.
typedef struct {
    Assembly *assembly;
    TypeList type_arguments, method_arguments;
} TokenScope;

Type *declared_type(const TokenScope *scope, Token token);

// The owner is loaded. NULL with a failure.
Method *declared_method(const TokenScope *scope, Token token, Failure *failure);
Field *declared_field(const TokenScope *scope, Token token, Failure *failure);

const Signature *declared_signature(Method *method);
Type *declared_field_type(Field *field);

// A top-level type, through forwarders. NULL when absent, with a failure too if a forwarder leads nowhere.
Type *declared_top_level_type(Assembly *assembly, const char *name_space, const char *name, Failure *failure);
Type *declared_nested_type(Type *enclosing, const char *name_space, const char *name);

// What an AssemblyRef, ModuleRef or File token names.
Assembly *declared_scope(Assembly *assembly, Token token, Failure *failure);

// Whether code in `user` may use what is internal to `owner`.
bool declared_as_friend(Assembly *user, Assembly *owner);
