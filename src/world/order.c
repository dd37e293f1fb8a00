// Lists a view's entities by a field, or at random. Both start from the order of slots, so neither
// depends on the tables that hold them.
#include "world/order.h"

#include "base/hash.h"
#include "base/radix.h"
#include "storage/rows.h"

#include <math.h>

// What a view is sorted by.
typedef struct criterion {
    stoa_component component;
    uint32_t leaf;
    uint32_t offset; // in the leaf's cell
    stoa_kind kind;
    uint32_t sign_bit;  // of a signed integer; else 0
    uint64_t inversion; // all ones to descend
} criterion;

// A bool counts as 0 or 1, and an enum as the position of its name.
static stoa_kind number_kind(const stoa_type_info *type) {
    if (type->kind == STOA_KIND_BOOL || type->kind == STOA_KIND_ENUM) {
        return type->size == 1 ? STOA_KIND_U8 : STOA_KIND_U16;
    }
    return type->kind;
}

static stoa_status find_number(stoa_world *world, uint32_t offset, criterion *by) {
    const stoa_component_info *info = stoa_component_of(&world->schema, by->component);
    const stoa_type_info *type = info->layout;
    uint32_t rest = offset;
    while (rest < type->size && type->kind >= STOA_KIND_RECORD) {
        if (type->kind == STOA_KIND_ARRAY) {
            type = stoa_type_of(&world->schema, type->element);
            rest %= type->size;
            continue;
        }
        const stoa_member *member = &type->members[type->length - 1];
        while (member->offset > rest) {
            member--;
        }
        rest -= member->offset;
        type = stoa_type_of(&world->schema, member->type);
    }
    by->kind = number_kind(type);
    if (rest != 0 || by->kind < STOA_KIND_F32 || by->kind > STOA_KIND_U32) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "That field of \"%s\" has no order. Sort by a number, a bool or an enum.",
                         info->name);
    }
    if (by->kind == STOA_KIND_I8 || by->kind == STOA_KIND_I16 || by->kind == STOA_KIND_I32) {
        by->sign_bit = (uint32_t)((1ULL << type->size * 8) / 2);
    }
    by->leaf = info->leaves.count - 1;
    while (info->leaves.items[by->leaf].offset > offset) {
        by->leaf--;
    }
    by->offset = offset - info->leaves.items[by->leaf].offset;
    return STOA_OK;
}

// Above the key of any number, in either direction, and in either half.
#define LAST_KEY UINT64_MAX

// Turns a float's sign and magnitude into bits that ascend as it does. -0 comes out as 0.
static inline uint64_t key_of_float(uint64_t bits, uint64_t sign_bit, uint64_t inversion) {
    uint64_t negation = (0 - (uint64_t)(bits >= sign_bit)) ^ inversion;
    return sign_bit + (((bits & ~sign_bit) ^ negation) - negation);
}

static STOA_INLINE uint64_t key_of(const void *cell, const criterion *by) {
    uint32_t number;
    uint64_t wide;
    switch (by->kind) {
    case STOA_KIND_F32:
        memcpy(&number, cell, sizeof number);
        wide = key_of_float(number, 1U << 31, by->inversion);
        return isnan(*(const float *)cell) ? LAST_KEY : wide;
    case STOA_KIND_F64:
        memcpy(&wide, cell, sizeof wide);
        wide = key_of_float(wide, 1ULL << 63, by->inversion);
        return isnan(*(const double *)cell) ? LAST_KEY : wide;
    case STOA_KIND_I8:
    case STOA_KIND_U8:
        number = *(const uint8_t *)cell;
        break;
    case STOA_KIND_I16:
    case STOA_KIND_U16:
        number = *(const uint16_t *)cell;
        break;
    default:
        number = *(const uint32_t *)cell;
    }
    return number ^ by->sign_bit ^ (uint32_t)by->inversion;
}

// The room for a sort, in the world's list.
typedef struct sorting {
    stoa_radix_item *items; // their values are slots
    stoa_radix_item *spare;
    uint32_t count;
} sorting;

