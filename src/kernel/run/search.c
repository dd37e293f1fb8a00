// Tests each member near any lane against all four at once.
#include "kernel/run/search.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

typedef float floats __attribute__((vector_size(16)));
typedef int32_t words __attribute__((vector_size(16)));

static STOA_INLINE uint32_t lanes_in(words mask) {
#ifdef __wasm_simd128__
    return wasm_i32x4_bitmask((v128_t)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

static STOA_INLINE floats rounded(floats numbers) {
#ifdef __wasm_simd128__
    return (floats)wasm_f32x4_nearest((v128_t)numbers);
#else
    return (floats){rintf(numbers[0]), rintf(numbers[1]), rintf(numbers[2]), rintf(numbers[3])};
#endif
}

static STOA_INLINE floats splat(float number) {
    return (floats){number, number, number, number};
}

static STOA_INLINE floats floats_at(const void *place) {
    floats numbers;
    memcpy(&numbers, place, sizeof numbers);
    return numbers;
}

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

// Lanes that lie close together, as sorted rows mostly do, share one box.
static void cover_lanes(const stoa_search *search, stoa_search_state *state) {
    const stoa_spatial *index = search->index;
    stoa_box box;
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
            stoa_spatial_cover(index, box, widest, search->is_wide, &state->ranges);
        }
        widest = is_near && widest > radius ? widest : radius;
        for (uint32_t axis = 0; axis < STOA_AXES; axis++) {
            box.least[axis] =
                is_near && box.least[axis] < point[axis] ? box.least[axis] : point[axis];
            box.most[axis] = is_near && box.most[axis] > point[axis] ? box.most[axis] : point[axis];
        }
    }
    if (widest >= 0) {
        stoa_spatial_cover(index, box, widest, search->is_wide, &state->ranges);
    }
}

static void put_lane(const stoa_search *search, uint8_t *entry, uint32_t lane,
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

static uint32_t find_nearest(const stoa_world *world, const stoa_search *search,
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

static uint32_t test_wide(const stoa_search *search, stoa_search_state *state) {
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
    floats point;
    floats period;
    floats inverse;
} axis_lanes;

static STOA_INLINE axis_lanes lanes_along(const stoa_spatial *index, const stoa_search_state *state,
                                          uint32_t axis, bool wraps) {
    float period = wraps ? (float)index->grid.axes[axis].period : 0;
    return (axis_lanes){index->coordinates[axis], floats_at(state->arguments[axis]), splat(period),
                        splat(period > 0 ? 1 / period : 0)};
}

static STOA_INLINE floats offsets_to(const axis_lanes *axis, uint32_t member, bool wraps) {
    floats along = splat(axis->coordinates[member]) - axis->point;
    return wraps ? along - rounded(along * axis->inverse) * axis->period : along;
}

// Every entry is written, and the next goes over it if no lane has met it. So nothing branches.
static STOA_INLINE uint32_t test_narrow(const stoa_spatial *index, stoa_search_state *state,
                                        bool has_z, bool wraps) {
    size_t size = STOA_FOUND_NUMBERS + (has_z ? 4 : 3) * sizeof(floats);
    axis_lanes x = lanes_along(index, state, 0, wraps);
    axis_lanes y = lanes_along(index, state, 1, wraps);
    axis_lanes z = lanes_along(index, state, has_z ? 2 : 0, wraps);
    floats radius = floats_at(state->arguments[STOA_SEARCH_RADIUS]);
    int32_t bits = (int32_t)state->lanes;
    words is_idle = ((words){bits, bits, bits, bits} & (words){1, 2, 4, 8}) == 0;
    // A mask that is true is a NaN, which no distance is within.
    floats limit = (floats)((words)(radius * radius) | is_idle);
    words self = {(int32_t)self_of(state, 0), (int32_t)self_of(state, 1),
                  (int32_t)self_of(state, 2), (int32_t)self_of(state, 3)};
    const stoa_entity *entities = index->entities;
    uint8_t *entry = state->entries;
    const uint8_t *full = entry + STOA_BATCH_ENTRIES * size;
    uint32_t range = state->range;
    while (range < state->ranges.count && entry != full) {
        uint32_t member = state->ranges.items[range].first;
        uint32_t end = state->ranges.items[range].end;
        if ((end - member) * size > (size_t)(full - entry)) {
            end = member + (uint32_t)((size_t)(full - entry) / size);
            state->ranges.items[range].first = end;
        } else {
            range++;
        }
        do {
            floats dx = offsets_to(&x, member, wraps);
            floats dy = offsets_to(&y, member, wraps);
            floats square = dx * dx + dy * dy;
            floats *numbers = (floats *)(void *)(entry + STOA_FOUND_NUMBERS);
            if (has_z) {
                floats dz = offsets_to(&z, member, wraps);
                square += dz * dz;
                numbers[STOA_FOUND_DZ] = dz;
            }
            int32_t other = (int32_t)entities[member];
            words mask = (square <= limit) & ~(self == (words){other, other, other, other});
            *(words *)(void *)entry = mask;
            memcpy(entry + STOA_FOUND_MEMBER, &member, sizeof member);
            numbers[STOA_FOUND_DX] = dx;
            numbers[STOA_FOUND_DX + 1] = dy;
            numbers[STOA_FOUND_SQUARE] = square;
            entry += (lanes_in(mask) + 15) / 16 * size;
        } while (++member != end);
    }
    state->range = range;
    return (uint32_t)((size_t)(entry - state->entries) / size);
}

// Whether some lane may meet a member the other way round. If none can, that sum changes no bit.
static bool may_wrap(const stoa_spatial *index, const stoa_search_state *state) {
    floats reach = floats_at(state->arguments[STOA_SEARCH_RADIUS]) * 1.001F;
    uint32_t lanes = 0;
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        float period = (float)index->grid.axes[axis].period;
        floats point = floats_at(state->arguments[axis]);
        floats ahead = splat((float)index->bounds.most[axis]) - point;
        floats behind = point - splat((float)index->bounds.least[axis]);
        floats limit = period * 0.9999F - reach;
        lanes |= period > 0 ? lanes_in((ahead > limit) | (behind > limit) | (reach > limit)) : 0;
    }
    return (lanes & state->lanes) != 0;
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
        cover_lanes(search, state);
    }
    if (search->is_wide) {
        return test_wide(search, state);
    }
    bool has_z = index->position.dimensions == STOA_AXES;
    if (index->is_periodic && may_wrap(index, state)) {
        return test_narrow(index, state, has_z, true);
    }
    return has_z ? test_narrow(index, state, true, false) : test_narrow(index, state, false, false);
}
