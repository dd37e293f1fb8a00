// Answers one query at a time, for the public calls and for kernels.
#include "spatial/index.h"

stoa_status stoa_spatial_prepare(stoa_world *world, stoa_spatial *index) {
    if (index->is_destroyed) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "This spatial index has been disposed. Create a new one.");
    }
    STOA_TRY(stoa_world_check_current(world, index->owned.redefined, "spatial index"));
    STOA_TRY(stoa_world_use_view(world, index->view, false));
    return stoa_spatial_refresh(world, index);
}

void stoa_spatial_cover(const stoa_spatial *index, stoa_box *box, double radius, bool is_wide,
                        stoa_ranges *ranges) {
    double error = is_wide ? 0x1p-48 : 0x1p-20;
    // A square may also vanish, or overflow.
    double reach = radius + radius * error + (is_wide ? 0x1p-500 : 0x1p-60);
    reach = radius < (is_wide ? 0x1p500 : 0x1p60) ? reach : INFINITY;
    // Rounding keeps order, so an f32 inside the box is inside these too.
    stoa_floats least = {(float)(box->least[0] - reach), (float)(box->least[1] - reach),
                         (float)(box->least[2] - reach)};
    stoa_floats most = {(float)(box->most[0] + reach), (float)(box->most[1] + reach),
                        (float)(box->most[2] + reach)};
    if (index->grid.is_quick &&
        stoa_grid_cover_quickly(&index->grid, index->starts, least, most, ranges)) {
        return;
    }
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        double period = index->grid.axes[axis].period;
        double margin = reach;
        if (index->grid.is_quick) {
            margin += 0x1p-20 * index->grid.axes[axis].count / index->grid.axes[axis].scale;
        }
        if (period > 0) {
            double furthest = fmax(-index->bounds.least[axis], index->bounds.most[axis]);
            margin += error * (period + fabs(box->least[axis]) + fabs(box->most[axis]) +
                               fmin(furthest, STOA_NEAR_PERIODS * period));
        }
        box->least[axis] = margin < INFINITY ? box->least[axis] - margin : -INFINITY;
        box->most[axis] = margin < INFINITY ? box->most[axis] + margin : INFINITY;
    }
    stoa_grid_cover(&index->grid, index->starts, box, ranges);
    const uint32_t *far = index->starts + index->grid.bucket_count;
    stoa_ranges_join(ranges, far[0], far[1]);
}

static STOA_INLINE double coordinate_of(const stoa_spatial *index, uint32_t axis, uint32_t member) {
    const void *copies = index->coordinates[axis];
    return index->is_wide ? ((const double *)copies)[member] : ((const float *)copies)[member];
}

// An f64 has over twice the digits of an f32, so rounding after each step gives the f32 result.
static STOA_INLINE double rounded(double number, bool is_wide) {
    return is_wide ? number : (float)number;
}

static STOA_INLINE stoa_offset offset_of(const stoa_spatial *index, uint32_t member,
                                         const double *point, bool is_wide) {
    stoa_offset offset = {0};
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        double along = rounded(coordinate_of(index, axis, member) - point[axis], is_wide);
        double period = rounded(index->grid.axes[axis].period, is_wide);
        if (period > 0) {
            double turns = rint(rounded(along * rounded(1 / period, is_wide), is_wide));
            along = rounded(along - rounded(turns * period, is_wide), is_wide);
        }
        offset.along[axis] = along;
        offset.square = rounded(offset.square + rounded(along * along, is_wide), is_wide);
    }
    return offset;
}

STOA_APART stoa_offset stoa_spatial_offset(const stoa_spatial *index, uint32_t member,
                                           const double *point, bool is_wide) {
    return offset_of(index, member, point, is_wide);
}

// One that was despawned in the current walk keeps its row until that ends.
static bool is_alive(const stoa_world *world, stoa_entity entity) {
    return world->holds == 0 ||
           !(world->store.records.items[stoa_slot_of(entity)].flags & STOA_ENTITY_DYING);
}

// fmin() is a call in WebAssembly.
static STOA_INLINE double lesser(double left, double right) {
    return right < left ? right : left;
}

// False if the point is not finite.
static bool cover_around(const stoa_spatial *index, const double *point, double radius,
                         bool is_wide, stoa_ranges *ranges) {
    stoa_box box = {0};
    ranges->count = 0;
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        if (!isfinite(point[axis])) {
            return false;
        }
        box.least[axis] = point[axis];
        box.most[axis] = point[axis];
    }
    stoa_spatial_cover(index, &box, radius, is_wide, ranges);
    return true;
}

