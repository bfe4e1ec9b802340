# What other tools read: MSBuild's targets and their NuGet package, the CMake package, the manual page and the shell's
# completion. The build folder has the layout of an installation, so they all work from there too.

set(integration "${PROJECT_SOURCE_DIR}/compiler/integration")
set(share "${PROJECT_BINARY_DIR}/share")

file(GLOB msbuild_files CONFIGURE_DEPENDS "${integration}/msbuild/*.targets")
foreach(file IN LISTS msbuild_files)
    cmake_path(GET file FILENAME name)
    configure_file("${file}" "${CILC_SUPPORT_DIR}/msbuild/${name}" COPYONLY)
endforeach()

set(nuget_package "${share}/cilc/nuget/Cilc.${PROJECT_VERSION}.nupkg")
add_custom_command(
    OUTPUT "${nuget_package}"
    COMMAND "${CMAKE_COMMAND}" -E env DOTNET_NOLOGO=1 "${DOTNET}" pack "${integration}/msbuild/Cilc.nuspec"
            --version ${PROJECT_VERSION} --output "${share}/cilc/nuget" --verbosity quiet
    DEPENDS "${integration}/msbuild/Cilc.nuspec" ${msbuild_files}
    COMMENT "Packing the NuGet package"
    VERBATIM)

include(CMakePackageConfigHelpers)
configure_file("${integration}/cmake/cilcConfig.cmake" lib/cmake/cilc/cilcConfig.cmake COPYONLY)
write_basic_package_version_file(lib/cmake/cilc/cilcConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

add_executable(write_manuals tools/write_manuals.c)
target_link_libraries(write_manuals PRIVATE cilc_compiler)
set_target_properties(write_manuals PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")

set(manual "${share}/man/man1/cilc.1")
set(completion "${share}/bash-completion/completions/cilc")
file(MAKE_DIRECTORY "${share}/man/man1" "${share}/bash-completion/completions")
add_custom_command(
    OUTPUT "${manual}" "${completion}"
    COMMAND write_manuals "${integration}/cilc.1.in" "${manual}"
    COMMAND write_manuals "${integration}/completion.bash.in" "${completion}"
    DEPENDS write_manuals "${integration}/cilc.1.in" "${integration}/completion.bash.in"
    COMMENT "Writing the manual page and the bash completion"
    VERBATIM)

add_custom_target(integration ALL DEPENDS "${nuget_package}" "${manual}" "${completion}")
