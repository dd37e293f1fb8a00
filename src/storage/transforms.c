// Each field is a column, so one vector holds the same field of four entities. Their matrices are
// worked out side by side and then transposed into place.
#include "storage/transforms.h"

#include "storage/hierarchy.h"
#include "storage/rows.h"
#include "storage/slots.h"

#include <math.h>
#include <string.h>

enum {
    LANES = 4
};

// The compiler's own vectors, which become SIMD on any target.
typedef float vector __attribute__((vector_size(16)));

// The top three rows of four matrices, by column.
typedef struct lanes {
    vector entries[4][3];
} lanes;

static const vector ZERO = {0, 0, 0, 0};
static const vector ONE = {1, 1, 1, 1};

static vector load(const void *place) {
    vector value;
    memcpy(&value, place, sizeof value);
    return value;
}

// Columns are padded, so four rows can be read from any multiple of four.
static vector field(const stoa_holding *holding, uint32_t leaf, uint32_t row) {
    return load(stoa_cell_of(&holding->columns[leaf], row));
}

static lanes compose_3d(const stoa_holding *holding, uint32_t row) {
    vector x = field(holding, 3, row);
    vector y = field(holding, 4, row);
    vector z = field(holding, 5, row);
    vector w = field(holding, 6, row);
    vector scale_x = field(holding, 7, row);
    vector scale_y = field(holding, 8, row);
    vector scale_z = field(holding, 9, row);
    return (lanes){{
        {(1 - 2 * (y * y + z * z)) * scale_x, 2 * (x * y + w * z) * scale_x,
         2 * (x * z - w * y) * scale_x},
        {2 * (x * y - w * z) * scale_y, (1 - 2 * (x * x + z * z)) * scale_y,
         2 * (y * z + w * x) * scale_y},
        {2 * (x * z + w * y) * scale_z, 2 * (y * z - w * x) * scale_z,
         (1 - 2 * (x * x + y * y)) * scale_z},
        {field(holding, 0, row), field(holding, 1, row), field(holding, 2, row)},
    }};
}

// Our own rather than the C library's, which is large and differs between platforms. Taylor series
// of a quarter of the angle, doubled twice: within 1e-10 for any angle that a game will see.
void stoa_sine_and_cosine(float angle, float *sine, float *cosine) {
    const double turn = 6.283185307179586;
    double x = (angle - turn * nearbyint(angle / turn)) / 4;
    double s = 1;
    double c = 1;
    for (int power = 12; power > 0; power -= 2) {
        s = 1 - s * (x * x) * (1.0 / (power * (power + 1)));
        c = 1 - c * (x * x) * (1.0 / (power * (power - 1)));
    }
    s *= x;
    double half_sine = 2 * s * c;
    double half_cosine = c * c - s * s;
    *sine = (float)(2 * half_sine * half_cosine);
    *cosine = (float)(half_cosine * half_cosine - half_sine * half_sine);
}

static lanes compose_2d(const stoa_holding *holding, uint32_t row) {
    vector angles = field(holding, 2, row);
    float sines[LANES];
    float cosines[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        stoa_sine_and_cosine(angles[lane], &sines[lane], &cosines[lane]);
    }
    vector scale_x = field(holding, 3, row);
    vector scale_y = field(holding, 4, row);
    return (lanes){{
        {load(cosines) * scale_x, load(sines) * scale_x, ZERO},
        {ZERO - load(sines) * scale_y, load(cosines) * scale_y, ZERO},
        {ZERO, ZERO, ONE},
        {field(holding, 0, row), field(holding, 1, row), ZERO},
    }};
}

static const stoa_holding *transform_of(const stoa_table *table) {
    const stoa_holding *spatial = table ? stoa_holding_of(table, STOA_TRANSFORM) : NULL;
    return spatial || !table ? spatial : stoa_holding_of(table, STOA_TRANSFORM2);
}

