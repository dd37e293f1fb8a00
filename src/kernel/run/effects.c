// Reduces, collects and queues. The loops over lanes have the shape that compilers vectorise.
#include "kernel/run/effects.h"

#include "world/queue.h"
#include "world/submit.h"

#include <math.h>
#include <string.h>

enum {
    GROUP = STOA_PARTIAL_SUMS
};

static stoa_status reserve_entities(stoa_world *world, stoa_effect *effect, uint32_t count) {
    // Those of the latest run stay until nothing can fail.
    uint32_t extra = count > effect->entities.count ? count - effect->entities.count : 0;
    return STOA_RESERVE(&world->context, effect->entities, extra);
}

stoa_status stoa_effects_reserve(stoa_world *world, stoa_effects *effects, uint32_t rows) {
    uint32_t edits = 0;
    uint32_t despawns = 0;
    for (uint32_t at = 0; at < effects->count; at++) {
        stoa_effect *effect = &effects->items[at];
        if (effect->kind == STOA_EFFECT_TAG) {
            STOA_TRY(stoa_world_allow(world, effect->tag, STOA_ACCESS_WRITE));
            STOA_TRY(stoa_tracker_reserve(&world->store, &world->tracker, effect->tag, rows));
            edits += rows;
        } else if (effect->kind == STOA_EFFECT_DESPAWN) {
            despawns += rows;
        } else if (effect->kind != STOA_EFFECT_SUM) {
            STOA_TRY(
                reserve_entities(world, effect, effect->kind == STOA_EFFECT_COLLECT ? rows : 1));
        }
    }
    if (edits == 0) {
        return stoa_queue_reserve_despawns(world, despawns);
    }
    return stoa_queue_reserve(world, (uint64_t)edits * sizeof(stoa_bare_edit) +
                                         (uint64_t)despawns * sizeof(stoa_command));
}

void stoa_effect_reset(stoa_effect *effect) {
    memset(effect->partial_sums, 0, sizeof effect->partial_sums);
    effect->least = INFINITY;
    effect->entities.count = 0;
}

// Fills the rest of the last group, where the code has left the results of padding.
static void pad(double *numbers, uint32_t rows, double neutral) {
    for (uint32_t row = rows; row % GROUP != 0; row++) {
        numbers[row] = neutral;
    }
}

static void add_up(stoa_effect *effect, double *numbers, uint32_t rows) {
    pad(numbers, rows, 0);
    double sums[GROUP];
    memcpy(sums, effect->partial_sums, sizeof sums);
    for (const double *group = numbers; group < numbers + rows; group += GROUP) {
        for (uint32_t lane = 0; lane < GROUP; lane++) {
            sums[lane] += group[lane];
        }
    }
    memcpy(effect->partial_sums, sums, sizeof sums);
}

static double least_of(const double *numbers, uint32_t rows) {
    double lanes[GROUP];
    for (uint32_t lane = 0; lane < GROUP; lane++) {
        lanes[lane] = INFINITY;
    }
    for (const double *group = numbers; group < numbers + rows; group += GROUP) {
        for (uint32_t lane = 0; lane < GROUP; lane++) {
            lanes[lane] = group[lane] < lanes[lane] ? group[lane] : lanes[lane];
        }
    }
    double least = INFINITY;
    for (uint32_t lane = 0; lane < GROUP; lane++) {
        least = lanes[lane] < least ? lanes[lane] : least;
    }
    return least;
}

// The first row to reach the least number wins.
static void find_winner(stoa_effect *effect, double *numbers, const stoa_entity *entities,
                        uint32_t rows) {
    pad(numbers, rows, NAN);
    double least = least_of(numbers, rows);
    if (effect->entities.count > 0 && least >= effect->least) {
        return;
    }
    for (uint32_t row = 0; row < rows; row++) {
        if (numbers[row] == least) {
            effect->least = numbers[row];
            effect->entities.items[0] = entities[row];
            effect->entities.count = 1;
            return;
        }
    }
}

static void apply_mark(stoa_world *world, stoa_effect *effect, stoa_entity entity, uint32_t mark) {
    if (effect->kind == STOA_EFFECT_COLLECT) {
        effect->entities.items[effect->entities.count++] = entity;
    } else if (effect->kind == STOA_EFFECT_DESPAWN) {
        stoa_command despawn = stoa_despawn_of(entity);
        stoa_submit_planned(world, &despawn);
    } else {
        stoa_bare_edit edit =
            stoa_bare_edit_of(world, entity, effect->tag,
                              mark == STOA_MARK_REMOVE ? STOA_PART_REMOVE : STOA_PART_BARE);
        stoa_submit_planned(world, &edit.command);
    }
}

// Marks are usually rare, so groups without any are passed over whole.
static void apply_marks(stoa_world *world, stoa_effect *effect, const uint32_t *marks,
                        const stoa_entity *entities, uint32_t rows) {
    for (uint32_t first = 0; first < rows; first += STOA_ROW_PADDING) {
        const uint32_t *group = marks + first;
        uint32_t any = 0;
        for (uint32_t lane = 0; lane < STOA_ROW_PADDING; lane++) {
            any |= group[lane];
        }
        for (uint32_t lane = 0; any && lane < STOA_ROW_PADDING && first + lane < rows; lane++) {
            if (group[lane] != STOA_MARK_NONE) {
                apply_mark(world, effect, entities[first + lane], group[lane]);
            }
        }
    }
}

void stoa_effect_apply(stoa_world *world, stoa_effect *effect, void *column,
                       const stoa_entity *entities, uint32_t rows) {
    if (effect->kind == STOA_EFFECT_SUM) {
        add_up(effect, column, rows);
    } else if (stoa_effect_is_reduction(effect->kind)) {
        find_winner(effect, column, entities, rows);
    } else {
        apply_marks(world, effect, column, entities, rows);
    }
}

double stoa_effect_number(const stoa_effect *effect) {
    if (effect->kind != STOA_EFFECT_SUM) {
        return effect->kind == STOA_EFFECT_MOST ? -effect->least : effect->least;
    }
    double sum = 0;
    for (uint32_t lane = 0; lane < GROUP; lane++) {
        sum += effect->partial_sums[lane];
    }
    return sum;
}

void stoa_effects_free(stoa_context *context, stoa_effects *effects) {
    for (uint32_t at = 0; at < effects->count; at++) {
        STOA_FREE(context, effects->items[at].entities);
    }
    STOA_FREE(context, *effects);
}
