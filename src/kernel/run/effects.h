// What a kernel does besides storing fields: reductions, collections and structural changes.
//
// The code leaves one number a row for each effect in a scratch column. This reads those columns,
// for the module and the interpreter alike.
#ifndef STOA_EFFECTS_H
#define STOA_EFFECTS_H

#include "world/world.h"

// The comments say what the column holds.
typedef enum stoa_effect_kind {
    STOA_EFFECT_SUM,     // f64
    STOA_EFFECT_LEAST,   // f64, NaN where the row takes no part
    STOA_EFFECT_MOST,    // the same, negated
    STOA_EFFECT_COLLECT, // i32: a mark
    STOA_EFFECT_DESPAWN, // i32: a mark
    STOA_EFFECT_TAG      // i32: a mark
} stoa_effect_kind;

enum {
    STOA_MARK_NONE,
    STOA_MARK_YES,
    STOA_MARK_REMOVE
};

enum {
    STOA_MAX_EFFECTS = 64,
    STOA_EFFECT_NAME_SIZE = 64,
    // A table's row n is added to partial sum n % 8. Results depend on this.
    STOA_PARTIAL_SUMS = 8
};

typedef struct stoa_effect {
    stoa_effect_kind kind;
    char name[STOA_EFFECT_NAME_SIZE]; // empty for a structural change
    stoa_component tag;
    uint32_t field;
    double partial_sums[STOA_PARTIAL_SUMS];
    double least;
    STOA_ARRAY(stoa_entity) entities; // those collected, or the winner
} stoa_effect;

typedef STOA_ARRAY(stoa_effect) stoa_effects;

// Checks the running system's access, and makes room for every row to have every effect.
stoa_status stoa_effects_reserve(stoa_world *world, stoa_effects *effects, uint32_t rows);

// Forgets the latest run.
void stoa_effect_reset(stoa_effect *effect);

// Takes in some rows, during the run's walk. The column has room for their padding, and they start
// at a multiple of STOA_PARTIAL_SUMS in their table.
void stoa_effect_apply(stoa_world *world, stoa_effect *effect, void *column,
                       const stoa_entity *entities, uint32_t rows);

// The result of a reduction.
double stoa_effect_number(const stoa_effect *effect);

void stoa_effects_free(stoa_context *context, stoa_effects *effects);

static inline bool stoa_effect_is_reduction(stoa_effect_kind kind) {
    return kind <= STOA_EFFECT_MOST;
}

#endif
