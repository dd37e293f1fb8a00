# Builds the core: WebAssembly modules under emcmake, otherwise a static library and its tests.
cmake_minimum_required(VERSION 3.18)
project(stoa VERSION 0.1.0 LANGUAGES C)

set(STOA_CJSON_DIR "$ENV{STOA_CJSON_DIR}" CACHE PATH "Folder that holds cJSON.c and cJSON.h")
option(STOA_WERROR "Treat warnings as errors" OFF)
option(STOA_SANITIZE "Build the native library with AddressSanitizer and UBSan" OFF)
option(STOA_TESTS "Build the native tests, and check invariants after each change" OFF)
option(STOA_FUZZ "Build the libFuzzer targets, with sanitizers; needs Clang" OFF)

if(NOT STOA_CJSON_DIR)
    # The npm scripts keep the copy that they fetch here.
    set(cache_home "$ENV{XDG_CACHE_HOME}")
    if(NOT cache_home)
        set(cache_home "$ENV{HOME}/.cache")
    endif()
    set(STOA_CJSON_DIR "${cache_home}/stoa-ecs/cjson")
endif()
if(NOT EXISTS "${STOA_CJSON_DIR}/cJSON.c")
    message(FATAL_ERROR "There is no cJSON.c in ${STOA_CJSON_DIR}. Run `npm run build` to fetch "
                        "cJSON's source, or name a copy with -DSTOA_CJSON_DIR=<folder>.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
include_directories(src src/include)
# src/document includes cJSON.c itself; SYSTEM keeps our warnings out of it.
include_directories(SYSTEM "${STOA_CJSON_DIR}")

# A fused multiply-add rounds differently, and results must have the same bits everywhere.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wpointer-arith -Wundef -Wvla -Wwrite-strings)
if(STOA_WERROR)
    add_compile_options(-Werror)
endif()

if(EMSCRIPTEN)
    include(bindings/wasm/modules.cmake)
    # For the linter. Clang's warnings do not depend on optimisation, so it skips that and the link.
    add_library(strict OBJECT EXCLUDE_FROM_ALL ${core_sources} ${host_sources}
                bindings/wasm/describe.c)
    target_compile_options(strict PRIVATE -O0 -DSTOA_VALIDATE -Werror)
    include(npm/clang.cmake)
    return()
endif()

add_library(stoa STATIC ${core_sources})
target_include_directories(stoa INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>"
                                          "$<INSTALL_INTERFACE:include>")
target_link_libraries(stoa PUBLIC m)
if(STOA_TESTS OR CMAKE_BUILD_TYPE STREQUAL "Debug")
    target_compile_definitions(stoa PUBLIC STOA_VALIDATE)
endif()
if(STOA_SANITIZE OR STOA_FUZZ)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(stoa PUBLIC ${sanitizers} -fno-omit-frame-pointer)
    target_link_options(stoa PUBLIC ${sanitizers})
endif()

include(GNUInstallDirs)
install(TARGETS stoa EXPORT stoa-config)
install(EXPORT stoa-config NAMESPACE stoa:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/stoa")
include(CMakePackageConfigHelpers)
write_basic_package_version_file(stoa-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/stoa-config-version.cmake"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/stoa")
install(DIRECTORY src/include/ TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)

if(STOA_TESTS)
    enable_testing()
    file(GLOB test_sources CONFIGURE_DEPENDS tests/core/*_test.c)
    file(GLOB support_sources CONFIGURE_DEPENDS tests/core/*.c)
    list(FILTER support_sources EXCLUDE REGEX "_test\\.c$")
    if(support_sources)
        add_library(test_support OBJECT ${support_sources})
        target_link_libraries(test_support PRIVATE stoa)
    endif()
    foreach(source IN LISTS test_sources)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        target_link_libraries(${name} PRIVATE stoa)
        if(support_sources)
            target_link_libraries(${name} PRIVATE test_support)
        endif()
        add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    endforeach()
endif()

if(STOA_TESTS OR STOA_FUZZ)
    include(tests/fuzz/targets.cmake)
endif()
