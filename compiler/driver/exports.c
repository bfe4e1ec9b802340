#include "compiler/driver/exports.h"

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/native_file.h"
#include "metadata/support/text.h"
#include "metadata/types/attributes.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

// A named argument is a byte for its kind, its type, its name and its value (ECMA-335 II.23.3). This attribute's only
// other one is CallConvs, an array of types. NULL if there is no name.
static const char *entry_point_name(AttributeArguments arguments, Arena *arena) {
    enum { COUNT_SIZE = 2, SCALAR_PREFIX = 2, ARRAY_PREFIX = 3 };
    if (arguments.end - arguments.next < COUNT_SIZE) return NULL;
    arguments.next += COUNT_SIZE;
    while (arguments.end - arguments.next > ARRAY_PREFIX) {
        bool is_array = arguments.next[1] == ELEMENT_SZARRAY;
        arguments.next += is_array ? ARRAY_PREFIX : SCALAR_PREFIX;
        const char *name, *value = NULL;
        int32_t count = 1;
        if (!attribute_read_string(&arguments, arena, &name) || (is_array && !attribute_read_int32(&arguments, &count)))
            return NULL;
        for (int32_t i = 0; i < count; i++)
            if (!attribute_read_string(&arguments, arena, &value)) return NULL;
        if (name && strcmp(name, "EntryPoint") == 0) return value;
    }
    return NULL;
}

// The linker reads @ as a version, and LLVM keeps names that start with a dot for itself.
static bool is_symbol_name(const char *name) {
    for (const unsigned char *next = (const unsigned char *)name; *next; next++)
        if (*next <= ' ' || strchr("\"\\@\x7F", *next)) return false;
    return *name && *name != '.' && !text_starts_with(name, "cilc_");
}

static bool check_type(Method *method, Type *type) {
    const char *name = method_display_name(method);
    if (type->kind == TYPE_BYREF || type_has_references(type))
        return report(ERROR_EXPORT, "%s cannot be exported, because C has no %s; use pointers and plain structs", name,
                      type_display_name(type));
    if ((type_is_known(type, KNOWN_BOOLEAN) || type_is_known(type, KNOWN_CHAR)) &&
        !assembly_find_attribute(method->owner->assembly,
                                 "System.Runtime.CompilerServices.DisableRuntimeMarshallingAttribute", NULL))
        return report(ERROR_EXPORT,
                      "%s cannot be exported, because %s is not blittable; use an integer type, or add "
                      "[assembly: DisableRuntimeMarshalling]",
                      name, type_display_name(type));
    return true;
}

static bool check_method(Method *method) {
    Failure failure = {0};
    if (!(method->flags & METHOD_STATIC) || method->arguments.count || method->owner->is_open)
        return report(ERROR_EXPORT,
                      "%s cannot be exported; make it static and not generic, in a type that is not generic",
                      method_display_name(method));
    if (!method_load(method, &failure))
        return report(ERROR_EXPORT, "%s cannot be exported: %s", method_display_name(method), failure.message);
    const Signature *signature = method_signature(method);
    EACH (parameter, signature->parameters)
        if (!check_type(method, *parameter)) return false;
    return type_is_known(signature->result, KNOWN_VOID) || check_type(method, signature->result);
}

static bool add_if_exported(Exports *exports, Map *by_name, Method *method, Arena *arena) {
    AttributeArguments arguments;
    const char *name = attribute_find(method->owner->assembly, method->token,
                                      "System.Runtime.InteropServices.UnmanagedCallersOnlyAttribute", &arguments)
                           ? entry_point_name(arguments, arena)
                           : NULL;
    if (!name) return true;
    if (!is_symbol_name(name))
        return report(ERROR_EXPORT,
                      "the EntryPoint of %s cannot be a symbol; use a C identifier that does not start with cilc_",
                      method_display_name(method));
    Method *other = map_get(by_name, map_key_of_text(name));
    if (other)
        return report(ERROR_EXPORT, "both %s and %s are exported as '%s'; change the EntryPoint of one",
                      method_display_name(other), method_display_name(method), name);
    map_put(arena, by_name, map_key_of_text(name), method);
    VEC_PUSH(arena, exports->methods, method);
    VEC_PUSH(arena, exports->names, name);
    return check_method(method);
}

bool exports_find(Exports *exports, Assembly *assembly, Arena *arena) {
    Map by_name = {0};
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        MethodList methods = type_methods(assembly_type_at(assembly, i));
        EACH (method, methods)
            if (!add_if_exported(exports, &by_name, *method, arena)) return false;
    }
    return exports->methods.count > 0 ||
           report(ERROR_EXPORT,
                  "'%s' exports nothing; mark a static method [UnmanagedCallersOnly(EntryPoint = \"name\")]",
                  assembly->path);
}

bool exports_check_names(const Exports *exports, const char *linked_path, Arena *arena) {
    SymbolNames used = {0};
    if (exports->names.count && !native_file_read_symbols(linked_path, &used, arena)) return false;
    for (uint32_t i = 0; i < exports->names.count; i++) {
        if (symbol_names_have(&used, exports->names.items[i]))
            return report(ERROR_EXPORT,
                          "%s is exported as '%s', which would replace a C function that the library itself uses; "
                          "change its EntryPoint",
                          method_display_name(exports->methods.items[i]), exports->names.items[i]);
    }
    return true;
}

void exports_write_stubs(const Exports *exports, Text *glue) {
    for (uint32_t i = 0; i < exports->names.count; i++) {
        const char *name = exports->names.items[i];
        text_append(glue,
                    ".text\n.globl \"%s\"\n.type \"%s\", @function\n\"%s\":\n.cfi_startproc\n"
                    "movq cilc_exported_entries+%zu(%%rip), %%r11\njmp cilc_enter_library\n"
                    ".cfi_endproc\n1: .size \"%s\", 1b - \"%s\"\n",
                    name, name, name, i * sizeof(uint64_t), name, name);
    }
}
