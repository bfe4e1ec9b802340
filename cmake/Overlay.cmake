# Compiles corlib-stubs against copies of the assemblies that it patches, whose members are all public, then checks each
# patch's target.

add_executable(publicise tools/publicise.c)
target_link_libraries(publicise PRIVATE cilc_metadata)

add_executable(check_overlay tools/check_overlay.c)
target_link_libraries(check_overlay PRIVATE cilc_compiler)

set_target_properties(publicise check_overlay PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")

set(core_library "${PROJECT_BINARY_DIR}/overlay/System.Private.CoreLib.dll")
set(console "${PROJECT_BINARY_DIR}/overlay/System.Console.dll")
set(sockets "${PROJECT_BINARY_DIR}/overlay/System.Net.Sockets.dll")
set(overlay "${CILC_SUPPORT_DIR}/cilc.corlib-stubs.dll")
set(checked "${PROJECT_BINARY_DIR}/overlay/checked")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/overlay")
file(GLOB_RECURSE overlay_sources CONFIGURE_DEPENDS corlib-stubs/*.cs)

# The copy is rewritten only when it differs, so relinking the tool does not recompile the overlay.
foreach(publicised IN ITEMS "${core_library}" "${console}" "${sockets}")
    cmake_path(GET publicised FILENAME name)
    add_custom_command(
        OUTPUT "${publicised}"
        COMMAND publicise "${CILC_FRAMEWORK_DIR}/${name}" "${publicised}.new"
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${publicised}.new" "${publicised}"
        DEPENDS publicise "${CILC_FRAMEWORK_DIR}/${name}"
        COMMENT "Publicising ${name}"
        VERBATIM)
endforeach()

# All but CoreLib are behind aliases, because each has an Interop and an SR of its own.
add_custom_command(
    OUTPUT "${overlay}"
    COMMAND "${DOTNET}" "${CILC_CSC}" -nologo -nostdlib -noconfig -unsafe -optimize -deterministic -warnaserror
            -langversion:latest -nullable:annotations -target:library "-reference:${core_library}"
            "-reference:console=${console}" "-reference:sockets=${sockets}"
            "-reference:${CILC_FRAMEWORK_DIR}/System.Runtime.dll" "-out:${overlay}" ${overlay_sources}
    DEPENDS "${core_library}" "${console}" "${sockets}" ${overlay_sources}
    COMMENT "Compiling the overlay"
    VERBATIM)
add_custom_target(overlay ALL DEPENDS "${overlay}")

add_custom_command(
    OUTPUT "${checked}"
    COMMAND check_overlay
    COMMAND "${CMAKE_COMMAND}" -E touch "${checked}"
    DEPENDS check_overlay overlay "${overlay}"
    COMMENT "Checking that every patch has a target"
    VERBATIM)
add_custom_target(overlay_checked ALL DEPENDS "${checked}")
