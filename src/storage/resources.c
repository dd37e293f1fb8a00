// Owns the blocks that hold resources.
#include "storage/resources.h"

#include "schema/value.h"
#include "storage/table.h"

uint8_t *stoa_resources_allocate(stoa_store *store, stoa_component component) {
    if (STOA_EXTEND(store->context, store->resources, component + 1) != STOA_OK) {
        return NULL;
    }
    return stoa_allocate(store->context, stoa_component_of(store->schema, component)->layout->size);
}

void stoa_resources_discard(stoa_store *store, stoa_component component, uint8_t *block) {
    if (block) {
        const stoa_type_info *layout = stoa_component_of(store->schema, component)->layout;
        stoa_values_release(store->schema, layout, block, 1);
        stoa_release_block(store, block, layout->size);
    }
}

void stoa_resources_install(stoa_store *store, stoa_component component, uint8_t *block) {
    if (component < store->resources.count) {
        stoa_resources_discard(store, component, store->resources.items[component]);
        store->resources.items[component] = block;
    }
}

void stoa_resources_clear(stoa_store *store) {
    for (stoa_component component = 0; component < store->resources.count; component++) {
        stoa_resources_install(store, component, NULL);
    }
}
