# Finds the libraries that cilc is built on, and the tools that it runs.

set(CILC_LLVM_VERSION 22)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET libelf libdw)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBXML REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
include_directories(SYSTEM "${XXHASH_INCLUDE_DIR}")

# Sets a variable to what a command prints.
function(cilc_capture variable)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        list(JOIN ARGN " " command)
        message(FATAL_ERROR "${command} failed (${status}):\n${output}")
    endif()
    set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# llvm-config, because LLVM's CMake package needs a C++ compiler and every optional LLVM package.
find_program(LLVM_CONFIG llvm-config-${CILC_LLVM_VERSION} REQUIRED)
cilc_capture(llvm_headers "${LLVM_CONFIG}" --includedir)
cilc_capture(llvm_library "${LLVM_CONFIG}" --link-shared --libfiles)
add_library(cilc_llvm INTERFACE)
target_include_directories(cilc_llvm SYSTEM INTERFACE "${CMAKE_SYSROOT}${llvm_headers}")
target_link_libraries(cilc_llvm INTERFACE "${CMAKE_SYSROOT}${llvm_library}")

find_program(CILC_LINKER ld.lld-${CILC_LLVM_VERSION} REQUIRED)
find_program(CILC_OBJCOPY llvm-objcopy-${CILC_LLVM_VERSION} REQUIRED)
find_program(CILC_NM llvm-nm-${CILC_LLVM_VERSION} REQUIRED)
find_program(CILC_ARCHIVER llvm-ar-${CILC_LLVM_VERSION} REQUIRED)
