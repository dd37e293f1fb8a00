// Singletons: at most one packed value for each component.
#ifndef STOA_RESOURCES_H
#define STOA_RESOURCES_H

#include "storage/store.h"

typedef struct stoa_resource_block {
    stoa_component component;
    uint8_t *block;
} stoa_resource_block;

typedef STOA_ARRAY(stoa_resource_block) stoa_resource_blocks;

static inline uint8_t *stoa_resource_of(const stoa_store *store, stoa_component component) {
    return component < store->resources.count ? store->resources.items[component] : NULL;
}

// A block to fill with a value that owns its refs, which prepares it for stoa_resources_install().
// Returns NULL when memory runs out.
uint8_t *stoa_resources_allocate(stoa_store *store, stoa_component component);

// Frees a prepared block that was not installed. NULL is ignored.
void stoa_resources_discard(stoa_store *store, stoa_component component, uint8_t *block);

// Replaces a resource with a prepared block, or removes it if that is NULL.
void stoa_resources_install(stoa_store *store, stoa_component component, uint8_t *block);

void stoa_resources_clear(stoa_store *store);

#endif
