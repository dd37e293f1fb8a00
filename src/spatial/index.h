// What a spatial index is made of: its members, sorted by bucket, with copies of their positions.
#ifndef STOA_SPATIAL_INDEX_H
#define STOA_SPATIAL_INDEX_H

#include "spatial/grid.h"
#include "stoa/spatial.h"
#include "world/world.h"

// A member more periods than this from 0 is far: rounding may put it anywhere, so every search
// tests it.
#define STOA_NEAR_PERIODS 1024

typedef struct stoa_origin {
    uint32_t row;
    uint32_t table; // an id
} stoa_origin;

// Where the members' positions are.
typedef struct stoa_position_fields {
    stoa_component component;
    uint32_t dimensions; // with 0, all members share a bucket
    uint32_t leaves[STOA_AXES];
} stoa_position_fields;

typedef struct stoa_neighbour_field {
    stoa_ref name;
    stoa_term term;
} stoa_neighbour_field;

struct stoa_spatial {
    stoa_view *view;
    stoa_position_fields position;
    bool is_wide; // the copies are f64, and otherwise f32
    bool is_periodic;
    double radius;
    stoa_grid grid;
    stoa_box bounds;
    double cell_size;
    double row_gap; // along x: searches this close have few members between them

    // These point into `memory`. After the last bucket come the members that are far, and then
    // those whose positions are not finite.
    uint32_t *starts;
    stoa_entity *entities;
    stoa_origin *origins;
    void *coordinates[STOA_AXES];
    uint32_t *keys; // the bucket of each member, in the order of a walk
    uint32_t count;
    void *memory;
    uint32_t capacity;

    bool is_built;
    uint64_t signature; // of the tables, when it was built
    uint64_t walk;      // that may write its positions, if it was built in one

    STOA_ARRAY(stoa_neighbour_field) each;
    stoa_owned owned;
    uint32_t holders; // its maker, and the kernels that use it
    bool is_destroyed;
};

// The members of a kernel's neighbour that are not components, each followed by a space.
#define STOA_NEIGHBOUR_NAMES "dx dy distanceSquared dz distance entity "

// Frees the index if this was its last holder.
void stoa_spatial_let_go(stoa_world *world, stoa_spatial *index);

// sort.c

// Brings the index up to date. The views' lists of tables must be.
stoa_status stoa_spatial_refresh(stoa_world *world, stoa_spatial *index);
void stoa_spatial_free_members(stoa_context *context, stoa_spatial *index);

// query.c

// Checks that an index may be asked, and refreshes it.
stoa_status stoa_spatial_prepare(stoa_world *world, stoa_spatial *index);

// Widens a box of points by a radius, and by all that rounding can add to it, and covers that. The
// box may be left widened.
void stoa_spatial_cover(const stoa_spatial *index, stoa_box *box, double radius, bool is_wide,
                        stoa_ranges *ranges);

// From a point to a member. All is computed in f32, unless `is_wide`.
typedef struct stoa_offset {
    double along[STOA_AXES];
    double square;
} stoa_offset;

stoa_offset stoa_spatial_offset(const stoa_spatial *index, uint32_t member, const double *point,
                                bool is_wide);

// The nearest member that is alive and is not `self`, or else UINT32_MAX.
uint32_t stoa_spatial_find_nearest(const stoa_world *world, const stoa_spatial *index,
                                   const double *point, double radius, bool is_wide,
                                   stoa_entity self);

#endif
