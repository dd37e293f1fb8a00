// Notices that an index is out of date, and sorts its members again by counting.
//
// The result depends on the tables alone, never on what the index held before.
#include "base/floats.h"
#include "base/hash.h"
#include "spatial/index.h"
#include "storage/rows.h"

#include <float.h>

enum {
    // Cells larger than the radius will do while a member shares its own with this few others.
    MAX_CELL_MATES = 6,
    // Testing this many in each row costs about as much as covering another box.
    ROW_GAP_MEMBERS = 4
};

// About the nanoseconds that a member takes to copy.
#define COPY_TIME 8.0F

// Marks in a key.
enum {
    IS_FAR = 1 << 29,
    IS_LEFT_OUT = 1 << 30
};

static uint64_t signature_of(const stoa_spatial *index) {
    uint64_t signature = 0;
    for (uint32_t at = 0; at < index->view->tables.count; at++) {
        const stoa_table *table = index->view->tables.items[at];
        const stoa_holding *holding = stoa_holding_of(table, index->position.component);
        if (table->count == 0) {
            continue;
        }
        double revisions[] = {holding ? holding->stamp.revision : 0,
                              holding ? holding->writes.latest : 0};
        uint64_t words[2];
        memcpy(words, revisions, sizeof words);
        signature = stoa_mix(signature + words[0]) + words[1];
        signature = stoa_mix(signature + ((uint64_t)table->version << 32 | table->churn)) +
                    ((uint64_t)table->id << 32 | table->count);
    }
    return signature;
}

static uint64_t bytes_for(const stoa_spatial *index, uint32_t capacity) {
    uint32_t each = sizeof(stoa_entity) + sizeof(stoa_origin) + sizeof(uint32_t) +
                    index->position.dimensions * (index->is_wide ? sizeof(double) : sizeof(float));
    return (uint64_t)capacity * each +
           ((uint64_t)stoa_grid_budget(capacity) + 8) * sizeof(uint32_t);
}

void stoa_spatial_free_members(stoa_context *context, stoa_spatial *index) {
    stoa_release(context, index->memory, bytes_for(index, index->capacity));
    index->memory = NULL;
    index->capacity = 0;
    index->is_built = false;
}

static STOA_APART stoa_status make_room(stoa_context *context, stoa_spatial *index) {
    // A kernel loads whole vectors, also past the last member.
    uint32_t wanted = index->count + STOA_ROW_PADDING;
    if (wanted <= index->capacity && wanted >= index->capacity / 4) {
        return STOA_OK;
    }
    stoa_spatial_free_members(context, index);
    uint32_t capacity = stoa_round_up(wanted + wanted / 8, STOA_ROW_PADDING);
    index->memory = stoa_allocate(context, bytes_for(index, capacity));
    if (!index->memory) {
        return STOA_ERROR_LIMIT;
    }
    index->capacity = capacity;
    index->entities = index->memory;
    index->origins = (void *)(index->entities + capacity);
    uint8_t *rest = (void *)(index->origins + capacity);
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        index->coordinates[axis] = rest;
        rest += (size_t)capacity * (index->is_wide ? sizeof(double) : sizeof(float));
    }
    index->keys = (void *)rest;
    index->starts = index->keys + capacity;
    return STOA_OK;
}

static const stoa_column *column_of(const stoa_spatial *index, const stoa_table *table,
                                    uint32_t axis) {
    return &stoa_holding_in(table, index->position.component)
                ->columns[index->position.leaves[axis]];
}

static STOA_INLINE double number_at(const void *cells, uint32_t size, uint32_t row) {
    return size == sizeof(float) ? ((const float *)cells)[row] : ((const double *)cells)[row];
}

static void widen_bounds(const stoa_column *column, uint32_t count, double *least, double *most) {
    uint32_t row = 0;
    // Lanes that have met nothing finite stay infinite.
    stoa_floats lows = stoa_floats_of(INFINITY);
    stoa_floats highs = stoa_floats_of(INFINITY);
    for (; column->size == sizeof(float) && row + 4 <= count; row += 4) {
        stoa_floats numbers = stoa_floats_at(column->data + row * sizeof(float));
        // An infinity becomes NaN, which is never the lesser.
        numbers += numbers * 0;
        lows = stoa_lesser(lows, numbers);
        highs = stoa_lesser(highs, -numbers);
    }
    *least = fmin(*least, stoa_least_of(lows)[0]);
    *most = fmax(*most, -stoa_least_of(highs)[0]);
    for (; row < count; row++) {
        double number = number_at(column->data, column->size, row);
        *least = number < *least && isfinite(number) ? number : *least;
        *most = number > *most && isfinite(number) ? number : *most;
    }
}

