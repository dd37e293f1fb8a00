// Finds and leaves out the links that lead nowhere.
#include "document/spawn/links.h"

static bool is_kept(const stoa_world *world, stoa_entity target, bool drops_dead) {
    return target != STOA_NONE &&
           (!drops_dead || stoa_template_number(target) != 0 || stoa_alive(world, target));
}

bool stoa_links_none_kept(const stoa_world *world, stoa_component component, const void *value,
                          bool drops_dead) {
    if (!stoa_component_of(&world->schema, component)->is_relation) {
        return false;
    }
    stoa_links links = stoa_links_in(&world->schema, component, value);
    for (uint32_t at = 0; at < links.count; at++) {
        if (is_kept(world, stoa_target_at(links, at), drops_dead)) {
            return false;
        }
    }
    return true;
}

// `numbers` has the place of each kept link, plus one.
static stoa_status keep_links(stoa_world *world, stoa_links links, bool drops_dead,
                              stoa_bytes *items, stoa_index *numbers) {
    STOA_TRY(STOA_RESERVE(&world->context, *items, (uint64_t)links.count * links.stride));
    STOA_TRY(stoa_index_reserve(&world->context, numbers, links.count));
    stoa_links kept = {items->items, 0, links.stride};
    for (uint32_t at = 0; at < links.count; at++) {
        stoa_entity target = stoa_target_at(links, at);
        if (!is_kept(world, target, drops_dead)) {
            continue;
        }
        uint32_t probe = 0;
        uint32_t number;
        do {
            number = stoa_index_next(numbers, stoa_slot_of(target), &probe);
        } while (number != 0 && stoa_target_at(kept, number - 1) != target);
        if (number == 0) {
            number = ++kept.count;
            stoa_index_insert(numbers, stoa_slot_of(target), number);
        }
        memcpy(items->items + (size_t)(number - 1) * links.stride,
               links.items + (size_t)at * links.stride, links.stride);
    }
    items->count = kept.count * links.stride;
    return STOA_OK;
}

stoa_status stoa_links_sift(stoa_world *world, stoa_component component, void *value,
                            bool drops_dead) {
    stoa_schema *schema = &world->schema;
    const stoa_component_info *info = stoa_component_of(schema, component);
    stoa_links links =
        info->is_relation ? stoa_links_in(schema, component, value) : (stoa_links){0};
    if (links.count < 2) {
        return STOA_OK;
    }
    stoa_bytes items = {0};
    stoa_index numbers = {0};
    stoa_ref list;
    stoa_status status = keep_links(world, links, drops_dead, &items, &numbers);
    if (status == STOA_OK) {
        status = stoa_heap_make(schema, info->type, items.items, items.count, &list);
    }
    if (status == STOA_OK) {
        stoa_heap_release(schema, stoa_load_ref(value));
        memcpy(value, &list, sizeof list);
    }
    STOA_FREE(&world->context, items);
    stoa_index_free(&world->context, &numbers);
    return status;
}

static bool leads_somewhere(const stoa_world *world, const stoa_template *source,
                            stoa_entity target) {
    uint32_t number = stoa_template_number(target);
    return number != 0 ? number <= source->entries.count : stoa_alive(world, target);
}

static bool are_sound(const stoa_world *world, const stoa_template *source, const stoa_table *rows,
                      const stoa_holding *holding) {
    for (uint32_t row = 0; row < rows->count; row++) {
        stoa_links links =
            stoa_links_in(&world->schema, holding->component, stoa_cell_of(holding->columns, row));
        for (uint32_t at = 0; at < links.count; at++) {
            if (!leads_somewhere(world, source, stoa_target_at(links, at))) {
                return false;
            }
        }
    }
    return true;
}

bool stoa_template_has_broken_links(const stoa_world *world, const stoa_template *source) {
    for (uint32_t group = 0; group < source->groups.count; group++) {
        const stoa_table *rows = source->groups.items[group].rows;
        for (uint32_t at = 0; at < rows->holding_count; at++) {
            const stoa_holding *holding = &rows->holdings[at];
            if (stoa_component_of(&world->schema, holding->component)->is_relation &&
                !are_sound(world, source, rows, holding)) {
                return true;
            }
        }
    }
    return false;
}
