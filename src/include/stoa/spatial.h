// Spatial indexes: which entities are near a point, in two or three dimensions.
//
// An index is current whenever it is asked, however positions were written, and does no work
// otherwise. A walk that may write its positions sees it as at that walk's first query.
//
// These queries compute in f64, and a radius that is negative or NaN is a STOA_ERROR_SHAPE. A
// kernel searches an index that it has as a STOA_USE_SPATIAL.
#ifndef STOA_PUBLIC_SPATIAL_H
#define STOA_PUBLIC_SPATIAL_H

#include "queries.h"

typedef struct stoa_spatial stoa_spatial;

// A component, and what a kernel's code calls it.
typedef struct stoa_binding {
    const char *name;
    stoa_term term; // a data term; those that read refuse assignments
} stoa_binding;

typedef struct stoa_spatial_options {
    // Has float fields x, y and perhaps z, or is a transform, whose `position` has them.
    stoa_component position;
    const stoa_binding *each; // what a kernel finds on each neighbour
    const stoa_term *filter;  // a required data term means STOA_TERM_HAVING
    uint32_t each_count;
    uint32_t filter_count;
    double radius;  // the usual distance of a search; any other works too
    double wrap[3]; // the period of each axis, or 0 where space is open
} stoa_spatial_options;

// Makes an index, which lives until it or its world is destroyed. Its members hold the position and
// all of `each`, and pass the filter. One whose position is not finite is left out.
stoa_status stoa_spatial_create(stoa_world *world, const stoa_spatial_options *options,
                                stoa_spatial **index);

// A kernel that uses the index fails from then on. NULL is ignored.
void stoa_spatial_destroy(stoa_world *world, stoa_spatial *index);

// 2 or 3. A point has that many numbers, and distances go the short way round.
uint32_t stoa_spatial_dimensions(const stoa_spatial *index);

// The members at most `radius` from a point, each once, in an order that follows from the world's
// state, the options and the query.
stoa_status stoa_spatial_within(stoa_world *world, stoa_spatial *index, const double *point,
                                double radius, stoa_list *entities);

// The same for those in a box, its faces included. A periodic axis may be given in any period.
stoa_status stoa_spatial_in_box(stoa_world *world, stoa_spatial *index, const double *least,
                                const double *most, stoa_list *entities);

// The nearest member at most `radius` away, which may be infinite, or else STOA_NONE. Of two that
// are equally near, the lower slot wins.
stoa_status stoa_spatial_nearest(stoa_world *world, stoa_spatial *index, const double *point,
                                 double radius, stoa_entity *entity);

#endif