static inline __attribute__((always_inline)) lanes compose(const stoa_holding *holding,
                                                           uint32_t row) {
    if (!holding) {
        return (lanes){
            {{ONE, ZERO, ZERO}, {ZERO, ONE, ZERO}, {ZERO, ZERO, ONE}, {ZERO, ZERO, ZERO}}};
    }
    return holding->component == STOA_TRANSFORM ? compose_3d(holding, row)
                                                : compose_2d(holding, row);
}

static inline void store_lane(const lanes *four, uint32_t lane, stoa_matrix *matrix) {
    for (int column = 0; column < 4; column++) {
        const vector *rows = four->entries[column];
        // Adding zero turns -0 into 0, so that an identity matrix compares equal to one.
        vector value =
            (vector){rows[0][lane], rows[1][lane], rows[2][lane], (float)(column == 3)} + ZERO;
        memcpy(matrix->columns[column], &value, sizeof value);
    }
}

stoa_matrix stoa_transforms_local(const stoa_store *store, const stoa_table *table, uint32_t row) {
    const stoa_holding *holding = transform_of(table);
    if (holding) {
        stoa_rows_pull(store, table, holding, row, 1);
    }
    lanes four = compose(holding, row - row % LANES);
    stoa_matrix matrix;
    store_lane(&four, row % LANES, &matrix);
    return matrix;
}

void stoa_transforms_table(const stoa_store *store, const stoa_table *table, stoa_matrix *matrices,
                           bool by_slot) {
    const stoa_holding *holding = transform_of(table);
    if (holding) {
        stoa_rows_pull(store, table, holding, 0, table->count);
    }
    const stoa_entity *entities = stoa_table_entities(table);
    uint32_t row = 0;
    for (; row + LANES <= table->count; row += LANES) {
        lanes four = compose(holding, row);
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < LANES; lane++) {
            store_lane(&four, lane,
                       &matrices[by_slot ? stoa_slot_of(entities[row + lane]) : row + lane]);
        }
    }
    for (; row < table->count; row++) {
        matrices[by_slot ? stoa_slot_of(entities[row]) : row] =
            stoa_transforms_local(store, table, row);
    }
}

void stoa_transforms_inherit(const stoa_matrix *parent, stoa_matrix *child) {
    vector x = load(parent->columns[0]);
    vector y = load(parent->columns[1]);
    vector z = load(parent->columns[2]);
    vector origin = load(parent->columns[3]);
    for (int column = 0; column < 4; column++) {
        const float *own = child->columns[column];
        vector value = x * own[0] + y * own[1] + z * own[2] + (column == 3 ? origin : ZERO);
        memcpy(child->columns[column], &value, sizeof value);
    }
}

stoa_status stoa_transforms_update(stoa_store *store) {
    store->matrices.count = 0;
    STOA_TRY(STOA_RESERVE(store->context, store->matrices, store->records.count));
    stoa_matrix *matrices = store->matrices.items;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        const stoa_table *table = store->tables.items[id];
        if (table && table->count > 0) {
            stoa_transforms_table(store, table, matrices, true);
        }
    }
    // Some slots are in no table if a walk has spawned them; they may be linked all the same.
    bool any_unplaced = store->size + store->free_slots.count + 1 < store->records.count;
    for (uint32_t slot = 1; any_unplaced && slot < store->records.count; slot++) {
        const stoa_record *record = &store->records.items[slot];
        if ((record->flags & STOA_ENTITY_LIVE) && record->table == 0) {
            matrices[slot] = stoa_transforms_local(store, NULL, 0);
        }
    }
    const stoa_link *links = store->links.items;
    for (uint32_t root = 1; store->child_count > 0 && root < store->links.count; root++) {
        uint32_t slot = links[root].parent == 0 ? links[root].first_child : 0;
        for (; slot != 0; slot = stoa_hierarchy_next(store, root, slot, true)) {
            stoa_transforms_inherit(&matrices[links[slot].parent], &matrices[slot]);
        }
    }
    return STOA_OK;
}
