# The standalone WebAssembly modules: stoa.wasm, its validating twin and describe.wasm.
include(CheckCSourceCompiles)

set(CMAKE_EXECUTABLE_SUFFIX .wasm)
# Each module below chooses its own optimisation level.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(CMAKE_C_FLAGS_${build_type} "")
set(CMAKE_EXE_LINKER_FLAGS_${build_type} "")

set(features -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)
set(standalone --no-entry -sSTANDALONE_WASM)
add_compile_options(${features})
add_link_options(${features} ${standalone})

set(stack_bytes 262144)
if(EMSCRIPTEN_VERSION VERSION_LESS 3.1.27)
    set(stack_setting TOTAL_STACK)
else()
    set(stack_setting STACK_SIZE)
endif()

# emmalloc is as quick as dlmalloc at a fifth of the size. But later versions of it take memory
# through _sbrk64, which would go round the sbrk of host.c.
if(EMSCRIPTEN_VERSION VERSION_LESS 4)
    set(malloc emmalloc)
else()
    set(malloc dlmalloc)
endif()

# A distribution's Emscripten cannot add to its cache, which may lack the libraries for LTO.
set(CMAKE_REQUIRED_LINK_OPTIONS -flto -sSTANDALONE_WASM)
check_c_source_compiles("int main(void) { return 0; }" STOA_HAS_LTO)
unset(CMAKE_REQUIRED_LINK_OPTIONS)

# A row whose kinds are narrower than its function's types would lose bits without a word.
set_source_files_properties(bindings/wasm/exports.c PROPERTIES COMPILE_OPTIONS
    "-Werror=conversion;-Wno-sign-conversion;-Werror=implicit-function-declaration")

file(GLOB host_sources CONFIGURE_DEPENDS bindings/wasm/*.c)
list(FILTER host_sources EXCLUDE REGEX "/describe\\.c$")

# Adds the whole core as <name>.wasm, compiled and linked with the remaining arguments.
function(add_core_module name)
    add_executable(${name} ${core_sources} ${host_sources})
    target_compile_options(${name} PRIVATE ${ARGN})
    target_link_options(${name} PRIVATE ${ARGN}
        -sMALLOC=${malloc} -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sMAXIMUM_MEMORY=2GB
        # With the stack below the data, an overflow runs off the start of memory and traps.
        -s${stack_setting}=${stack_bytes} -sGLOBAL_BASE=${stack_bytes} -Wl,--stack-first
        # The host's imports are unknown to Emscripten; npm/wasm.js checks the finished list.
        -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)
endfunction()

if(STOA_HAS_LTO)
    add_core_module(stoa -Oz -DNDEBUG -flto)
else()
    add_core_module(stoa -Oz -DNDEBUG)
endif()
add_core_module(stoa_validating -O1 -g2 -DSTOA_VALIDATE)

# Adds options for the sources of stoa.wasm that match any of the remaining arguments.
function(optimise options)
    # One at a time, since CMake allows a regular expression only nine groups.
    foreach(pattern IN LISTS ARGN)
        set(sources ${core_sources} ${host_sources})
        list(FILTER sources INCLUDE REGEX "/${pattern}\\.c$")
        set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS
            "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,stoa>:${options}>")
    endforeach()
endfunction()

# Every user downloads the module, so it is built for size. But code that runs for each entity or
# each byte is half as fast unless small functions are inlined, which -Oz and Emscripten turn off.
optimise("-Os;-finline-functions"
    "base/(array|context|hash|index|number|radix|ranking)" "schema/(heap|value)" "(query|storage)/[a-z_]+"
    "world/(batch|checks|despawn|insert|inspect|matrices|move|patch|plain|queue|room|shortcuts)"
    "world/(command|events|order|link_parts|links|relations|submit|transaction|views|walk|watchers)" "schedule/events"
    "kernel/run/(effects|log|plan|run|search|sorted|spread|writes)"
    "spatial/(grid|query|sort)" "snapshot/(checksum|read|restore)" "wasm/(changes|exports|host)"
    "maths/calculator_f(32|64)"
    "document/json/(arena|compact|digits|printer|scanner|span|tree)" "document/read/document"
    "document/decode/(load|values)" "document/spawn/template" "document/write/(values|writer)")

# These passes copy code to spare a branch or a load, which an engine's own compiler does anyway.
foreach(option -jump-threading-threshold=0 -enable-pre=false -enable-load-pre=false)
    optimise("-mllvm;${option}" ".+")
    target_link_options(stoa PRIVATE -Wl,-mllvm,${option})
endforeach()
# A long function that has one caller deflates better apart, where its locals are numbered from 0.
target_link_options(stoa PRIVATE -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40)

# npm/size.js reads the names of the functions.
target_link_options(stoa PRIVATE --emit-symbol-map)

add_executable(describe bindings/wasm/describe.c)

# clang-tidy reads the bindings against the same libc.
file(WRITE "${PROJECT_BINARY_DIR}/sysroot.txt" "${EMSCRIPTEN_SYSROOT}")
