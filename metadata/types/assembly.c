// The type system's lifetime, and the assemblies in it.
#include <ctype.h>
#include <stdlib.h>

#include "metadata/types/internal.h"

// What a simple name led to. With neither an assembly nor a problem, the locator knows no such assembly.
typedef struct {
    Assembly *assembly;
    const Problem *problem;
    const char *advice;
} Binding;

static const struct {
    const char *name_space, *name;
} known_names[KNOWN_TYPE_COUNT] = {
#define X(id, name_space, name) {name_space, name},
    KNOWN_TYPES(X)
#undef X
};

static const ElementType known_codes[KNOWN_TYPE_COUNT] = {
    [KNOWN_OBJECT] = ELEMENT_OBJECT,   [KNOWN_STRING] = ELEMENT_STRING, [KNOWN_VOID] = ELEMENT_VOID,
    [KNOWN_BOOLEAN] = ELEMENT_BOOLEAN, [KNOWN_CHAR] = ELEMENT_CHAR,     [KNOWN_SBYTE] = ELEMENT_I1,
    [KNOWN_BYTE] = ELEMENT_U1,         [KNOWN_INT16] = ELEMENT_I2,      [KNOWN_UINT16] = ELEMENT_U2,
    [KNOWN_INT32] = ELEMENT_I4,        [KNOWN_UINT32] = ELEMENT_U4,     [KNOWN_INT64] = ELEMENT_I8,
    [KNOWN_UINT64] = ELEMENT_U8,       [KNOWN_SINGLE] = ELEMENT_R4,     [KNOWN_DOUBLE] = ELEMENT_R8,
    [KNOWN_INTPTR] = ELEMENT_I,        [KNOWN_UINTPTR] = ELEMENT_U,     [KNOWN_TYPED_REFERENCE] = ELEMENT_TYPEDBYREF,
};

static bool find_known_types(TypeSystem *system, Failure *failure) {
    for (KnownType which = 0; which < KNOWN_TYPE_COUNT; which++) {
        Type *type =
            assembly_require_type(system->core_library, known_names[which].name_space, known_names[which].name);
        if (!problem_report(type->state->defect, failure)) return false;
        type->state->code = known_codes[which];
        system->known[which] = type;
        if (known_codes[which]) system->coded[known_codes[which]] = type;
    }
    system->empty_signature.result = system->known[KNOWN_VOID];
    return true;
}

TypeSystem *type_system_create(AssemblyLocator *locator, void *context, Failure *failure) {
    TypeSystem *system = malloc(sizeof *system);
    if (!system) abort();
    *system =
        (TypeSystem){.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .locator = locator, .locator_context = context};
    system->vector_size = 16;
    system->core_library = assembly_load(system, "System.Private.CoreLib", failure);
    if (system->core_library && find_known_types(system, failure)) return system;
    type_system_destroy(system);
    return NULL;
}

void type_system_destroy(TypeSystem *system) {
    if (!system) return;
    EACH (assembly, system->assemblies) image_close(&(*assembly)->state->image);
    arena_release(&system->arena);
    pthread_mutex_destroy(&system->lock);
    free(system);
}

uint32_t type_system_vector_size(TypeSystem *system) {
    return system->vector_size;
}

void type_system_set_vector_size(TypeSystem *system, uint32_t size) {
    system->vector_size = size;
}

Assembly *type_system_core_library(TypeSystem *system) {
    return system->core_library;
}

AssemblyLocation type_system_locate(TypeSystem *system, const char *name) {
    LOCK(system);
    return system->locator(system->locator_context, name);
}

AssemblyList type_system_assemblies(TypeSystem *system) {
    LOCK(system);
    return (AssemblyList){system->assemblies.items, system->assemblies.count};
}

uint32_t assembly_position(Assembly *assembly) {
    return assembly->state->position;
}

Type *known_type(TypeSystem *system, KnownType which) {
    return system->known[which];
}

static Binding *binding_of(TypeSystem *system, const char *name, bool *is_new) {
    MapKey key = {0};
    for (; *name; name++) key = key_extend(key, (uint64_t)tolower((unsigned char)*name));
    Binding *binding = map_get(&system->bindings, key);
    *is_new = !binding;
    if (!binding) map_put(&system->arena, &system->bindings, key, binding = ARENA_NEW(&system->arena, Binding));
    return binding;
}

