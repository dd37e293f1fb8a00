// Moves a field between a column and the lanes of a vector: two rows of f64, or four of the rest.
#ifndef STOA_LANES_H
#define STOA_LANES_H

#include "kernel/program/program.h"
#include "kernel/wasm/wasm.h"

// The first lane is `row` rows past the address in the local `pointer`.
void stoa_lanes_load(stoa_wasm *wasm, const stoa_field_layout *layout, uint32_t pointer,
                     uint32_t row);
void stoa_lanes_store(stoa_wasm *wasm, const stoa_field_layout *layout, uint32_t pointer,
                      uint32_t row, uint32_t local);

#endif
