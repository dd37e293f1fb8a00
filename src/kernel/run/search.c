// Tests each member near any lane against all four at once.
#include "kernel/run/search.h"

#include "base/floats.h"

enum {
    SIFTED_AT_ONCE = 32
};

static STOA_INLINE double argument_of(const stoa_search *search, const stoa_search_state *state,
                                      uint32_t argument, uint32_t lane) {
    float narrow;
    memcpy(&narrow, (const uint8_t *)state->arguments[argument] + lane * sizeof narrow,
           sizeof narrow);
    return search->is_wide ? state->arguments[argument][lane] : narrow;
}

static stoa_entity self_of(const stoa_search_state *state, uint32_t lane) {
    stoa_entity self;
    memcpy(&self, &state->arguments[STOA_SEARCH_SELF][lane], sizeof self);
    return self;
}

// Gives the lane's radius.
static STOA_INLINE double read_lane(const stoa_search *search, const stoa_search_state *state,
                                    uint32_t lane, double *point) {
    point[0] = argument_of(search, state, STOA_SEARCH_POINT, lane);
    point[1] = argument_of(search, state, STOA_SEARCH_POINT + 1, lane);
    point[2] = search->index->position.dimensions == STOA_AXES
                   ? argument_of(search, state, STOA_SEARCH_POINT + 2, lane)
                   : 0;
    return argument_of(search, state, STOA_SEARCH_RADIUS, lane);
}

// The least of each of three vectors, in the first three lanes, and the last again.
static STOA_INLINE stoa_floats least_by_axis(stoa_floats x, stoa_floats y, stoa_floats z) {
    stoa_floats pairs =
        stoa_lesser((stoa_floats){x[0], x[1], y[0], y[1]}, (stoa_floats){x[2], x[3], y[2], y[3]});
    z = stoa_lesser(z, (stoa_floats){z[2], z[3], z[0], z[1]});
    return stoa_lesser((stoa_floats){pairs[0], pairs[2], z[0], z[2]},
                       (stoa_floats){pairs[1], pairs[3], z[1], z[3]});
}

// The usual case, in a few instructions: four lanes of a quick grid that are all in use and close
// together, and that meet nobody the other way round.
static STOA_INLINE bool cover_together(const stoa_spatial *index, stoa_search_state *state) {
    const stoa_grid *grid = &index->grid;
    stoa_floats radius = stoa_floats_at(state->arguments[STOA_SEARCH_RADIUS]);
    stoa_floats x = stoa_floats_at(state->arguments[0]);
    stoa_floats y = stoa_floats_at(state->arguments[1]);
    stoa_floats z = index->position.dimensions == STOA_AXES ? stoa_floats_at(state->arguments[2])
                                                            : stoa_floats_of(0);
    // As stoa_spatial_cover() allows for rounding.
    stoa_floats reach = radius * (1 + 0x1p-19F) + 0x1p-60F;
    stoa_floats least = least_by_axis(x - reach, y - reach, z - reach);
    stoa_floats most = -least_by_axis(-x - reach, -y - reach, -z - reach);
    stoa_floats origin = stoa_floats_at(grid->quick[0]);
    stoa_floats scale = stoa_floats_at(grid->quick[1]);
    stoa_floats limit = stoa_floats_at(grid->quick[2]);
    stoa_truths first = stoa_quick_cells(least, origin, scale, limit);
    stoa_truths last = stoa_quick_cells(most, origin, scale, limit);
    stoa_truths is_sound = (radius >= 0) & (radius < 0x1p60F) & ((x + y + z) * 0 == 0);
    float gap = (float)index->cell_size;
    stoa_floats spread = most - least - 2 * stoa_least_of(reach);
    stoa_truths is_near = spread <= (stoa_floats){2 * (float)index->row_gap, gap, gap, gap};
    stoa_truths spans = last - first + 1;
    if ((state->lanes & stoa_lanes_in(is_sound & is_near)) != (1U << STOA_SEARCH_LANES) - 1 ||
        (uint64_t)spans[1] * (uint64_t)spans[2] > STOA_MAX_RANGES ||
        !stoa_grid_encloses(grid, least, most)) {
        return false;
    }
    uint32_t count = 0;
    for (int32_t layer = first[2]; layer <= last[2]; layer++) {
        const uint32_t *starts = index->starts + first[0] +
                                 (uint32_t)first[1] * grid->axes[1].step +
                                 (uint32_t)layer * grid->axes[2].step;
        for (int32_t row = 0; row < spans[1]; row++, starts += grid->axes[1].step) {
            state->ranges.items[count].first = starts[0];
            state->ranges.items[count].end = starts[spans[0]];
            count += starts[0] != starts[spans[0]];
        }
    }
    state->ranges.count = count;
    return true;
}