Assembly *new_assembly(TypeSystem *system, const Image *image, const AssemblyIdentity *identity,
                       AssemblyLocation location) {
    Arena *arena = &system->arena;
    const Metadata *metadata = &image->metadata;
    struct AssemblyState state = {
        .image = *image,
        .pdb = location.pdb,
        .position = system->assemblies.count,
        .definitions = ARENA_ARRAY(arena, Type *, table_row_count(metadata, TABLE_TYPE_DEF) + 1),
        .references = ARENA_ARRAY(arena, Type *, table_row_count(metadata, TABLE_TYPE_REF) + 1),
        .methods = ARENA_ARRAY(arena, Method *, table_row_count(metadata, TABLE_METHOD_DEF) + 1),
        .fields = ARENA_ARRAY(arena, Field *, table_row_count(metadata, TABLE_FIELD) + 1),
    };
    EACH (other, system->assemblies) state.namesakes += !strcmp((*other)->name, identity->name);
    Assembly assembly = {
        .system = system,
        .path = arena_printf(arena, "%s", location.path),
        .name = identity->name,
        .culture = identity->culture,
        .module_name = table_string(metadata, COLUMN_MODULE_NAME, 1),
        .flags = identity->flags,
        .hash_algorithm = table_cell(metadata, COLUMN_ASSEMBLY_HASH_ALGORITHM, 1),
        .public_key = identity->public_key,
        .is_framework = location.is_framework,
        .state = KEEP(system, state),
    };
    assembly.image = &assembly.state->image;
    memcpy(assembly.version, identity->version, sizeof assembly.version);
    Assembly *kept = KEEP(system, assembly);
    kept->manifest = kept;
    VEC_PUSH(arena, system->assemblies, kept);
    return kept;
}

// `manifest` is set for a further module of that assembly. The file is read only when there are no `contents`.
static Binding open_image(TypeSystem *system, AssemblyLocation location, Assembly *manifest, const Bytes *contents) {
    Image image;
    AssemblyIdentity identity;
    Failure cause = {0};
    if (contents ? image_parse(&image, *contents, &cause) : image_open(&image, location.path, &cause)) {
        if (image_identity(manifest ? manifest->image : &image, &identity)) {
            Assembly *assembly = new_assembly(system, &image, &identity, location);
            if (manifest) assembly->manifest = manifest;
            return (Binding){.assembly = assembly};
        }
        image_close(&image);
        fail(&cause, FAILURE_BAD_IMAGE, "it is a module without an assembly manifest");
    }
    return (Binding){.problem = problem_new(system, cause.kind, "Could not load file or assembly '%s': %s.",
                                            location.path, cause.message)};
}

static Binding open_file(TypeSystem *system, AssemblyLocation location, Assembly *manifest) {
    EACH (opened, system->assemblies)
        if (!strcmp((*opened)->path, location.path)) return (Binding){.assembly = *opened};
    return open_image(system, location, manifest, location.contents.size ? &location.contents : NULL);
}

Assembly *assembly_open_bytes(TypeSystem *system, const char *label, Bytes contents, Failure *failure) {
    LOCK(system);
    Binding opened = open_image(system, (AssemblyLocation){.path = label}, NULL, &contents);
    return problem_report(opened.problem, failure) ? opened.assembly : NULL;
}

Assembly *assembly_open(TypeSystem *system, AssemblyLocation location, Failure *failure) {
    LOCK(system);
    Binding opened = open_file(system, location, NULL);
    if (!problem_report(opened.problem, failure)) return NULL;
    bool is_new;
    *binding_of(system, opened.assembly->name, &is_new) = opened;
    return opened.assembly;
}

static Binding bind_name(TypeSystem *system, const char *name) {
    bool is_new;
    Binding *binding = binding_of(system, name, &is_new);
    if (is_new) {
        AssemblyLocation location = type_system_locate(system, name);
        *binding = location.path ? open_file(system, location, NULL) : (Binding){.advice = location.advice};
    }
    return *binding;
}

static const Problem *not_found(TypeSystem *system, const char *name, Binding binding, const char *ending) {
    return problem_new(system, FAILURE_FILE_NOT_FOUND,
                       "Could not load file or assembly '%s'. The system cannot find the file specified.%s%s%s", name,
                       binding.advice ? " " : "", binding.advice ? binding.advice : "", ending);
}

Assembly *assembly_load(TypeSystem *system, const char *name, Failure *failure) {
    LOCK(system);
    Binding binding = bind_name(system, name);
    if (!binding.assembly)
        problem_report(binding.problem ? binding.problem : not_found(system, name, binding, ""), failure);
    return binding.assembly;
}

// Programs see this failure, and .NET's message for it ends in a newline.
Assembly *assembly_bind_reference(Assembly *assembly, uint32_t row, const Problem **problem) {
    TypeSystem *system = assembly->system;
    LOCK(system);
    if (row - 1 >= image_reference_count(assembly->image)) {
        *problem = problem_bad_image(assembly, "an invalid assembly reference");
        return NULL;
    }
    SetReference *set = assembly->state->set_references ? &assembly->state->set_references[row - 1] : NULL;
    if (set && set->target) {
        set->is_used = true;
        return set->target;
    }
    AssemblyIdentity identity = image_reference(assembly->image, row - 1);
    Binding binding = bind_name(system, identity.name);
    if (!binding.assembly)
        *problem = binding.problem ? binding.problem
                                   : not_found(system, identity_display_name(&system->arena, &identity), binding, "\n");
    return binding.assembly;
}

