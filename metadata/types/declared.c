#include "metadata/types/declared.h"

#include "metadata/types/signature.h"

static GenericContext context_of(const TokenScope *scope) {
    return (GenericContext){scope->type_arguments, scope->method_arguments};
}

Type *declared_type(const TokenScope *scope, Token token) {
    return type_from_token(scope->assembly, token, context_of(scope));
}

Method *declared_method(const TokenScope *scope, Token token, Failure *failure) {
    const Problem *problem = NULL;
    Method *method = method_from_token(scope->assembly, token, context_of(scope), &problem);
    return problem_report(problem, failure) && type_load(method->owner, failure) ? method : NULL;
}

Field *declared_field(const TokenScope *scope, Token token, Failure *failure) {
    const Problem *problem = NULL;
    Field *field = field_from_token(scope->assembly, token, context_of(scope), &problem);
    return problem_report(problem, failure) && type_load(field->owner, failure) ? field : NULL;
}

const Signature *declared_signature(Method *method) {
    return method_declared_signature(method);
}

Type *declared_field_type(Field *field) {
    return field_declared_type(field);
}

Type *declared_top_level_type(Assembly *assembly, const char *name_space, const char *name, Failure *failure) {
    const Problem *problem = NULL;
    Type *type = follow_forwarders(&assembly, name_space, name, &problem);
    problem_report(problem, failure);
    return type;
}

Type *declared_nested_type(Type *enclosing, const char *name_space, const char *name) {
    return assembly_own_type(enclosing->assembly, token_row(enclosing->token), name_space, name);
}

Assembly *declared_scope(Assembly *assembly, Token token, Failure *failure) {
    const Problem *problem = NULL;
    Assembly *scope = assembly_bind_scope(assembly, token, &problem);
    return problem_report(problem, failure) ? scope : NULL;
}

bool declared_as_friend(Assembly *user, Assembly *owner) {
    return assembly_sees_internals(user, owner);
}
