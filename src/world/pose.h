// Takes one transform from a parent's space to another's, in doubles.
#ifndef STOA_POSE_H
#define STOA_POSE_H

#include "storage/store.h"

// The packed value of a Transform or a Transform2.
typedef struct stoa_pose {
    stoa_component component;
    float fields[10];
} stoa_pose;

// An affine map: where the three axes go, and then the origin.
typedef struct stoa_space {
    double columns[4][3];
} stoa_space;

#define STOA_WORLD_SPACE ((stoa_space){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}})

// Puts a space under a parent that has this pose.
void stoa_space_inherit(const stoa_pose *parent, stoa_space *space);

// Rewrites a pose that is relative to `from` as one relative to `to`, or fails if there is none.
stoa_status stoa_pose_transfer(stoa_context *context, const stoa_space *from, const stoa_space *to,
                               stoa_pose *pose);

#endif
