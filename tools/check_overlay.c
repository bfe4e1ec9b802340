// check_overlay.c: fails the build if a patch in the overlay has no target in the framework.
#include <err.h>
#include <stdlib.h>

#include "compiler/analysis/compilation.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/search_path.h"

// The tool is in a folder beside cilc's, so it finds the same installation.
int main(void) {
    Arena arena = {0};
    Installation installation;
    SearchPath search = {.arena = &arena};
    if (!installation_find(&installation, &arena) || !search_path_add_framework(&search, installation.framework))
        return EXIT_FAILURE;

    Failure failure = {0};
    AssemblyLocation location = {.path = installation.overlay, .is_framework = true};
    TypeSystem *types = type_system_create(search_path_locate, &search, &failure);
    Assembly *overlay = types ? assembly_open(types, location, &failure) : NULL;
    if (!overlay || !overlay_check(types, overlay, &failure)) errx(EXIT_FAILURE, "%s", failure.message);
    type_system_destroy(types);
    arena_release(&arena);
    return EXIT_SUCCESS;
}
