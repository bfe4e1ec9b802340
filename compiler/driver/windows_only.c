#include "compiler/driver/windows_only.h"

#include <strings.h>

#include "compiler/driver/diagnostic.h"
#include "metadata/support/vec.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"

static bool starts_with(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool refuse(const char *path, const char *technology) {
    return report(ERROR_OTHER_FRAMEWORK,
                  "'%s' uses %s, which only Windows has, and cilc compiles for Linux; compile a build without it", path,
                  technology);
}

bool windows_check_framework(const char *path, const char *framework) {
    return !starts_with(framework, "Microsoft.WindowsDesktop.") || refuse(path, "Windows Forms or WPF");
}

bool windows_check_reference(const char *path, const char *assembly_name) {
    static const char *const technologies[][2] = {{"System.Windows.Forms", "Windows Forms"},
                                                  {"PresentationFramework", "WPF"},
                                                  {"PresentationCore", "WPF"},
                                                  {"System.Xaml", "WPF"},
                                                  {"Microsoft.WinUI", "WinUI"},
                                                  {"System.EnterpriseServices", "COM+"}};
    for (size_t i = 0; i < COUNT_OF(technologies); i++)
        if (starts_with(assembly_name, technologies[i][0])) return refuse(path, technologies[i][1]);
    return true;
}

static bool targets_windows(Assembly *assembly, Arena *arena) {
    AttributeArguments arguments;
    const char *platform = NULL;
    return assembly_find_attribute(assembly, "System.Runtime.Versioning.TargetPlatformAttribute", &arguments) &&
           attribute_read_string(&arguments, arena, &platform) && platform && starts_with(platform, "Windows");
}

bool windows_check_com(Assembly *assembly) {
    Arena arena = {0};
    bool ok = true;
    for (uint32_t i = 0, count = targets_windows(assembly, &arena) ? assembly_type_count(assembly) : 0; ok && i < count;
         i++) {
        Type *type = assembly_type_at(assembly, i);
        if ((type->flags & TYPE_COM_IMPORT) &&
            (!type_is_interface(type) ||
             type_has_attribute(type, "System.Runtime.InteropServices.TypeIdentifierAttribute")))
            ok = refuse(assembly->path, arena_printf(&arena, "COM (%s)", type_display_name(type)));
    }
    arena_release(&arena);
    return ok;
}
