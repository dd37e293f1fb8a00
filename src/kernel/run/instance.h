// What a compiled kernel is made of.
#ifndef STOA_INSTANCE_H
#define STOA_INSTANCE_H

#include "kernel/program/schedule.h"
#include "kernel/run/effects.h"
#include "kernel/run/log.h"
#include "kernel/run/sorted.h"
#include "kernel/run/sources.h"
#include "kernel/run/spread.h"
#include "stoa/kernel.h"

struct stoa_kernel {
    stoa_plan plan;
    stoa_world *world;
    stoa_view *view;
    stoa_effects effects;
    stoa_log log;
    stoa_sources sources;
    STOA_ARRAY(stoa_search) searches; // each holds its index, once `plan.searches` is there
    stoa_sorting sorting;
    stoa_program program;
    stoa_kernel_schedule schedule;
    bool changes_state; // it writes, has an effect on the world, or draws
    bool is_shuffled;
    bool is_sorted;
    bool is_in_strips;
    bool is_share; // see spread.h
    stoa_pace pace;
    void (*run_share)(void *share); // over its one entry
    stoa_bytes module;
    STOA_ARRAY(stoa_number) registers; // the interpreter's, once it has run: a block for each
    stoa_owned owned;
    uint32_t param_count;
    double params[];
};

// Decides whether the run that is about to begin is to be spread. The interpreter's `slowness` is
// above 1.
static inline bool stoa_kernel_is_large(stoa_kernel *kernel, float slowness) {
    if (kernel->pace.rest > 0) {
        kernel->pace.rest--;
    } else {
        stoa_pace_look(kernel, slowness);
    }
    return kernel->pace.is_large;
}

#ifdef __wasm32__
_Static_assert(offsetof(stoa_kernel, plan.first) == STOA_PLAN_FIRST &&
                   offsetof(stoa_kernel, plan.end) == STOA_PLAN_END &&
                   offsetof(stoa_kernel, plan.params) == STOA_PLAN_PARAMS &&
                   offsetof(stoa_kernel, plan.key) == STOA_PLAN_KEY &&
                   offsetof(stoa_kernel, plan.inputs) == STOA_PLAN_INPUTS &&
                   offsetof(stoa_kernel, plan.staging) == STOA_PLAN_STAGING &&
                   offsetof(stoa_kernel, plan.spare.items) == STOA_PLAN_SPARE &&
                   offsetof(stoa_kernel, plan.searches) == STOA_PLAN_SEARCHES,
               "The emitted code reads the plan at these offsets.");
#endif

#endif
