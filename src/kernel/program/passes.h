// Splits straight-line code into passes over the rows.
//
// Stores that share no work and no column get a pass each. A pass with few columns keeps its
// pointers in registers, and the processor's prefetcher keeps up with it.
#ifndef STOA_PASSES_H
#define STOA_PASSES_H

#include "kernel/program/program.h"

// Fills zeroed words, by value, with the pass of each one that varies and is needed. A pass is
// named by its first instruction, and a store is in the pass of its field's load.
void stoa_passes_assign(const stoa_program *program, uint32_t *passes);

#endif
