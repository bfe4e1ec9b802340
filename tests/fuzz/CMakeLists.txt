# The target `fuzzer`, which is not built by default: the reader and importer again, with sanitizers, and the seeds.

if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
    return()
endif()

get_target_property(metadata_sources cilc_metadata SOURCES)
get_target_property(import_sources cilc_import SOURCES)
add_executable(fuzzer EXCLUDE_FROM_ALL target.c mutator.c ${metadata_sources} ${import_sources})

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
# The mutator knows the format, so tracing comparisons would only cost time.
target_compile_options(fuzzer PRIVATE ${sanitizers} -fno-sanitize-coverage=trace-cmp -O1 -gline-tables-only -UNDEBUG)
set_source_files_properties(mutator.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer)
target_compile_definitions(fuzzer PRIVATE CILC_FRAMEWORK_DIR="${CILC_FRAMEWORK_DIR}"
                           CILC_SUPPORT_DIR="${CILC_SUPPORT_DIR}" CILC_SEED_DIR="${CMAKE_CURRENT_BINARY_DIR}/seeds")
target_link_options(fuzzer PRIVATE ${sanitizers} "--ld-path=${CILC_LINKER}")
target_link_libraries(fuzzer PRIVATE $<TARGET_PROPERTY:cilc_metadata,LINK_LIBRARIES> m)
add_dependencies(fuzzer overlay)
cilc_add_assemblies(fuzzer seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