uint32_t stoa_spatial_find_nearest(const stoa_world *world, const stoa_spatial *index,
                                   const double *point, double radius, bool is_wide,
                                   stoa_entity self) {
    uint32_t members = index->starts[index->grid.bucket_count + 1];
    double least = rounded(radius * radius, is_wide);
    uint32_t nearest = UINT32_MAX;
    stoa_ranges ranges;
    // Half a cell, and then further by steps: the best so far may be a distant one that only shares
    // a bucket.
    double reach = lesser(radius, index->cell_size / 2);
    while (radius >= 0 && cover_around(index, point, reach, is_wide, &ranges)) {
        uint32_t seen = 0;
        for (uint32_t at = 0; at < ranges.count; at++) {
            seen += ranges.items[at].end - ranges.items[at].first;
            for (uint32_t member = ranges.items[at].first; member < ranges.items[at].end;
                 member++) {
                double square = offset_of(index, member, point, is_wide).square;
                if (!(square <= least)) {
                    continue;
                }
                stoa_entity entity = index->entities[member];
                bool wins = square < least || nearest == UINT32_MAX ||
                            stoa_slot_of(entity) < stoa_slot_of(index->entities[nearest]);
                if (wins && entity != self && is_alive(world, entity)) {
                    least = square;
                    nearest = member;
                }
            }
        }
        double needed = lesser(radius, sqrt(least));
        if (needed <= reach || seen == members) {
            break;
        }
        reach = lesser(needed, 3 * reach + 0x1p-1000);
    }
    return nearest;
}

static stoa_status prepare_query(stoa_world *world, stoa_spatial *index, double radius) {
    if (!(radius >= 0)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "The radius of a search must be 0 or more, and it is %s.",
                         radius < 0 ? "negative" : "NaN");
    }
    return stoa_spatial_prepare(world, index);
}

stoa_status stoa_spatial_nearest(stoa_world *world, stoa_spatial *index, const double *point,
                                 double radius, stoa_entity *entity) {
    *entity = STOA_NONE;
    STOA_TRY(prepare_query(world, index, radius));
    uint32_t member = stoa_spatial_find_nearest(world, index, point, radius, true, STOA_NONE);
    *entity = member != UINT32_MAX ? index->entities[member] : STOA_NONE;
    return STOA_OK;
}

static bool is_in_box(const stoa_spatial *index, uint32_t member, const double *least,
                      const double *most) {
    for (uint32_t axis = 0; axis < index->position.dimensions; axis++) {
        double coordinate = coordinate_of(index, axis, member);
        double period = index->grid.axes[axis].period;
        if (period > 0 && most[axis] - least[axis] >= period) {
            continue;
        }
        // The first of its images that is not below the box.
        coordinate += period > 0 ? ceil((least[axis] - coordinate) / period) * period : 0;
        if (!(coordinate >= least[axis] && coordinate <= most[axis])) {
            return false;
        }
    }
    return true;
}

// Lists the members of some ranges that are within a radius of `point` or, given `most`, in a box.
static stoa_status list_members(stoa_world *world, const stoa_spatial *index,
                                const stoa_ranges *ranges, const double *point, double radius,
                                const double *most, stoa_list *entities) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < ranges->count; at++) {
        count += ranges->items[at].end - ranges->items[at].first;
    }
    stoa_entity *found = stoa_world_list(world, count, sizeof *found);
    if (!found) {
        return STOA_ERROR_LIMIT;
    }
    count = 0;
    for (uint32_t at = 0; at < ranges->count; at++) {
        for (uint32_t member = ranges->items[at].first; member < ranges->items[at].end; member++) {
            bool is_inside = most ? is_in_box(index, member, point, most)
                                  : offset_of(index, member, point, true).square <= radius * radius;
            found[count] = index->entities[member];
            count += is_inside & is_alive(world, found[count]);
        }
    }
    *entities = (stoa_list){found, count};
    return STOA_OK;
}

stoa_status stoa_spatial_within(stoa_world *world, stoa_spatial *index, const double *point,
                                double radius, stoa_list *entities) {
    *entities = (stoa_list){0};
    STOA_TRY(prepare_query(world, index, radius));
    stoa_ranges ranges;
    cover_around(index, point, radius, true, &ranges);
    return list_members(world, index, &ranges, point, radius, NULL, entities);
}

stoa_status stoa_spatial_in_box(stoa_world *world, stoa_spatial *index, const double *least,
                                const double *most, stoa_list *entities) {
    *entities = (stoa_list){0};
    STOA_TRY(stoa_spatial_prepare(world, index));
    stoa_box box = {0};
    memcpy(box.least, least, index->position.dimensions * sizeof *least);
    memcpy(box.most, most, index->position.dimensions * sizeof *most);
    stoa_ranges ranges;
    ranges.count = 0;
    stoa_spatial_cover(index, &box, 0, true, &ranges);
    return list_members(world, index, &ranges, least, 0, most, entities);
}