// Lanes that lie close together share one box.
static STOA_APART void cover_lanes(const stoa_search *search, stoa_search_state *state) {
    const stoa_spatial *index = search->index;
    stoa_box box = {0};
    double widest = -1;
    for (uint32_t lanes = state->lanes; lanes != 0; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        double point[STOA_AXES];
        double radius = read_lane(search, state, lane, point);
        if (!(radius >= 0) || point[0] * 0 + point[1] * 0 + point[2] * 0 != 0) {
            state->lanes &= ~(1U << lane);
            continue;
        }
        bool is_near = widest >= 0 && fabs(point[0] - box.most[0]) <= index->row_gap &&
                       fabs(point[1] - box.most[1]) <= index->cell_size &&
                       fabs(point[2] - box.most[2]) <= index->cell_size;
        if (!is_near && widest >= 0) {
            stoa_spatial_cover(index, &box, widest, search->is_wide, &state->ranges);
        }
        widest = is_near && widest > radius ? widest : radius;
        for (uint32_t axis = 0; axis < STOA_AXES; axis++) {
            box.least[axis] =
                is_near && box.least[axis] < point[axis] ? box.least[axis] : point[axis];
            box.most[axis] = is_near && box.most[axis] > point[axis] ? box.most[axis] : point[axis];
        }
    }
    if (widest >= 0) {
        stoa_spatial_cover(index, &box, widest, search->is_wide, &state->ranges);
    }
}

static STOA_APART void put_lane(const stoa_search *search, uint8_t *entry, uint32_t lane,
                                const stoa_offset *offset) {
    const double numbers[] = {offset->along[0], offset->along[1], offset->square, offset->along[2]};
    memset(entry + lane * sizeof(uint32_t), UINT8_MAX, sizeof(uint32_t));
    for (uint32_t at = 0; at <= search->index->position.dimensions; at++) {
        uint8_t *vector = entry + stoa_found_offset(search, at);
        float narrow = (float)numbers[at];
        if (search->is_wide) {
            memcpy(vector + lane * sizeof *numbers, &numbers[at], sizeof *numbers);
        } else {
            memcpy(vector + lane * sizeof narrow, &narrow, sizeof narrow);
        }
    }
}

static STOA_COLD uint32_t find_nearest(const stoa_world *world, const stoa_search *search,
                                       stoa_search_state *state) {
    uint8_t *handles = state->entries + stoa_found_offset(search, STOA_FOUND_ENTITIES);
    memset(state->entries, 0, STOA_FOUND_NUMBERS);
    for (uint32_t lanes = state->lanes; lanes != 0; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        double point[STOA_AXES];
        double radius = read_lane(search, state, lane, point);
        uint32_t member = stoa_spatial_find_nearest(world, search->index, point, radius,
                                                    search->is_wide, self_of(state, lane));
        if (member != UINT32_MAX) {
            stoa_offset offset = stoa_spatial_offset(search->index, member, point, search->is_wide);
            put_lane(search, state->entries, lane, &offset);
            memcpy(handles + lane * sizeof(stoa_entity), &search->index->entities[member],
                   sizeof(stoa_entity));
        }
    }
    return 1;
}

