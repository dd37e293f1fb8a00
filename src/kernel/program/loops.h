// Decides where each instruction runs: nowhere, once a run, or in one of several loops over rows.
//
// Stores that share no work and no column get a loop each. A loop with few columns keeps its
// pointers in registers, and the processor's prefetcher keeps up with it.
#ifndef STOA_LOOPS_H
#define STOA_LOOPS_H

#include "kernel/program/program.h"

// Any other loop is named by its first instruction.
#define STOA_UNUSED 0U
#define STOA_HOISTED UINT32_MAX

// Fills an empty array with the loop of each value. A store is in the loop of its field's load.
stoa_status stoa_loops_assign(const stoa_program *program, stoa_words *loops);

#endif
