// The reductions and collections that a run leaves.
#include "kernel/run/instance.h"

#include "kernel/syntax/spelling.h"

#include <string.h>

// NULL past the last.
static const stoa_effect *reduction_at(const stoa_kernel *kernel, uint32_t index) {
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        if (stoa_effect_is_reduction(kernel->effects.items[at].kind) && index-- == 0) {
            return &kernel->effects.items[at];
        }
    }
    return NULL;
}

uint32_t stoa_kernel_reduction_count(const stoa_kernel *kernel) {
    uint32_t count = 0;
    while (reduction_at(kernel, count)) {
        count++;
    }
    return count;
}

const char *stoa_kernel_reduction_name(const stoa_kernel *kernel, uint32_t index) {
    const stoa_effect *effect = reduction_at(kernel, index);
    return effect ? effect->name : NULL;
}

double stoa_kernel_reduction(const stoa_kernel *kernel, uint32_t index) {
    const stoa_effect *effect = reduction_at(kernel, index);
    return effect ? stoa_effect_number(effect) : 0;
}

static bool has_entities(const stoa_effect *effect) {
    return effect->name[0] != '\0' && effect->kind != STOA_EFFECT_SUM;
}

static STOA_COLD stoa_status refuse_name(stoa_world *world, const stoa_kernel *kernel,
                                         const char *name) {
    stoa_spelling spelling = {.written = &(stoa_token){.text = name, .size = (int)strlen(name)}};
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        const stoa_effect *effect = &kernel->effects.items[at];
        if (has_entities(effect)) {
            stoa_spelling_offer(&spelling, effect->name, strlen(effect->name));
        }
    }
    return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                     "No collect(), least() or most() of this kernel is named \"%.64s\".%s", name,
                     spelling.hint);
}

stoa_status stoa_kernel_entities(stoa_world *world, const stoa_kernel *kernel, const char *name,
                                 stoa_list *entities) {
    for (uint32_t at = 0; at < kernel->effects.count; at++) {
        const stoa_effect *effect = &kernel->effects.items[at];
        if (has_entities(effect) && strcmp(effect->name, name) == 0) {
            *entities = (stoa_list){effect->entities.items, effect->entities.count};
            return STOA_OK;
        }
    }
    return refuse_name(world, kernel, name);
}