static STOA_APART uint32_t test_wide(const stoa_search *search, stoa_search_state *state) {
    uint32_t count = 0;
    while (state->range < state->ranges.count && count < STOA_BATCH_ENTRIES) {
        uint32_t member = state->ranges.items[state->range].first++;
        state->range += member + 1 == state->ranges.items[state->range].end;
        uint8_t *entry = state->entries + count * stoa_entry_size(search);
        bool is_met = false;
        memset(entry, 0, STOA_FOUND_MEMBER);
        memcpy(entry + STOA_FOUND_MEMBER, &member, sizeof member);
        for (uint32_t lanes = state->lanes; lanes != 0; lanes &= lanes - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(lanes);
            double point[STOA_AXES];
            double radius = read_lane(search, state, lane, point);
            stoa_offset offset = stoa_spatial_offset(search->index, member, point, true);
            if (offset.square <= radius * radius &&
                search->index->entities[member] != self_of(state, lane)) {
                put_lane(search, entry, lane, &offset);
                is_met = true;
            }
        }
        count += is_met;
    }
    return count;
}

typedef struct axis_lanes {
    const float *coordinates;
    stoa_floats point;
    stoa_floats period;
    stoa_floats inverse;
} axis_lanes;

static STOA_INLINE axis_lanes lanes_along(const stoa_spatial *index, const stoa_search_state *state,
                                          uint32_t axis, bool wraps) {
    float period = wraps ? (float)index->grid.axes[axis].period : 0;
    return (axis_lanes){index->coordinates[axis], stoa_floats_at(state->arguments[axis]),
                        stoa_floats_of(period), stoa_floats_of(period > 0 ? 1 / period : 0)};
}

static STOA_INLINE stoa_floats offsets_of(const axis_lanes *axis, stoa_floats to, stoa_floats from,
                                          bool wraps) {
    stoa_floats along = to - from;
    return wraps ? along - stoa_rounded(along * axis->inverse) * axis->period : along;
}

// A bit for each of up to 32 members that some lane meets. Four members are tested at a time, and
// nothing is stored, since a store whose place depends on a test holds up the loads after it.
static STOA_INLINE uint32_t sift(const axis_lanes *axes, stoa_floats limit, uint32_t first,
                                 uint32_t count, bool has_z, bool wraps) {
    uint32_t met = 0;
    for (uint32_t at = 0; at < count; at += STOA_SEARCH_LANES) {
        stoa_floats x = stoa_floats_at(axes[0].coordinates + first + at);
        stoa_floats y = stoa_floats_at(axes[1].coordinates + first + at);
        stoa_floats z = has_z ? stoa_floats_at(axes[2].coordinates + first + at) : x;
        stoa_truths mask = {0};
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < STOA_SEARCH_LANES; lane++) {
            stoa_floats dx = offsets_of(&axes[0], x, stoa_floats_of(axes[0].point[lane]), wraps);
            stoa_floats dy = offsets_of(&axes[1], y, stoa_floats_of(axes[1].point[lane]), wraps);
            stoa_floats dz = offsets_of(&axes[2], z, stoa_floats_of(axes[2].point[lane]), wraps);
            stoa_floats square = dx * dx + dy * dy;
            mask |= (has_z ? square + dz * dz : square) <= stoa_floats_of(limit[lane]);
        }
        met |= stoa_lanes_in(mask) << at;
    }
    return met & (uint32_t)((1ULL << count) - 1);
}

