// Maps space to buckets, so that a row of cells along x is a run of buckets.
//
// Where the members' bounds hold few enough cells, each has a bucket. Otherwise the rows are wound
// round the buckets in steps of a golden ratio, which spreads any shape evenly, wherever it lies.
#ifndef STOA_GRID_H
#define STOA_GRID_H

#include "base/floats.h"

#include <math.h>
#include <string.h>

enum {
    STOA_AXES = 3,
    STOA_MAX_RANGES = 256
};

typedef struct stoa_axis {
    double origin;
    double scale;   // cells for each unit
    double period;  // or 0
    uint32_t count; // of cells, or 0 if they have no end
    uint32_t step;  // buckets from one cell to the next
} stoa_axis;

// An axis beyond the dimensions has one cell.
typedef struct stoa_grid {
    stoa_axis axes[STOA_AXES];
    uint32_t bucket_count;
    uint32_t mask; // of a bucket's number; all ones unless rows are wound
    // Whether cells are worked out in f32, which needs f32 positions that all lie within the grid.
    // By axis, these are the origins, the scales, the last cells, and the least and the most that a
    // box can reach without touching another period.
    bool is_quick;
    float quick[5][4];
} stoa_grid;

typedef struct stoa_box {
    double least[STOA_AXES];
    double most[STOA_AXES];
} stoa_box;

// Positions among the sorted members: ascending, apart, and none empty.
typedef struct stoa_ranges {
    uint32_t count;
    struct {
        uint32_t first;
        uint32_t end;
    } items[STOA_MAX_RANGES];
} stoa_ranges;

// The most buckets that a grid has for this many members.
static inline uint32_t stoa_grid_budget(uint32_t members) {
    return 4 * members + 64;
}

// Lays cells over `bounds`, and keeps the axes' periods. Gives whether they had to be larger than
// `radius`.
bool stoa_grid_fit(stoa_grid *grid, const stoa_box *bounds, double radius, uint32_t members);
void stoa_grid_wind(stoa_grid *grid, uint32_t dimensions, double radius, uint32_t members);

// Makes a fitted grid quick, if its bounds allow that.
void stoa_grid_quicken(stoa_grid *grid, const stoa_box *bounds);

// Joins a run of members to the others.
void stoa_ranges_join(stoa_ranges *ranges, uint32_t first, uint32_t end);

// Adds the members of every bucket that a box touches, and perhaps more. `starts` has the first
// member of each bucket, and then the number of members.
void stoa_grid_cover(const stoa_grid *grid, const uint32_t *starts, const stoa_box *box,
                     stoa_ranges *ranges);

// The same for a quick grid. False, with nothing added, unless it encloses the box.
bool stoa_grid_cover_quickly(const stoa_grid *grid, const uint32_t *starts, stoa_floats least,
                             stoa_floats most, stoa_ranges *ranges);

// The cells of a quick grid, or the nearest that there are. They too never fall as coordinates
// rise.
static STOA_INLINE stoa_truths stoa_quick_cells(stoa_floats coordinates, stoa_floats origin,
                                                stoa_floats scale, stoa_floats last) {
    stoa_floats cells = stoa_lesser(last, stoa_floored((coordinates - origin) * scale));
    // This sum has the integer in its low bits.
    return (stoa_truths)(0x1p23F - stoa_lesser(stoa_floats_of(0), -cells)) & 0x7FFFFF;
}

// Whether a box, given by axis, is sound and within the first period of a quick grid.
static STOA_INLINE bool stoa_grid_encloses(const stoa_grid *grid, stoa_floats least,
                                           stoa_floats most) {
    stoa_truths is_inside = (least > stoa_floats_at(grid->quick[3])) & (least <= most) &
                            (most < stoa_floats_at(grid->quick[4]));
    return (~stoa_lanes_in(is_inside) & ((1U << STOA_AXES) - 1)) == 0;
}

// The cell of a coordinate, before any period. It never falls as the coordinate rises.
static STOA_INLINE int64_t stoa_cell_on(const stoa_axis *axis, double coordinate) {
    double cell = floor((coordinate - axis->origin) * axis->scale);
    if (!(fabs(cell) < 0x1p50)) {
        cell = cell > 0 ? 0x1p50 : (cell < 0 ? -0x1p50 : 0);
    }
    // This sum has the integer in its low bits, and a cast is slow in WebAssembly.
    double sum = cell + 0x1.8p52;
    int64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return bits - 0x4338000000000000;
}

// Brings a cell of a periodic axis into the first period.
static STOA_INLINE int64_t stoa_cell_wrapped(const stoa_axis *axis, int64_t cell) {
    if ((uint64_t)cell < axis->count || axis->count == 0 || axis->period == 0) {
        return cell;
    }
    cell %= axis->count;
    return cell < 0 ? cell + axis->count : cell;
}

#endif