const char *assembly_reference_name(Assembly *assembly, uint32_t index) {
    LOCK(assembly->system);
    AssemblyIdentity identity = image_reference(assembly->image, index);
    return identity_display_name(&assembly->system->arena, &identity);
}

void assembly_set_reference(Assembly *assembly, uint32_t index, Assembly *target) {
    LOCK(assembly->system);
    struct AssemblyState *state = assembly->state;
    if (!state->set_references)
        state->set_references =
            ARENA_ARRAY(&assembly->system->arena, SetReference, image_reference_count(assembly->image));
    if (!state->set_references[index].is_used) state->set_references[index].target = target;
}

// A module's file lies beside the manifest's, and its name holds no folder (ECMA-335 II.22.19).
Assembly *assembly_bind_module(Assembly *assembly, const char *name, const Problem **problem) {
    TypeSystem *system = assembly->system;
    LOCK(system);
    Assembly *manifest = assembly->manifest;
    if (!strcmp(name, assembly->module_name)) return assembly;
    if (!strcmp(name, manifest->module_name)) return manifest;
    if (!*name || strchr(name, '/')) {
        *problem = problem_bad_image(assembly, "an invalid module name");
        return NULL;
    }
    const char *slash = strrchr(manifest->path, '/');
    int folder_length = slash ? (int)(slash - manifest->path) + 1 : 0;
    AssemblyLocation location = type_system_locate(system, arena_printf(&system->arena, "%s/%s", manifest->name, name));
    if (!location.path) location.path = arena_printf(&system->arena, "%.*s%s", folder_length, manifest->path, name);
    location.is_framework = manifest->is_framework;
    Binding binding = open_file(system, location, manifest);
    *problem = binding.problem;
    return binding.assembly;
}

Assembly *assembly_load_module(Assembly *assembly, const char *file_name, Failure *failure) {
    const Problem *problem = NULL;
    Assembly *module = assembly_bind_module(assembly, file_name, &problem);
    return problem_report(problem, failure) ? module : NULL;
}

const char *assembly_unique_name(Assembly *assembly) {
    LOCK(assembly->system);
    uint32_t namesakes = assembly->state->namesakes;
    return namesakes ? arena_printf(&assembly->system->arena, "%s#%u", assembly->name, namesakes) : assembly->name;
}

uint32_t assembly_type_count(Assembly *assembly) {
    return table_row_count(metadata_of(assembly), TABLE_TYPE_DEF);
}

Type *assembly_type_at(Assembly *assembly, uint32_t index) {
    return type_definition_at(assembly, index + 1);
}

Method *assembly_entry_point(Assembly *assembly, Failure *failure) {
    Token token = assembly->image->entry_point;
    if (!token_row(token)) return NULL;
    if (token_table(token) == TABLE_FILE && assembly->manifest == assembly) {
        const Problem *problem = NULL;
        const char *name = table_string(metadata_of(assembly), COLUMN_FILE_NAME, token_row(token));
        Assembly *module = assembly_bind_module(assembly, name, &problem);
        if (!problem_report(problem, failure)) return NULL;
        if (module->manifest != module) return assembly_entry_point(module, failure);
    }
    bool is_managed = token_table(token) == TABLE_METHOD_DEF && !(assembly->image->cli_flags & CLI_NATIVE_ENTRY_POINT);
    Method *method = is_managed ? method_definition_at(assembly, token_row(token)) : NULL;
    if (!method || !(method->flags & METHOD_STATIC) || method->owner->is_open || method->arguments.count) {
        problem_report(problem_bad_image(assembly, "an invalid entry point"), failure);
        return NULL;
    }
    return method_load(method, failure) ? method : NULL;
}

static bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}

static const StringResources *index_strings(Assembly *assembly) {
    const Metadata *metadata = metadata_of(assembly);
    StringResources strings = {0};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_MANIFEST_RESOURCE); row++) {
        const char *name = table_string(metadata, COLUMN_MANIFEST_RESOURCE_NAME, row);
        Bytes file;
        if ((ends_with(name, "Strings.resources") || ends_with(name, "SR.resources")) &&
            image_resource_at(assembly->image, row, &file))
            string_resources_add(&strings, &assembly->system->arena, file);
    }
    return KEEP(assembly->system, strings);
}

bool assembly_resource_string(Assembly *assembly, const char *key, Bytes *value) {
    return string_resources_find(LAZY(assembly->system, assembly->state->strings, index_strings(assembly)), key, value);
}
