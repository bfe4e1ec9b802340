cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    find_program(CILC_PREFERRED_CC clang-22)
    if(CILC_PREFERRED_CC)
        set(CMAKE_C_COMPILER "${CILC_PREFERRED_CC}" CACHE FILEPATH "C compiler")
    endif()
endif()

# CMake's own RelWithDebInfo would turn assertions off.
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Debug, Release or RelWithDebInfo")
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g" CACHE STRING "Flags of RelWithDebInfo builds")

project(cilc VERSION 0.1.0 DESCRIPTION "An ahead-of-time compiler from CIL to native code" LANGUAGES C ASM)

option(BUILD_TESTING "Build the tests" ON)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options(-Wall -Wextra)
add_compile_definitions(_GNU_SOURCE)
include_directories("${PROJECT_SOURCE_DIR}")

# What cilc needs at run time. It looks in ../lib/cilc from its own executable.
set(CILC_SUPPORT_DIR "${PROJECT_BINARY_DIR}/lib/cilc")
set(CILC_FRAMEWORK_DIR "${CILC_SUPPORT_DIR}/framework")

# A static library of all the C and assembly under the given folders.
function(cilc_add_library name)
    set(patterns)
    foreach(folder IN LISTS ARGN)
        list(APPEND patterns "${folder}/*.[chS]")
    endforeach()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/compiler/driver/main\\.c$")
    add_library(${name} STATIC ${sources})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

include(cmake/Target.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Framework.cmake)

cilc_add_library(cilc_metadata metadata)
target_link_libraries(cilc_metadata PUBLIC Threads::Threads PkgConfig::ZLIB)

# Free of LLVM, so that compiled programs can link it.
cilc_add_library(cilc_import compiler/ir compiler/import compiler/data compiler/jit)
target_link_libraries(cilc_import PUBLIC cilc_metadata m)

cilc_add_library(cilc_compiler compiler/evaluate compiler/analysis compiler/image compiler/llvm compiler/trace
                 compiler/profile compiler/inspect compiler/driver)
target_link_libraries(cilc_compiler PUBLIC cilc_import cilc_llvm PkgConfig::ELFUTILS PkgConfig::JANSSON
                      PkgConfig::LIBXML)
configure_file(cmake/configuration.h.in generated/configuration.h @ONLY)
target_include_directories(cilc_compiler PUBLIC "${PROJECT_BINARY_DIR}/generated")
include(cmake/BackendDigest.cmake)

add_executable(cilc compiler/driver/main.c)
target_link_libraries(cilc PRIVATE cilc_compiler)
set_target_properties(cilc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# The runtime goes into users' programs, so it is optimised in every build type. It must start on any x86-64 to say
# that the processor is too old. Only a program that reflects links the members that it shares with the compiler.
cilc_add_library(cilc_runtime runtime metadata compiler/ir compiler/import compiler/data compiler/jit)
target_compile_options(cilc_runtime PRIVATE -O2 -g -march=x86-64 -fPIC -fvisibility=hidden -ffunction-sections
                       -fdata-sections -fasynchronous-unwind-tables -fno-strict-aliasing ${CILC_TARGET_OPTIONS})
target_link_libraries(cilc_runtime PUBLIC Threads::Threads m)
set_target_properties(cilc_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CILC_SUPPORT_DIR}")
add_custom_command(
    TARGET cilc_runtime POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CILC_NM}" "-DOBJCOPY=${CILC_OBJCOPY}" "-DARCHIVE=$<TARGET_FILE:cilc_runtime>"
            -P "${PROJECT_SOURCE_DIR}/cmake/PrefixSymbols.cmake"
    VERBATIM)

configure_file(cmake/strip_debug.ld "${CILC_SUPPORT_DIR}" COPYONLY)
configure_file(cmake/bound_code.ld "${CILC_SUPPORT_DIR}" COPYONLY)

# The assembler includes these, where the compiler's list of dependencies does not see them.
set(gdb_script "${PROJECT_SOURCE_DIR}/compiler/integration/gdb/cilc_gdb.py")
file(GLOB treemap compiler/inspect/treemap/*)
set_source_files_properties(runtime/debugger.c PROPERTIES OBJECT_DEPENDS "${gdb_script}")
set_source_files_properties(compiler/inspect/size_report.c PROPERTIES OBJECT_DEPENDS "${treemap}")
configure_file("${gdb_script}" "${CILC_SUPPORT_DIR}" COPYONLY)

include(cmake/Overlay.cmake)

# All that compiling a program takes, without the tests.
add_custom_target(toolchain DEPENDS cilc cilc_runtime overlay)

include(cmake/Integration.cmake)
include(cmake/Install.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
