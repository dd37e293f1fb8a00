// Turns transforms into matrices, four entities at a time, and multiplies them down the hierarchy.
#ifndef STOA_TRANSFORMS_H
#define STOA_TRANSFORMS_H

#include "storage/store.h"

// Gives the same bits on every platform.
void stoa_sine_and_cosine(float angle, float *sine, float *cosine);

// The matrix of one entity relative to its parent. `table` may be NULL.
stoa_matrix stoa_transforms_local(const stoa_store *store, const stoa_table *table, uint32_t row);

// The same for every row of a table: written by slot, or else one after another.
void stoa_transforms_table(const stoa_store *store, const stoa_table *table, stoa_matrix *matrices,
                           bool by_slot);

// Puts `child` in its parent's space. Both are affine.
void stoa_transforms_inherit(const stoa_matrix *parent, stoa_matrix *child);

// Fills the store's `matrices` with the world matrix of every live slot.
stoa_status stoa_transforms_update(stoa_store *store);

#endif
