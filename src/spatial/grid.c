// Chooses the cells, and finds the runs of members that a box can touch.
#include "spatial/grid.h"

enum {
    // Finer cells along x cost a search nothing, and trim the ends of its rows.
    MAX_SLICES = 4,
    WOUND_SLICES = 2
};

#define MAX_CELLS 0x1p30

// Gives how many cells of at least that size the axis has.
static STOA_COLD double cut(stoa_axis *axis, double least, double most, double size) {
    axis->origin = axis->period > 0 ? 0 : least;
    axis->scale = fmin(1 / size, 0x1p1000);
    double count = (double)stoa_cell_on(axis, most) + 1;
    if (axis->period > 0) {
        count = fmax(fmin(floor(axis->period / size), MAX_CELLS), 1);
        axis->scale = count / axis->period;
    }
    axis->count = count < MAX_CELLS ? (uint32_t)count : (uint32_t)MAX_CELLS;
    return count;
}

static STOA_COLD double cut_all(stoa_grid *grid, const stoa_box *bounds, double size,
                                double slices) {
    double cells = 1;
    for (uint32_t at = 0; at < STOA_AXES; at++) {
        grid->axes[at].step = cells < MAX_CELLS ? (uint32_t)cells : 0;
        cells *= cut(&grid->axes[at], bounds->least[at], bounds->most[at],
                     at == 0 ? size / slices : size);
    }
    return cells;
}

STOA_COLD bool stoa_grid_fit(stoa_grid *grid, const stoa_box *bounds, double radius,
                             uint32_t members) {
    double size = radius;
    double cells;
    while ((cells = cut_all(grid, bounds, size, 1)) > stoa_grid_budget(members)) {
        size *= cells > 0x1p20 * members ? 16 : 1.25;
    }
    uint32_t slices = 1;
    while (slices < MAX_SLICES && 2 * slices * cells <= members) {
        slices *= 2;
    }
    grid->bucket_count = (uint32_t)cut_all(grid, bounds, size, slices);
    grid->mask = UINT32_MAX;
    grid->is_quick = false;
    return size > radius;
}

STOA_COLD void stoa_grid_quicken(stoa_grid *grid, const stoa_box *bounds) {
    grid->is_quick = true;
    for (uint32_t at = 0; at < STOA_AXES; at++) {
        const stoa_axis *axis = &grid->axes[at];
        double end = axis->period > 0 ? axis->period : axis->origin + 0x1p100;
        grid->is_quick &= bounds->least[at] >= axis->origin && bounds->most[at] <= end &&
                          axis->count <= 1U << 16 && axis->scale > 0x1p-100 &&
                          axis->scale < 0x1p100;
        grid->quick[0][at] = (float)axis->origin;
        grid->quick[1][at] = grid->is_quick ? (float)axis->scale : 0;
        grid->quick[2][at] = (float)(axis->count - 1);
        // The margins are wider than rounding can move an offset that goes the other way round.
        bool is_periodic = grid->is_quick && axis->period > 0;
        grid->quick[3][at] = is_periodic ? (float)(axis->period * 0x1p-16) : -0x1p100F;
        grid->quick[4][at] = is_periodic ? (float)(axis->period * (1 - 0x1p-16)) : 0x1p100F;
    }
}

STOA_COLD void stoa_grid_wind(stoa_grid *grid, uint32_t dimensions, double radius,
                              uint32_t members) {
    // Multiples of these fall most evenly: the first alone, and the other two together.
    static const double TURNS[] = {0.6180339887498949, 0.7548776662466927, 0.5698402909980532};
    grid->bucket_count = 1U << (31 - __builtin_clz(stoa_grid_budget(members)));
    grid->mask = grid->bucket_count - 1;
    grid->is_quick = false;
    for (uint32_t at = 0; at < dimensions; at++) {
        stoa_axis *axis = &grid->axes[at];
        cut(axis, 0, 0, at == 0 ? radius / WOUND_SLICES : radius);
        axis->count = axis->period > 0 ? axis->count : 0;
        axis->step = at == 0 ? 1 : (uint32_t)(grid->bucket_count * TURNS[at + dimensions - 3]) | 1;
    }
}

// Its place is sought from the end.
STOA_APART void stoa_ranges_join(stoa_ranges *ranges, uint32_t first, uint32_t end) {
    uint32_t count = ranges->count;
    if (first == end) {
        return;
    }
    uint32_t after = count;
    while (after > 0 && ranges->items[after - 1].first > end) {
        after--;
    }
    // With no room left, it joins a neighbour and the gap between them.
    bool must_join = count == STOA_MAX_RANGES;
    after += must_join && after == 0;
    uint32_t place = after;
    for (; place > 0 && (must_join || ranges->items[place - 1].end >= first); must_join = false) {
        place--;
        first = ranges->items[place].first < first ? ranges->items[place].first : first;
        end = ranges->items[place].end > end ? ranges->items[place].end : end;
    }
    if (after != place + 1) {
        memmove(&ranges->items[place + 1], &ranges->items[after],
                (count - after) * sizeof *ranges->items);
    }
    ranges->items[place].first = first;
    ranges->items[place].end = end;
    ranges->count = count + place + 1 - after;
}

