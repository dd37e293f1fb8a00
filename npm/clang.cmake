# Compiles the wasm targets with Emscripten's Clang directly, and leaves only the linking to emcc.
# emcc is a Python program, which takes longer to start than Clang takes to compile most files.

# Only emcc knows which Clang is its own, and it shows the command that it runs.
set(probe "${PROJECT_BINARY_DIR}/probe.c")
file(WRITE "${probe}" "int probe;\n")
execute_process(COMMAND "${CMAKE_C_COMPILER}" -v -c "${probe}" -o "${probe}.o" ERROR_VARIABLE log)
string(REGEX MATCH "\n *\"?([^\"\n]*clang[^\" \n]*)\"? -target " command "\n${log}")
set(clang "${CMAKE_MATCH_1}")
if(NOT EXISTS "${clang}")
    message(STATUS "emcc did not name its Clang, so it will compile each file itself")
    return()
endif()
string(REPLACE "<CMAKE_C_COMPILER>" "\"${clang}\"" CMAKE_C_COMPILE_OBJECT
       "${CMAKE_C_COMPILE_OBJECT}")

# emcc translates each target's options into Clang's.
get_directory_property(targets BUILDSYSTEM_TARGETS)
foreach(target IN LISTS targets)
    get_target_property(options ${target} COMPILE_OPTIONS)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" --cflags ${options} RESULT_VARIABLE failed
                    OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(failed)
        message(FATAL_ERROR "`emcc --cflags` failed for the options of ${target}: ${options}")
    endif()
    set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS "SHELL:${flags}")
endforeach()
