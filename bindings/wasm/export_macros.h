/* Turns a function row of table.def into an exported wasm function. */
#ifndef STOA_EXPORT_MACROS_H
#define STOA_EXPORT_MACROS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A handle is the bit pattern of the number that JavaScript holds, so it is never converted. */
static inline uint64_t entity_from_number(double number) {
    uint64_t entity;
    memcpy(&entity, &number, sizeof entity);
    return entity;
}

static inline double number_from_entity(uint64_t entity) {
    double number;
    memcpy(&number, &entity, sizeof number);
    return number;
}

/* Each kind as a parameter: its type at the boundary, and the argument that the core receives. */
#define PARAMETER_STATUS uint32_t
#define PARAMETER_U32 uint32_t
#define PARAMETER_BOOL uint32_t
#define PARAMETER_F64 double
#define PARAMETER_POINTER void *
#define PARAMETER_ENTITY double
#define ARGUMENT_STATUS(name) (stoa_status)(name)
#define ARGUMENT_U32(name) name
#define ARGUMENT_BOOL(name) ((name) != 0)
#define ARGUMENT_F64(name) name
#define ARGUMENT_POINTER(name) name
#define ARGUMENT_ENTITY(name) entity_from_number(name)

/* Each kind as a result: its type at the boundary, and the statement that returns it. */
#define RESULT_VOID void
#define RESULT_STATUS stoa_status
#define RESULT_U32 uint32_t
#define RESULT_BOOL bool
#define RESULT_F64 double
#define RESULT_POINTER const void *
#define RESULT_ENTITY double
#define RETURN_VOID(call) call
#define RETURN_STATUS(call) return call
#define RETURN_U32(call) return call
#define RETURN_BOOL(call) return call
#define RETURN_F64(call) return call
#define RETURN_POINTER(call) return call
#define RETURN_ENTITY(call) return number_from_entity(call)

#define PARAMETER(kind, name) PARAMETER_##kind name
#define ARGUMENT(kind, name) ARGUMENT_##kind(name)

/* EACH(apply, pairs...) is the comma-separated list of `apply pair`. */
#define EACH_1(apply, pair) apply pair
#define EACH_2(apply, pair, ...) apply pair, EACH_1(apply, __VA_ARGS__)
#define EACH_3(apply, pair, ...) apply pair, EACH_2(apply, __VA_ARGS__)
#define EACH_4(apply, pair, ...) apply pair, EACH_3(apply, __VA_ARGS__)
#define EACH_5(apply, pair, ...) apply pair, EACH_4(apply, __VA_ARGS__)
#define EACH_6(apply, pair, ...) apply pair, EACH_5(apply, __VA_ARGS__)
#define EACH_7(apply, pair, ...) apply pair, EACH_6(apply, __VA_ARGS__)
#define EACH_8(apply, pair, ...) apply pair, EACH_7(apply, __VA_ARGS__)
#define NINTH(a, b, c, d, e, f, g, h, chosen, ...) chosen
#define EACH(apply, ...)                                                                           \
    NINTH(__VA_ARGS__, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, unused)     \
    (apply, __VA_ARGS__)

#define EXPORT(result, name, parameters, arguments)                                                \
    __attribute__((export_name(#name))) RESULT_##result export_##name parameters;                  \
    RESULT_##result export_##name parameters {                                                     \
        RETURN_##result(stoa_##name arguments);                                                    \
    }

/* C11 has no empty variadic arguments, so a row without parameters takes its own macro. */
#define WORLD_ONLY(result, name) EXPORT(result, name, (void), (stoa_host_world))
#define WORLD_AND_PARAMETERS(result, name, ...)                                                    \
    EXPORT(result, name, (EACH(PARAMETER, __VA_ARGS__)),                                           \
           (stoa_host_world, EACH(ARGUMENT, __VA_ARGS__)))
#define NO_PARAMETERS(result, name) EXPORT(result, name, (void), ())
#define PARAMETERS_ONLY(result, name, ...)                                                         \
    EXPORT(result, name, (EACH(PARAMETER, __VA_ARGS__)), (EACH(ARGUMENT, __VA_ARGS__)))

#define ELEVENTH(a, b, c, d, e, f, g, h, i, j, chosen, ...) chosen
#define BY_ARITY(none, some, ...)                                                                  \
    ELEVENTH(__VA_ARGS__, some, some, some, some, some, some, some, some, none, unused, unused)    \
    (__VA_ARGS__)

#define EXPORT_WITH_WORLD(...) BY_ARITY(WORLD_ONLY, WORLD_AND_PARAMETERS, __VA_ARGS__)
#define EXPORT_WITHOUT_WORLD(...) BY_ARITY(NO_PARAMETERS, PARAMETERS_ONLY, __VA_ARGS__)

#endif
