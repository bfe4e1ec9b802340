#include "metadata/types/source.h"

#include "metadata/types/internal.h"

struct Sources {
    Metadata pdb;  // Without rows if there is none.
    Map points;    // By method token.
    Map documents; // Their names, by row.
};

void assembly_set_pdb(Assembly *assembly, Bytes pdb) {
    assembly->state->pdb = pdb;
}

static struct Sources *open_sources(Assembly *assembly) {
    struct Sources sources = {0};
    if (!pdb_open_bytes(&sources.pdb, assembly->image, assembly->state->pdb) &&
        !pdb_open(&sources.pdb, assembly->image, assembly->path, &assembly->system->arena))
        sources.pdb = (Metadata){0};
    return KEEP(assembly->system, sources);
}

// NULL for the framework, which ships without PDBs, and for the methods of arrays.
static struct Sources *sources_of(Method *method) {
    Assembly *assembly = method->owner->assembly;
    if (method->array_method || assembly->is_framework) return NULL;
    return LAZY(assembly->system, assembly->state->sources, open_sources(assembly));
}

static SequencePoints points_of(struct Sources *sources, Method *method) {
    TypeSystem *system = method->owner->system;
    LOCK(system);
    MapKey key = MAP_KEY(method->token.value, 0);
    const SequencePoints *known = map_get(&sources->points, key);
    if (known) return *known;
    SequencePoints points = pdb_sequence_points(&sources->pdb, method->token, &system->arena);
    map_put(&system->arena, &sources->points, key, KEEP(system, points));
    return points;
}

// Empty when it is malformed.
static const char *document_name(TypeSystem *system, struct Sources *sources, uint32_t document) {
    LOCK(system);
    const char *name = map_get(&sources->documents, MAP_KEY(document, 0));
    if (name) return name;
    name = pdb_document_name(&sources->pdb, document, &system->arena);
    if (!name) name = "";
    map_put(&system->arena, &sources->documents, MAP_KEY(document, 0), name);
    return name;
}

bool method_has_source(Method *method) {
    struct Sources *sources = sources_of(method);
    return sources && points_of(sources, method).count;
}

SourceLine method_source_line(Method *method, uint32_t il_offset) {
    struct Sources *sources = sources_of(method);
    const SequencePoint *point = sources ? sequence_point_at(points_of(sources, method), il_offset) : NULL;
    const char *file = point ? document_name(method->owner->system, sources, point->document) : "";
    return *file ? (SourceLine){file, point->line, (uint16_t)point->column} : (SourceLine){0};
}

SequencePoints method_sequence_points(Method *method) {
    return points_of(sources_of(method), method);
}

const char *method_document_name(Method *method, uint32_t document) {
    return document_name(method->owner->system, sources_of(method), document);
}

LocalScopes method_local_scopes(Method *method, Arena *arena) {
    return pdb_local_scopes(&sources_of(method)->pdb, method->token, arena);
}
