# cilc runs on the host, but its runtime goes into programs, which are for x86-64 whatever the host is.

set(CILC_TARGET_SYSROOT "" CACHE PATH "The root of an x86-64 system with the headers for the runtime; empty for /")

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    # Build-time evaluation must give the target's results, so char and floating point work as they do there.
    add_compile_options(-fsigned-char -ffp-contract=off)
    # The tests run compiled programs, and link the runtime.
    set(BUILD_TESTING OFF)
elseif(NOT CILC_TARGET_SYSROOT)
    return()
endif()

if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "Compiling the runtime for another system needs Clang; set CC=clang-22")
endif()
set(CILC_TARGET_OPTIONS --target=x86_64-linux-gnu "--sysroot=${CILC_TARGET_SYSROOT}/")