static void find_bounds(const stoa_store *store, stoa_spatial *index) {
    for (uint32_t axis = 0; axis < STOA_AXES; axis++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (uint32_t at = 0; axis < index->position.dimensions && at < index->view->tables.count;
             at++) {
            const stoa_table *table = index->view->tables.items[at];
            const stoa_column *column = column_of(index, table, axis);
            stoa_rows_pull(store, table, stoa_holding_in(table, index->position.component), 0,
                           axis == 0 ? table->count : 0);
            widen_bounds(column, table->count, &least, &most);
        }
        index->bounds.least[axis] = least <= most ? least : 0;
        index->bounds.most[axis] = least <= most ? most : 0;
    }
}

static void add_cells(stoa_axis axis, const stoa_column *column, uint32_t count, uint32_t mask,
                      uint32_t *keys) {
    double limit = axis.period > 0 ? STOA_NEAR_PERIODS * axis.period : DBL_MAX;
    for (uint32_t row = 0; row < count; row++) {
        double number = number_at(column->data, column->size, row);
        uint32_t cell = (uint32_t)stoa_cell_wrapped(&axis, stoa_cell_on(&axis, number));
        uint32_t key = ((keys[row] + cell * axis.step) & mask) | (keys[row] & ~mask);
        if (!(fabs(number) <= limit)) {
            key |= isfinite(number) ? IS_FAR : IS_LEFT_OUT;
        }
        keys[row] = key;
    }
}

// The same for all axes of a quick grid. It goes on into the padding of the columns and the keys.
static void find_quick_keys(const stoa_spatial *index, const stoa_table *table, uint32_t *keys) {
    const stoa_grid *grid = &index->grid;
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        const float *coordinates = (const void *)column_of(index, table, axis)->data;
        stoa_floats origin = stoa_floats_of(grid->quick[0][axis]);
        stoa_floats scale = stoa_floats_of(grid->quick[1][axis]);
        stoa_floats last = stoa_floats_of(grid->quick[2][axis]);
        int32_t step = (int32_t)grid->axes[axis].step;
        int32_t kept = axis > 0 ? -1 : 0;
        for (uint32_t row = 0, count = table->count; row < count; row += 4) {
            stoa_floats numbers = stoa_floats_at(coordinates + row);
            stoa_truths sums = ((stoa_truths)stoa_floats_at(keys + row) & kept) +
                               stoa_quick_cells(numbers, origin, scale, last) * step;
            sums |= (numbers * 0 != 0) & IS_LEFT_OUT;
            memcpy(keys + row, &sums, sizeof sums);
        }
    }
}

// Sets the keys, and counts each bucket two places after it in `starts`. Gives how many pairs of
// members share a bucket.
static uint64_t count_members(stoa_spatial *index) {
    const stoa_grid *grid = &index->grid;
    uint32_t *counts = index->starts + 2;
    uint32_t *keys = index->keys;
    uint32_t buckets = grid->bucket_count;
    uint32_t mask = grid->mask & (IS_FAR - 1);
    uint64_t pairs = 0;
    memset(index->starts, 0, (buckets + 6) * sizeof *counts);
    memset(keys, 0, index->count * sizeof *keys);
    for (uint32_t at = 0; at < index->view->tables.count; at++) {
        const stoa_table *table = index->view->tables.items[at];
        if (grid->is_quick) {
            find_quick_keys(index, table, keys);
        }
        for (uint32_t axis = 0; !grid->is_quick && axis < index->position.dimensions; axis++) {
            const stoa_column *column = column_of(index, table, axis);
            add_cells(grid->axes[axis], column, table->count, mask, keys);
        }
        for (const uint32_t *end = keys + table->count; keys != end; keys++) {
            uint32_t key = *keys < buckets ? *keys : buckets + (*keys >= IS_LEFT_OUT);
            *keys = key;
            pairs += counts[key]++;
        }
    }
    return pairs;
}

