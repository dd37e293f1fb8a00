// Exact copies of a world's state, for rollback, checkpoints and replication.
//
// An image is the state as bytes, in the format of docs/formats.md. It names components, not their
// ids, so it suits any world that has the same ones. None of these calls is allowed during a walk,
// and those that change the world are not allowed during a step.
#ifndef STOA_PUBLIC_SNAPSHOTS_H
#define STOA_PUBLIC_SNAPSHOTS_H

#include "entities.h"

// Copies `size` bytes of an image, from `offset` on, to `place`.
typedef void (*stoa_fetch)(uint32_t offset, void *place, uint32_t size);

typedef struct stoa_image {
    stoa_list bytes;
    // The ref of each STOA_OBJECT in the state, in order. Any that are left out are restored as 0.
    stoa_list objects;
    // For a host that keeps unsealed images outside the core's memory; else NULL. With it, `bytes`
    // is only writable room for the image, and columns are copied straight to their tables.
    stoa_fetch fetch;
} stoa_image;

// Writes the state. The lists last as any list does: copy what you keep.
stoa_status stoa_snapshot(stoa_world *world, stoa_image *image);

// Adds the integrity check to a copy of an image, before it is stored or sent.
void stoa_seal(void *bytes, uint32_t size);

// Replaces the state, and posts a notice for each difference that a subscription follows. The
// world must have the image's id, or no entities. An image that is not `sealed` is checked just as
// strictly for structure, but not for integrity.
stoa_status stoa_restore(stoa_world *world, const stoa_image *image, bool sealed);

// A hash of the state, or of an image's if that is not NULL. It leaves out the world's id, stamps,
// backlogs, the accumulator, the fixed tick, row order, transient components and host objects.
stoa_status stoa_checksum(stoa_world *world, const stoa_image *image, uint64_t *checksum);

// Sealed bytes that take a world from the state of `base`, which has no `fetch`, to this one's.
stoa_status stoa_diff(stoa_world *world, const stoa_image *base, stoa_list *diff);

// Fails with STOA_ERROR_STATE unless the world is in the state that the diff was made from.
stoa_status stoa_apply_diff(stoa_world *world, const void *diff, uint32_t size);

#endif
