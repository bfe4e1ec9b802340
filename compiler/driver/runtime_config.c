#include "compiler/driver/runtime_config.h"

#include <float.h>
#include <stdlib.h>
#include <strings.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/host_json.h"
#include "compiler/driver/web_framework.h"
#include "compiler/driver/windows_only.h"
#include "configuration.h"

// Patches add no API, so the patch number does not matter.
bool framework_version_check(const char *path, unsigned long major, unsigned long minor) {
    if (major < CILC_FRAMEWORK_MAJOR || (major == CILC_FRAMEWORK_MAJOR && minor == 0)) return true;
    return report(ERROR_NEWER_FRAMEWORK, "'%s' needs .NET %lu.%lu, but cilc has .NET %s; build it for net%d.0 or older",
                  path, major, minor, CILC_FRAMEWORK_VERSION, CILC_FRAMEWORK_MAJOR);
}

static bool check_framework(const char *path, const json_t *framework, bool *is_web) {
    const char *name = host_json_text(framework, "name");
    if (!windows_check_framework(path, name)) return false;
    if (strcasecmp(name, WEB_FRAMEWORK_NAME) == 0)
        *is_web = true;
    else if (*name && strcasecmp(name, "Microsoft.NETCore.App") != 0)
        return report(
            ERROR_OTHER_FRAMEWORK,
            "'%s' asks for the shared framework %s, but cilc has only Microsoft.NETCore.App and " WEB_FRAMEWORK_NAME
            "; remove that framework from the project, or run the program with dotnet",
            path, name);
    char *end;
    unsigned long major = strtoul(host_json_text(framework, "version"), &end, 10);
    return framework_version_check(path, major, *end == '.' ? strtoul(end + 1, NULL, 10) : 0);
}

static bool check_frameworks(const char *path, const json_t *frameworks, bool *is_web) {
    for (size_t i = 0; i < json_array_size(frameworks); i++)
        if (!check_framework(path, json_array_get(frameworks, i), is_web)) return false;
    return true;
}

// The host hands every property to the runtime as text.
static const char *property_text(const json_t *value, Arena *arena) {
    if (json_is_string(value)) return arena_printf(arena, "%s", json_string_value(value));
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG);
    size_t size = json_dumpb(value, NULL, 0, flags);
    char *text = arena_allocate(arena, size + 1);
    json_dumpb(value, text, size, flags);
    return text;
}

bool runtime_config_read(const char *path, Arena *arena, SettingList *settings, bool *is_web) {
    json_t *root;
    if (!host_json_load(path, arena, &root)) return false;
    json_t *options = json_object_get(root, "runtimeOptions");
    json_t *properties = json_object_get(options, "configProperties");

    const char *key;
    json_t *value;
    json_object_foreach(properties, key, value) {
        VEC_PUSH(arena, *settings, (CilcSetting){arena_printf(arena, "%s", key), property_text(value, arena)});
    }

    bool ok = check_framework(path, json_object_get(options, "framework"), is_web) &&
              check_frameworks(path, json_object_get(options, "frameworks"), is_web) &&
              check_frameworks(path, json_object_get(options, "includedFrameworks"), is_web);
    json_decref(root);
    return ok;
}