// Turns each key into the place of its member.
static void place_members(stoa_spatial *index) {
    uint32_t *next = index->starts + 1;
    // Running sums, four at a time. There is room for that.
    stoa_truths before = {0};
    for (uint32_t *counts = next, *end = next + index->grid.bucket_count + 1; counts <= end;
         counts += 4) {
        stoa_truths sums = (stoa_truths)stoa_floats_at(counts);
        sums += (stoa_truths){0, sums[0], sums[1], sums[2]};
        sums += (stoa_truths){0, 0, sums[0], sums[1]} + before;
        memcpy(counts, &sums, sizeof sums);
        before = (stoa_truths){sums[3], sums[3], sums[3], sums[3]};
    }
    uint32_t *places = index->keys;
    for (uint32_t at = 0, count = index->count; at < count; at++) {
        places[at] = next[places[at]]++;
    }
}

typedef struct copy_job {
    stoa_job job;
    stoa_spatial *index;
} copy_job;

// Each task fills one of the sorted arrays, so that no two threads write to one cache line.
static void copy_members(stoa_job *job, uint32_t task, uint32_t thread) {
    (void)thread;
    stoa_spatial *index = ((copy_job *)job)->index;
    const uint32_t *places = index->keys;
    stoa_entity *sorted = index->entities;
    stoa_origin *origins = index->origins;
    // With the handles first and the origins last, two threads have even halves.
    uint32_t axis = task - 1;
    for (uint32_t at = 0; at < index->view->tables.count; at++) {
        const stoa_table *table = index->view->tables.items[at];
        uint32_t count = table->count;
        if (task == 0) {
            const stoa_entity *entities = stoa_table_entities(table);
            for (uint32_t row = 0; row < count; row++) {
                sorted[places[row]] = entities[row];
            }
        } else if (axis == index->position.dimensions) {
            for (uint32_t row = 0, id = table->id; row < count; row++) {
                origins[places[row]] = (stoa_origin){row, id};
            }
        } else {
            stoa_column column = *column_of(index, table, axis);
            void *copies = index->coordinates[axis];
            for (uint32_t row = 0; !index->is_wide && row < count; row++) {
                ((float *)copies)[places[row]] = ((const float *)(const void *)column.data)[row];
            }
            for (uint32_t row = 0; index->is_wide && row < count; row++) {
                ((double *)copies)[places[row]] = number_at(column.data, column.size, row);
            }
        }
        places += count;
    }
}

static stoa_status sort(stoa_world *world, stoa_spatial *index) {
    index->is_built = false;
    index->count = stoa_view_size(index->view);
    STOA_TRY(make_room(&world->context, index));
    find_bounds(&world->store, index);
    bool is_coarse = stoa_grid_fit(&index->grid, &index->bounds, index->radius, index->count);
    if (!index->is_wide) {
        stoa_grid_quicken(&index->grid, &index->bounds);
    }
    if (2 * count_members(index) > (uint64_t)MAX_CELL_MATES * index->count && is_coarse) {
        stoa_grid_wind(&index->grid, index->position.dimensions, index->radius, index->count);
        count_members(index);
    }
    place_members(index);
    copy_job copy = {
        {copy_members, index->position.dimensions + 2, NULL, COPY_TIME * (float)index->count},
        index};
    STOA_TRY(stoa_threads_run(&world->context, &world->threads, &copy.job));
    index->cell_size = 1 / index->grid.axes[1].scale;
    index->row_gap = 2 * index->cell_size + ROW_GAP_MEMBERS * (double)index->grid.bucket_count /
                                                (index->count + 1) / index->grid.axes[0].scale;
    index->is_built = true;
    return STOA_OK;
}

// The outermost walk under way that may write a component, or 0.
static uint64_t walk_writing(const stoa_world *world, stoa_component component) {
    uint64_t walk = 0;
    for (const stoa_view *view = world->walked; view; view = view->next_walked) {
        for (uint32_t at = 0; at < view->data.count; at++) {
            stoa_term term = view->data.items[at];
            walk = term.component == component && stoa_term_writes(term) ? view->walk : walk;
        }
    }
    return walk;
}

stoa_status stoa_spatial_refresh(stoa_world *world, stoa_spatial *index) {
    // Such a walk writes columns unseen, and stamps them only when it ends.
    uint64_t walk = walk_writing(world, index->position.component);
    uint64_t signature = walk == 0 ? signature_of(index) : 0;
    if (index->is_built && walk == index->walk && signature == index->signature) {
        return STOA_OK;
    }
    index->walk = walk;
    index->signature = signature;
    return sort(world, index);
}