// Lists the living entities of a view in ascending slot order, through a bit for each slot.
static stoa_status gather(stoa_world *world, const stoa_view *view, sorting *work) {
    STOA_TRY(stoa_world_use_view(world, view, false));
    const stoa_store *store = &world->store;
    uint32_t room = stoa_view_size(view);
    uint32_t words = store->records.count / 64 + 1;
    stoa_radix_item *items = stoa_world_list(world, 2 * room + words, sizeof *items);
    if (!items) {
        return STOA_ERROR_LIMIT;
    }
    uint64_t *chosen = memset(items + (size_t)2 * room, 0, words * sizeof *chosen);
    bool may_be_dying = world->holds > 0;
    for (stoa_chunk chunk = {0}; stoa_walk_next(view, &chunk);) {
        for (uint32_t row = 0; row < chunk.count; row++) {
            uint32_t slot = stoa_slot_of(chunk.entities[row]);
            bool is_alive = !may_be_dying || stoa_record_alive(&store->records.items[slot]);
            chosen[slot / 64] |= (uint64_t)is_alive << slot % 64;
        }
    }
    uint32_t count = 0;
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t bits = chosen[word]; bits != 0; bits &= bits - 1) {
            items[count++].value = word * 64 + (uint32_t)__builtin_ctzll(bits);
        }
    }
    *work = (sorting){items, items + room, count};
    return STOA_OK;
}

static void sort_by_keys(sorting *work) {
    if (stoa_radix_sort(work->items, work->spare, work->count) != work->items) {
        *work = (sorting){work->spare, work->items, work->count};
    }
}

// Gives each item the half of its entity's key that starts at the bit `shift`.
static STOA_APART void fill_keys(const stoa_store *store, criterion by, uint32_t shift,
                                 sorting work) {
    const stoa_record *records = store->records.items;
    stoa_table *const *tables = store->tables.items;
    for (stoa_radix_item *item = work.items; item < work.items + work.count; item++) {
        stoa_record record = records[item->value];
        const stoa_holding *holding = stoa_holding_of(tables[record.table], by.component);
        uint64_t key = LAST_KEY;
        if (holding) {
            key = key_of(stoa_cell_of(&holding->columns[by.leaf], record.row) + by.offset, &by);
        }
        item->key = (uint32_t)(key >> shift);
    }
}

// The handles go in the spare room, where each takes as much as an item.
static stoa_entity *list_handles(const stoa_store *store, sorting work, stoa_list *entities) {
    stoa_entity *handles = (void *)work.spare;
    const stoa_record *records = store->records.items;
    stoa_entity base = store->handle_base;
    for (uint32_t at = 0; at < work.count; at++) {
        uint32_t slot = work.items[at].value;
        handles[at] = base | (stoa_record_bits(&records[slot]) & STOA_GENERATION_MASK) | slot;
    }
    *entities = (stoa_list){handles, work.count};
    return handles;
}

stoa_status stoa_view_by_slot(stoa_world *world, const stoa_view *view, stoa_list *entities) {
    sorting work;
    STOA_TRY(gather(world, view, &work));
    list_handles(&world->store, work, entities);
    return STOA_OK;
}

stoa_status stoa_view_sorted(stoa_world *world, const stoa_view *view, stoa_component component,
                             uint32_t offset, bool descending, stoa_list *entities) {
    STOA_TRY(stoa_world_allow(world, component, STOA_ACCESS_READ));
    criterion by = {.component = component, .inversion = descending ? UINT64_MAX : 0};
    STOA_TRY(find_number(world, offset, &by));
    sorting work;
    STOA_TRY(gather(world, view, &work));
    // An integer may have any low half, so only the high one tells an entity that lacks it.
    uint32_t key_bits = by.kind == STOA_KIND_F64 ? 64 : 32;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        const stoa_holding *holding = stoa_holding_of(table, component);
        if (holding) {
            stoa_rows_pull(&world->store, table, holding, 0, table->count);
        } else {
            key_bits = 64;
        }
    }
    for (uint32_t shift = 0; shift < key_bits; shift += 32) {
        fill_keys(&world->store, by, shift, work);
        sort_by_keys(&work);
    }
    list_handles(&world->store, work, entities);
    return STOA_OK;
}

// Fisher and Yates' shuffle. One draw seeds it, so later draws do not depend on the view's size.
stoa_status stoa_view_shuffled(stoa_world *world, const stoa_view *view, stoa_list *entities) {
    sorting work;
    STOA_TRY(gather(world, view, &work));
    stoa_entity *handles = list_handles(&world->store, work, entities);
    uint64_t state = stoa_mix((uint64_t)(stoa_random(world) * 0x1p53));
    for (uint32_t left = entities->count; left > 1; left--) {
        state += STOA_GOLDEN_GAMMA;
        // The count fits in a slot's bits, and the others are the fraction that chooses.
        uint64_t fraction = stoa_mix(state) >> STOA_SLOT_BITS;
        uint64_t chosen = fraction * left >> (64 - STOA_SLOT_BITS);
        stoa_entity entity = handles[chosen];
        handles[chosen] = handles[left - 1];
        handles[left - 1] = entity;
    }
    return STOA_OK;
}
