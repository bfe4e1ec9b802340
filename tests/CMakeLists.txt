# Tests are found by their files, and named unit/AREA, programs/AREA/NAME/MODE, examples/NAME/MODE and driver/NAME.

set(test_environment "CILC_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache" "CILC=$<TARGET_FILE:cilc>" "CC=${CMAKE_C_COMPILER}" "LLD=${CILC_LINKER}" "DOTNET=${DOTNET}")

# Has a target compile each NAME.cs or NAME.il of a folder to the library NAME.dll in another.
function(cilc_add_assemblies target source_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${source_folder}/*.cs ${source_folder}/*.il)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM LAST_ONLY name)
        add_custom_command(
            OUTPUT "${folder}/${name}.dll"
            COMMAND "${CMAKE_COMMAND}" -E env "DOTNET=${DOTNET}" "${PROJECT_SOURCE_DIR}/scripts/assemble" --library
                    "${source}" "${folder}/${name}.dll"
            DEPENDS "${source}"
            VERBATIM)
        target_sources(${target} PRIVATE "${folder}/${name}.dll")
    endforeach()
endfunction()

add_subdirectory(unit)
add_subdirectory(fuzz)

function(cilc_add_script_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
endfunction()

# One test for each of the optimisation levels that follow the source.
function(cilc_add_program_tests base source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
    cmake_path(REMOVE_EXTENSION name)
    foreach(level IN LISTS ARGN)
        cilc_add_script_test(${name}/${level} "${CMAKE_CURRENT_SOURCE_DIR}/programs/run" "${source}" -${level})
    endforeach()
endfunction()

file(GLOB programs CONFIGURE_DEPENDS programs/*/*.cs programs/*/*.fs programs/*/*.il programs/*/*.vb)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${programs})
foreach(source IN LISTS programs)
    cilc_add_program_tests("${CMAKE_CURRENT_SOURCE_DIR}" "${source}" O0)
    file(STRINGS "${source}" optimised REGEX "^(//|') test: optimised$")
    if(optimised)
        cilc_add_program_tests("${CMAKE_CURRENT_SOURCE_DIR}" "${source}" O2)
    endif()
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    cmake_path(REMOVE_EXTENSION name)
    file(STRINGS "${source}" jitted REGEX "^// test: jit$")
    if(jitted)
        cilc_add_script_test(${name}/jit "${CMAKE_CURRENT_SOURCE_DIR}/programs/run" "${source}" -O0)
        set_property(TEST ${name}/jit APPEND PROPERTY ENVIRONMENT CILC_FORCE_JIT=1)
    endif()
    file(STRINGS "${source}" older REGEX "^// test: x86-64-v2$")
    if(older)
        cilc_add_script_test(${name}/v2 "${CMAKE_CURRENT_SOURCE_DIR}/programs/run" "${source}" -O0 --cpu x86-64-v2)
    endif()
endforeach()

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.cs")
foreach(source IN LISTS examples)
    cilc_add_program_tests("${PROJECT_SOURCE_DIR}" "${source}" O2)
endforeach()

list(APPEND test_environment "CILC_ASSEMBLIES=${CMAKE_CURRENT_BINARY_DIR}/driver")
cilc_add_script_test(driver/prepare "${CMAKE_CURRENT_SOURCE_DIR}/driver/prepare")
set_tests_properties(driver/prepare PROPERTIES FIXTURES_SETUP driver_assemblies)

file(GLOB suites CONFIGURE_DEPENDS driver/*_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suites})
foreach(suite IN LISTS suites)
    file(STRINGS "${suite}" cases REGEX "^test_[a-z0-9_]+\\(\\)")
    list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(case IN LISTS cases)
        cilc_add_script_test(driver/${case} "${CMAKE_CURRENT_SOURCE_DIR}/driver/run" "${suite}" test_${case})
        set_tests_properties(driver/${case} PROPERTIES FIXTURES_REQUIRED driver_assemblies)
    endforeach()
endforeach()
