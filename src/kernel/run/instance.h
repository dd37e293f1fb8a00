// What a compiled kernel is made of.
#ifndef STOA_INSTANCE_H
#define STOA_INSTANCE_H

#include "kernel/interpret/interpret.h"
#include "kernel/run/effects.h"
#include "kernel/run/plan.h"
#include "stoa/kernel.h"

struct stoa_kernel {
    stoa_plan plan;
    stoa_world *world;
    stoa_view *view;
    stoa_effects effects;
    stoa_program program;
    stoa_bytes module;
    stoa_interpreter interpreter; // zeroed until it is needed
    stoa_owned owned;
    uint32_t param_count;
    double params[];
};

#ifdef __wasm32__
_Static_assert(offsetof(stoa_kernel, plan.first) == STOA_PLAN_FIRST &&
                   offsetof(stoa_kernel, plan.end) == STOA_PLAN_END &&
                   offsetof(stoa_kernel, plan.params) == STOA_PLAN_PARAMS &&
                   offsetof(stoa_kernel, plan.key) == STOA_PLAN_KEY,
               "The emitted code reads the plan at these offsets.");
#endif

#endif
