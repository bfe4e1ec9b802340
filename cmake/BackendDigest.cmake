# Makes backend_digest.h, which has a digest of the sources that turn LLVM's IR into objects. It is part of the object
# cache's key. The build runs this same file as a script to write the header.
if(CMAKE_SCRIPT_MODE_FILE)
    foreach(source IN LISTS SOURCES)
        file(SHA256 "${source}" digest)
        string(SHA256 whole "${whole}${digest}")
    endforeach()
    file(WRITE "${HEADER}" "#pragma once\n#define CILC_BACKEND_DIGEST \"${whole}\"\n")
    return()
endif()

file(GLOB backend_sources CONFIGURE_DEPENDS compiler/llvm/*.[ch] runtime/abi/*.h)
set(backend_digest "${PROJECT_BINARY_DIR}/generated/backend_digest.h")
add_custom_command(
    OUTPUT "${backend_digest}"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${backend_sources}" "-DHEADER=${backend_digest}" -P "${CMAKE_CURRENT_LIST_FILE}"
    DEPENDS ${backend_sources}
    VERBATIM)
target_sources(cilc_compiler PRIVATE "${backend_digest}")
