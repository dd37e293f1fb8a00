// Runs a kernel's rows on several threads.
//
// Each thread has a share: a copy of the kernel with scratch space and a log of its own, which the
// module or the interpreter takes for a kernel whose run has begun. Results go to columns as long
// as the tables, and the caller takes them in afterwards, in the order of a run on one thread.
#ifndef STOA_SPREAD_H
#define STOA_SPREAD_H

#include "world/world.h"

struct stoa_kernel;

// What a kernel has learnt of how long its runs take.
typedef struct stoa_pace {
    float most_row_time; // in nanoseconds, by its code
    float row_time;      // as last measured
    uint32_t rest;       // runs to go before the next look
    uint32_t looks;
    bool is_large; // the run that is about to begin
} stoa_pace;

// Makes a first guess, once the kernel has its schedule.
void stoa_pace_settle(struct stoa_kernel *kernel);

// See stoa_kernel_is_large().
void stoa_pace_look(struct stoa_kernel *kernel, float slowness);

// Makes the shares of a large run that has begun. False if they find no room, and it is then run
// alone.
bool stoa_spread_prepare(stoa_world *world, struct stoa_kernel *kernel);

// Does all the rows of a run that has begun, and leaves none in the plan.
stoa_status stoa_spread_run(stoa_world *world, struct stoa_kernel *kernel);

#endif
