// A feature that the application shows a sign of gets no default, so it is as it is under dotnet.
#include "compiler/analysis/switches.h"

#include "compiler/analysis/signs.h"
#include "metadata/support/text.h"
#include "metadata/support/utf16.h"

enum {
    EVENT_SOURCES = 0x1,
    METERS = 0x2,
    ACTIVITIES = 0x4,
    CUSTOM_RESOURCES = 0x8,
    UTF7 = 0x10,
    BINARY_FORMATTER = 0x20,
    DIAGNOSTICS = EVENT_SOURCES | METERS | ACTIVITIES,
};

// Each drags in reflection, run-time code generation or tracing. Those without a feature are off under dotnet too, or
// serve what a compiled program cannot have.
static const struct {
    const char *name;
    uint32_t feature;
} switches[] = {
    {"System.Diagnostics.Debugger.IsSupported", 0},
    {"System.Diagnostics.Metrics.Meter.IsSupported", METERS},
    {"System.Diagnostics.Tracing.EventSource.IsSupported", EVENT_SOURCES},
    {"System.Linq.Enumerable.IsSizeOptimized", 0},
    {"System.Net.Http.EnableActivityPropagation", ACTIVITIES},
    {"System.Reflection.Metadata.MetadataUpdater.IsSupported", 0},
    {"System.Resources.ResourceManager.AllowCustomResourceTypes", CUSTOM_RESOURCES},
    {"System.Runtime.InteropServices.EnableConsumingManagedCodeFromNativeHosting", 0},
    {"System.Runtime.Serialization.EnableUnsafeBinaryFormatterSerialization", BINARY_FORMATTER},
    {"System.StartupHookProvider.IsSupported", 0},
    {"System.Text.Encoding.EnableUnsafeUTF7Encoding", UTF7},
};

#define TRACING "System.Diagnostics.Tracing"

static const Sign observers[] = {
    {TRACING, "EventListener", NULL, .features = DIAGNOSTICS}, // Meters and activities have event sources too.
    {TRACING, "EventSource", "GenerateManifest", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "GetSources", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "GetTrait", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "get_ConstructionException", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "get_CurrentThreadActivityId", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "get_Guid", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "get_Name", .features = EVENT_SOURCES},
    {TRACING, "EventSource", "get_Settings", .features = EVENT_SOURCES},
    {"System.Diagnostics.Metrics", "MeterListener", NULL, .features = METERS},
    {"Microsoft.Extensions.Diagnostics.Metrics", NULL, NULL, .features = METERS},
    {"System.Diagnostics", "Activity", NULL, .features = ACTIVITIES},
    {"System.Diagnostics", "ActivityListener", NULL, .features = ACTIVITIES},
    {"System.Diagnostics", "DiagnosticListener", NULL, .features = ACTIVITIES},
    {"Microsoft.AspNetCore", NULL, NULL,
     .features = ACTIVITIES}, // Each request has an activity, which HttpClient passes on.
    {"System.Resources", "IResourceReader", NULL, .features = CUSTOM_RESOURCES},
    {"System.Resources", "ResourceManager", "CreateFileBased", .features = CUSTOM_RESOURCES},
    {"System.Resources", "ResourceReader", NULL, .features = CUSTOM_RESOURCES},
    {"System.Resources", "ResourceSet", NULL, .features = CUSTOM_RESOURCES},
};

// A plug-in may be any observer.
static const Sign hosts[] = {
    {"System", "AppDomain", "Load", DIAGNOSTICS | CUSTOM_RESOURCES, .takes_bytes = true},
    {"System.Reflection", "Assembly", "Load", DIAGNOSTICS | CUSTOM_RESOURCES, .takes_bytes = true},
    {"System.Reflection", "Assembly", "LoadFile", .features = DIAGNOSTICS | CUSTOM_RESOURCES},
    {"System.Reflection", "Assembly", "LoadFrom", .features = DIAGNOSTICS | CUSTOM_RESOURCES},
    {"System.Runtime.Loader", "AssemblyLoadContext", "LoadFrom", .features = DIAGNOSTICS | CUSTOM_RESOURCES},
};

// For AppContext.SetSwitch, which comes too late for a switch that was folded.
static uint32_t features_in_strings(const Metadata *metadata, Arena *arena) {
    uint32_t features = 0;
    for (size_t i = 0; i < COUNT_OF(switches) && metadata->user_strings.size; i++) {
        if (!(switches[i].feature & (UTF7 | BINARY_FORMATTER))) continue;
        Bytes name = utf16_from_utf8(arena, bytes_of_text(switches[i].name));
        if (memmem(metadata->user_strings.data, metadata->user_strings.size, name.data, name.size))
            features |= switches[i].feature;
    }
    return features;
}

// A .resources file starts with a magic number, a version and a size, and then names the classes that read it.
static bool names_custom_reader(Bytes file) {
    static const char magic[] = "\xCE\xCA\xEF\xBE", usual[] = "System.Resources.ResourceReader";
    enum { NAME_ENDS_BY = 14 + sizeof usual };
    return file.size >= NAME_ENDS_BY && memcmp(file.data, magic, strlen(magic)) == 0 &&
           !memmem(file.data, NAME_ENDS_BY, usual, strlen(usual));
}

static uint32_t features_of_resources(const Image *image) {
    Bytes file;
    for (uint32_t row = 1; row <= table_row_count(&image->metadata, TABLE_MANIFEST_RESOURCE); row++)
        if (image_resource_at(image, row, &file) && names_custom_reader(file)) return CUSTOM_RESOURCES;
    return 0;
}

// The list of assemblies grows as references are opened. A program without metadata loads no plug-in.
static uint32_t noticed_features(TypeSystem *types, bool has_metadata, Arena *arena) {
    uint32_t features = 0;
    for (uint32_t i = 0; i < type_system_assemblies(types).count; i++) {
        Assembly *assembly = type_system_assemblies(types).items[i];
        if (assembly->is_framework) continue;
        const Image *image = assembly->image;
        features |= features_of_signs(&image->metadata, observers, COUNT_OF(observers)) |
                    features_in_strings(&image->metadata, arena) | features_of_resources(image);
        if (has_metadata) features |= features_of_signs(&image->metadata, hosts, COUNT_OF(hosts));
        for (uint32_t j = 0; j < image_reference_count(image); j++)
            assembly_load(types, image_reference(image, j).name, &(Failure){0});
    }
    return features;
}

Settings switches_with_defaults(TypeSystem *types, Settings given, bool has_metadata, Arena *arena) {
    uint32_t noticed = noticed_features(types, has_metadata, arena);
    VEC(CilcSetting) all = {0};
    EACH (setting, given) VEC_PUSH(arena, all, *setting);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        bool needs_default = !(switches[i].feature & noticed);
        EACH (setting, given) needs_default &= strcmp(setting->key, switches[i].name) != 0;
        if (needs_default) VEC_PUSH(arena, all, (CilcSetting){switches[i].name, "false"});
    }
    return (Settings){all.items, all.count};
}
