// Ties the core to its wasm instance: one world, scratch space, and growth under the host's
// control.
#include "host.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_SIZE = 65536
};

// Asks for a memory of at least `size` bytes. The host grows it geometrically, and refuses while
// its user holds columns, because growth would detach them.
__attribute__((import_module("env"), import_name("grow"))) bool host_grow(uint32_t size);

__attribute__((import_module("env"), import_name("exchange"))) void
host_exchange(uint32_t table, void *bytes, size_t size, bool push);

__attribute__((import_module("env"), import_name("fetch"))) void
host_fetch(uint32_t offset, void *place, uint32_t size);

stoa_world *stoa_host_world;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for the end of the data.
extern char __heap_base;

// Replaces Emscripten's, which grows the memory a few pages at a time and tells nobody why.
void *sbrk(intptr_t increment);

void *sbrk(intptr_t increment) {
    static char *end = &__heap_base;
    int64_t wanted = (int64_t)(uintptr_t)end + increment;
    bool fits = wanted <= (int64_t)__builtin_wasm_memory_size(0) * PAGE_SIZE;
    if (wanted > INT32_MAX || (!fits && !host_grow((uint32_t)wanted))) {
        return (void *)-1; // NOLINT(performance-no-int-to-ptr)
    }
    char *start = end;
    end += increment;
    return start;
}

stoa_status stoa_host_create(uint32_t id, double max_bytes, double fixed_dt, double seed,
                             uint32_t reserve) {
    stoa_options options = {
        .max_bytes = max_bytes < INT32_MAX ? (size_t)max_bytes : 0,
        .fixed_dt = fixed_dt,
        .id = id,
        .reserve = reserve,
    };
    memcpy(&options.seed, &seed, sizeof seed);
    STOA_TRY(stoa_world_create(&options, &stoa_host_world));
    stoa_host_world->store.loan_hook = host_exchange;
    return STOA_OK;
}

static _Alignas(16) union {
    struct {
        stoa_entity entity;
        double number;
    };
    uint8_t bytes[STOA_HOST_SCRATCH_SIZE];
} scratch;

void *stoa_host_scratch(void) {
    return &scratch;
}

bool stoa_host_read_number(stoa_world *world, uint32_t component, uint32_t leaf, uint32_t offset,
                           uint32_t kind) {
    stoa_number_place place = {component, leaf, offset, (stoa_kind)kind};
    return stoa_field_read(world, scratch.entity, place, &scratch.number);
}

bool stoa_host_write_number(stoa_world *world, uint32_t component, uint32_t leaf, uint32_t offset,
                            uint32_t kind) {
    stoa_number_place place = {component, leaf, offset, (stoa_kind)kind};
    return stoa_field_write(world, scratch.entity, place, scratch.number);
}

static STOA_APART uint32_t get_or_refuse(stoa_world *world, stoa_entity entity,
                                         stoa_component component, void *value) {
    bool held;
    stoa_status status = stoa_get(world, entity, component, value, &held);
    return status == STOA_OK ? held : 0 - (uint32_t)status;
}

uint32_t stoa_host_get(stoa_world *world, stoa_entity entity, stoa_component component,
                       void *value) {
    bool is_read = stoa_shortcut_get(world, entity, component, value);
    return is_read ? true : get_or_refuse(world, entity, component, value);
}

void *stoa_host_allocate(uint32_t size) {
    return malloc(size);
}

void stoa_host_release(void *block) {
    free(block);
}

stoa_status stoa_host_refuse_large(stoa_world *world, const char *name, uint32_t size) {
    stoa_components_refuse_large(&world->schema, name, size);
    return STOA_ERROR_LIMIT;
}

void *stoa_host_address(stoa_world *world) {
    return world;
}

stoa_status stoa_host_restore(stoa_world *world, stoa_image *image) {
    image->fetch = host_fetch;
    return stoa_restore(world, image, false);
}