static STOA_INLINE void add_range(stoa_ranges *ranges, uint32_t first, uint32_t end) {
    uint32_t count = ranges->count;
    if (count == 0 || (first >= ranges->items[count - 1].end && count < STOA_MAX_RANGES)) {
        ranges->items[count].first = first;
        ranges->items[count].end = end;
        ranges->count = count + (first != end);
    } else {
        stoa_ranges_join(ranges, first, end);
    }
}

bool stoa_grid_cover_quickly(const stoa_grid *grid, const uint32_t *starts, stoa_floats least,
                             stoa_floats most, stoa_ranges *ranges) {
    if (!stoa_grid_encloses(grid, least, most)) {
        return false;
    }
    stoa_floats origin = stoa_floats_at(grid->quick[0]);
    stoa_floats scale = stoa_floats_at(grid->quick[1]);
    stoa_floats limit = stoa_floats_at(grid->quick[2]);
    stoa_truths first = stoa_quick_cells(least, origin, scale, limit);
    stoa_truths last = stoa_quick_cells(most, origin, scale, limit);
    for (int32_t layer = first[2]; layer <= last[2]; layer++) {
        for (int32_t row = first[1]; row <= last[1]; row++) {
            const uint32_t *cells =
                starts + (uint32_t)row * grid->axes[1].step + (uint32_t)layer * grid->axes[2].step;
            add_range(ranges, cells[first[0]], cells[last[0] + 1]);
        }
    }
    return true;
}

// Some cells of an axis, from `first` on. Past its last they go on at 0.
typedef struct span {
    uint32_t first;
    uint32_t count;
} span;

static span span_of(const stoa_axis *axis, double least, double most) {
    int64_t first = stoa_cell_on(axis, least);
    int64_t last = stoa_cell_on(axis, most);
    if (axis->count != 0 && axis->period == 0) {
        first = first > 0 ? first : 0;
        last = last < axis->count ? last : axis->count - 1;
    }
    int64_t count = last - first + 1;
    uint32_t limit = axis->count != 0 ? axis->count : UINT32_MAX;
    if (count >= limit || (axis->period > 0 && (last >= 1LL << 50 || first <= -(1LL << 50)))) {
        return (span){0, limit};
    }
    return (span){(uint32_t)stoa_cell_wrapped(axis, first), count > 0 ? (uint32_t)count : 0};
}

static STOA_INLINE uint32_t step_along(const stoa_axis *axis, span cells, uint32_t position) {
    uint32_t cell = cells.first + position;
    return (cell < axis->count ? cell : cell - axis->count) * axis->step;
}

void stoa_grid_cover(const stoa_grid *grid, const uint32_t *starts, const stoa_box *box,
                     stoa_ranges *ranges) {
    const stoa_axis *axes = grid->axes;
    uint32_t buckets = grid->bucket_count;
    span x = span_of(&axes[0], box->least[0], box->most[0]);
    span y = span_of(&axes[1], box->least[1], box->most[1]);
    span z = axes[2].count == 1 ? (span){0, 1} : span_of(&axes[2], box->least[2], box->most[2]);
    uint64_t rows = (uint64_t)y.count * z.count;
    if (x.count == 0 || rows == 0) {
        return;
    }
    if (grid->mask != UINT32_MAX && (rows > STOA_MAX_RANGES || rows * x.count >= buckets)) {
        stoa_ranges_join(ranges, 0, starts[buckets]);
        return;
    }
    // A row that crosses the end of its period is two runs.
    uint32_t room = axes[0].count != 0 ? axes[0].count - x.first : UINT32_MAX;
    span runs[] = {{x.first, x.count < room ? x.count : room}, {0, x.count - room}};
    for (uint32_t run = 0; run < 1U + (x.count > room); run++) {
        for (uint32_t layer = 0; layer < z.count; layer++) {
            uint32_t base = runs[run].first + step_along(&axes[2], z, layer);
            for (uint32_t row = 0; row < y.count; row++) {
                uint32_t first = (base + step_along(&axes[1], y, row)) & grid->mask;
                uint32_t end = first + runs[run].count;
                if (end > buckets) {
                    stoa_ranges_join(ranges, 0, starts[end - buckets]);
                    end = buckets;
                }
                add_range(ranges, starts[first], starts[end]);
            }
        }
    }
}
