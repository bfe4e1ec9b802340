# find_package(cilc): the compiler as cilc::cilc, and functions that build .NET code with it. See docs/cmake.md.

if(CMAKE_VERSION VERSION_LESS 3.21)
    set(cilc_FOUND FALSE)
    set(cilc_NOT_FOUND_MESSAGE "cilc needs CMake 3.21 or later")
    return()
endif()

cmake_policy(VERSION 3.21...3.25)

if(NOT TARGET cilc::cilc)
    get_filename_component(_cilc_executable "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cilc" ABSOLUTE)
    add_executable(cilc::cilc IMPORTED GLOBAL)
    set_target_properties(cilc::cilc PROPERTIES IMPORTED_LOCATION "${_cilc_executable}")
    unset(_cilc_executable)
endif()

# Sets `input`, and `folder` to where the results go.
macro(_cilc_read_arguments)
    list(LENGTH arg_UNPARSED_ARGUMENTS count)
    if(NOT count EQUAL 1)
        message(FATAL_ERROR "${CMAKE_CURRENT_FUNCTION}(${name}) takes one project, .cs file or assembly, "
                            "but was given '${arg_UNPARSED_ARGUMENTS}'")
    endif()
    get_filename_component(input "${arg_UNPARSED_ARGUMENTS}" ABSOLUTE)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}")
    get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(has_configurations)
        string(APPEND folder "/$<CONFIG>")
    endif()
endmacro()

# An imported target's location cannot hold $<CONFIG>, and its include folder must exist before the build.
function(_cilc_set_location name outputs)
    if(NOT has_configurations)
        set(CMAKE_CONFIGURATION_TYPES any)
    endif()
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
        string(REPLACE "$<CONFIG>" ${configuration} files "${outputs}")
        list(GET files 0 location)
        string(TOUPPER ${configuration} configuration)
        set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${location}" IMPORTED_LOCATION_${configuration} "${location}")
        list(GET files -1 last)
        get_filename_component(last_folder "${last}" DIRECTORY)
        file(MAKE_DIRECTORY "${last_folder}")
    endforeach()
endfunction()

# Adds the target NAME_cilc, which compiles `input` to the first of `outputs`. The caller's arg_* variables are read.
function(_cilc_add_build name input outputs)
    list(GET outputs 0 output)
    # A project's default items leave hidden folders out, so the build folder may be inside the project's.
    set(scratch "${CMAKE_CURRENT_BINARY_DIR}/.cilc/${name}")
    file(MAKE_DIRECTORY "${scratch}")

    set(options "$<$<CONFIG:Debug>:-O0>" "$<$<CONFIG:MinSizeRel>:-Os>" "$<$<CONFIG:Debug,RelWithDebInfo>:-g>")
    if(CMAKE_SYSROOT)
        list(APPEND options --sysroot "${CMAKE_SYSROOT}")
    endif()
    if(input MATCHES "\\.(cs|(cs|fs|vb)proj)$")
        list(APPEND options -p "ArtifactsPath=${scratch}" -p "Configuration=$<IF:$<CONFIG:Debug>,Debug,Release>")
    endif()
    if(input MATCHES "\\.(cs|vb)proj$")
        # The depfile cannot name a source that is added later.
        get_filename_component(project "${input}" DIRECTORY)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${project}/*.${CMAKE_MATCH_1}")
        list(FILTER sources EXCLUDE REGEX "/(\\.cilc|obj)/")
    endif()

    set(depfile "${scratch}/$<CONFIG>.d")
    add_custom_command(
        OUTPUT ${outputs}
        COMMAND cilc::cilc "${input}" -o "${output}" --depfile "${depfile}" ${options} ${ARGN} ${arg_OPTIONS}
        DEPENDS cilc::cilc "${input}" ${sources} ${arg_DEPENDS}
        DEPFILE "${depfile}"
        COMMENT "Compiling ${name} with cilc"
        COMMAND_EXPAND_LISTS VERBATIM)
    # Under DEPENDS, CMake would take the file NAME for the target NAME.
    add_custom_target(${name}_cilc ALL SOURCES ${outputs})
    add_dependencies(${name} ${name}_cilc)
    set_property(TARGET ${name}_cilc PROPERTY ADDITIONAL_CLEAN_FILES "${output}.dbg")
    _cilc_set_location(${name} "${outputs}")
endfunction()

# cilc_add_executable(NAME INPUT [OPTIONS option...] [DEPENDS file-or-target...])
function(cilc_add_executable name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;DEPENDS")
    _cilc_read_arguments()
    add_executable(${name} IMPORTED GLOBAL)
    _cilc_add_build(${name} "${input}" "${folder}/${name}")
endfunction()

# cilc_add_library(NAME [SHARED|STATIC] INPUT [OPTIONS option...] [DEPENDS file-or-target...])
function(cilc_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED;STATIC" "" "OPTIONS;DEPENDS")
    _cilc_read_arguments()
    set(headers "${folder}/${name}_include")
    if(arg_STATIC OR NOT (arg_SHARED OR BUILD_SHARED_LIBS))
        set(file lib${name}.a)
        set(kind --archive)
        add_library(${name} STATIC IMPORTED GLOBAL)
        set_property(TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES m)
    else()
        set(file lib${name}.so)
        set(kind --shared)
        add_library(${name} SHARED IMPORTED GLOBAL)
        set_property(TARGET ${name} PROPERTY IMPORTED_SONAME ${file})
    endif()
    set_property(TARGET ${name} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${headers}")
    _cilc_add_build(${name} "${input}" "${folder}/${file};${headers}/${name}.h" ${kind}
                    --header "${headers}/${name}.h")
endfunction()