static STOA_INLINE uint32_t test_narrow(const stoa_spatial *index, stoa_search_state *state,
                                        bool has_z, bool wraps) {
    const axis_lanes axes[] = {lanes_along(index, state, 0, wraps),
                               lanes_along(index, state, 1, wraps),
                               lanes_along(index, state, has_z ? 2 : 0, wraps)};
    stoa_floats radius = stoa_floats_at(state->arguments[STOA_SEARCH_RADIUS]);
    int32_t bits = (int32_t)state->lanes;
    stoa_truths is_idle = ((stoa_truths){bits, bits, bits, bits} & (stoa_truths){1, 2, 4, 8}) == 0;
    // A mask that is true is a NaN, which no distance is within.
    stoa_floats limit = (stoa_floats)((stoa_truths)(radius * radius) | is_idle);
    stoa_truths self = {(int32_t)self_of(state, 0), (int32_t)self_of(state, 1),
                        (int32_t)self_of(state, 2), (int32_t)self_of(state, 3)};
    const stoa_entity *entities = index->entities;
    uint8_t *entry = state->entries;
    uint32_t room = STOA_BATCH_ENTRIES;
    uint32_t range = state->range;
    uint32_t range_count = state->ranges.count;
    while (range < range_count && room > 0) {
        uint32_t first = state->ranges.items[range].first;
        uint32_t count = state->ranges.items[range].end - first;
        if (count > room || count > SIFTED_AT_ONCE) {
            count = room < SIFTED_AT_ONCE ? room : SIFTED_AT_ONCE;
            state->ranges.items[range].first = first + count;
        } else {
            range++;
        }
        uint32_t met = sift(axes, limit, first, count, has_z, wraps);
        room -= (uint32_t)__builtin_popcount(met);
        for (; met != 0; met &= met - 1) {
            uint32_t member = first + (uint32_t)__builtin_ctz(met);
            stoa_floats dx = offsets_of(&axes[0], stoa_floats_of(axes[0].coordinates[member]),
                                        axes[0].point, wraps);
            stoa_floats dy = offsets_of(&axes[1], stoa_floats_of(axes[1].coordinates[member]),
                                        axes[1].point, wraps);
            stoa_floats square = dx * dx + dy * dy;
            stoa_floats *numbers = (stoa_floats *)(void *)(entry + STOA_FOUND_NUMBERS);
            if (has_z) {
                stoa_floats dz = offsets_of(&axes[2], stoa_floats_of(axes[2].coordinates[member]),
                                            axes[2].point, wraps);
                square += dz * dz;
                numbers[STOA_FOUND_DZ] = dz;
            }
            int32_t other = (int32_t)entities[member];
            *(stoa_truths *)(void *)entry =
                (square <= limit) & ~(self == (stoa_truths){other, other, other, other});
            memcpy(entry + STOA_FOUND_MEMBER, &member, sizeof member);
            numbers[STOA_FOUND_DX] = dx;
            numbers[STOA_FOUND_DX + 1] = dy;
            numbers[STOA_FOUND_SQUARE] = square;
            entry += STOA_FOUND_NUMBERS + (has_z ? 4 : 3) * sizeof(stoa_floats);
        }
    }
    state->range = range;
    return STOA_BATCH_ENTRIES - room;
}

uint32_t stoa_search_batch(const stoa_world *world, const stoa_search *search,
                           stoa_search_state *state, const uint8_t *staging, uint32_t lanes) {
    const stoa_spatial *index = search->index;
    if (lanes == 0) {
        return 0;
    }
    state->lanes = staging ? lanes : state->lanes & lanes;
    if (staging) {
        for (uint32_t at = 0; at < STOA_SEARCH_ARGUMENTS; at++) {
            memcpy(state->arguments[at], staging + at * STOA_ARGUMENT_BYTES,
                   sizeof *state->arguments);
        }
        if (search->is_nearest) {
            return find_nearest(world, search, state);
        }
        state->range = 0;
        state->ranges.count = 0;
        state->wraps = false;
        if (search->is_wide || !index->grid.is_quick || !cover_together(index, state)) {
            state->wraps = index->is_periodic;
            cover_lanes(search, state);
        }
    }
    if (search->is_wide) {
        return test_wide(search, state);
    }
    bool has_z = index->position.dimensions == STOA_AXES;
    if (state->wraps) {
        return test_narrow(index, state, has_z, true);
    }
    return has_z ? test_narrow(index, state, true, false) : test_narrow(index, state, false, false);
}
