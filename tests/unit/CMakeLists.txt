# Each folder is one Check binary. Its file NAME_test.c defines `Suite *NAME_suite(void)`, and its fixtures/NAME.cs or
# NAME.il becomes CILC_FIXTURE_DIR/NAME.dll.

pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

function(cilc_add_unit_tests area)
    file(GLOB SUITES CONFIGURE_DEPENDS ${area}/*_test.c)
    if(NOT SUITES)
        return()
    endif()
    list(TRANSFORM SUITES REPLACE "^.*/([^/]+)_test\\.c$" "X(\\1)")
    list(JOIN SUITES " " SUITES)
    configure_file(main.c.in ${area}/main.c @ONLY)

    set(target ${area}_tests)
    set(fixtures "${CMAKE_CURRENT_BINARY_DIR}/${area}/fixtures")
    file(GLOB sources CONFIGURE_DEPENDS ${area}/*.[cS])
    add_executable(${target} ${sources} "${CMAKE_CURRENT_BINARY_DIR}/${area}/main.c")
    cilc_add_assemblies(${target} ${area}/fixtures "${fixtures}")
    target_compile_definitions(${target} PRIVATE
        CILC_FRAMEWORK_DIR="${CILC_FRAMEWORK_DIR}" CILC_SUPPORT_DIR="${CILC_SUPPORT_DIR}" CILC_LINKER="${CILC_LINKER}"
        CILC_CC="${CMAKE_C_COMPILER}" CILC_FIXTURE_DIR="${fixtures}")
    target_link_libraries(${target} PRIVATE PkgConfig::CHECK)
    if(area MATCHES "^(gc|runtime)$")
        target_compile_options(${target} PRIVATE -fno-strict-aliasing)
        target_link_libraries(${target} PRIVATE cilc_runtime "${CILC_SUPPORT_DIR}/libcilc.a")
        target_link_options(${target} PRIVATE LINKER:--gc-sections)
    else()
        target_link_libraries(${target} PRIVATE cilc_compiler)
    endif()

    add_test(NAME unit/${area} COMMAND ${target})
    set_tests_properties(unit/${area} PROPERTIES ENVIRONMENT CK_DEFAULT_TIMEOUT=60 TIMEOUT 600)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(area IN LISTS areas)
    cilc_add_unit_tests(${area})
endforeach()
