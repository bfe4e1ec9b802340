# Run as a script, with NM, OBJCOPY and ARCHIVE set. The code that the runtime shares with the compiler has plain names
# such as `fail` and `convert`, which must not meet those of a user's native libraries.

cmake_minimum_required(VERSION 3.25)

cmake_policy(SET CMP0007 NEW)

execute_process(COMMAND "${NM}" --extern-only --defined-only --just-symbol-name "${ARCHIVE}" OUTPUT_VARIABLE names
                COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" names "${names}")
list(FILTER names INCLUDE REGEX "^[A-Za-z][A-Za-z0-9_]*$")
list(FILTER names EXCLUDE REGEX "^(cilc_.*|main)$")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE "^.+$" "--redefine-sym=\\0=cilc.\\0")
execute_process(COMMAND "${OBJCOPY}" ${names} "${ARCHIVE}" COMMAND_ERROR_IS_FATAL ANY)
