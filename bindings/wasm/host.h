// What the wasm module adds to the core, and everything that the rows of table.def name.
#ifndef STOA_HOST_H
#define STOA_HOST_H

#include "stoa.h"

#include "document/write/values.h"
#include "kernel/calculator.h"
#include "world/move.h"
#include "world/shortcuts.h"
#include "world/submit.h"

// The one world of this wasm instance.
extern stoa_world *stoa_host_world;

// Makes that world. Any double will do as a seed.
stoa_status stoa_host_create(uint32_t id, double max_bytes, double fixed_dt, double seed,
                             uint32_t reserve);

#define STOA_HOST_SCRATCH_SIZE 24576
#define STOA_HOST_STREAM_SIZE 8192

// A fixed block where TypeScript lays out arguments and reads results. Its end is for commands.
void *stoa_host_scratch(void);

// Blocks for arguments that outgrow it. They do not count towards the world's cap.
void *stoa_host_allocate(uint32_t size);
void stoa_host_release(void *block);

// Submits a command whose entity and parts are written. Returns its outcome, or minus a status. A
// store or a load costs JavaScript more than an argument or a result does.
static inline uint32_t stoa_host_submit(stoa_world *world, stoa_command *command, uint32_t size,
                                        uint32_t operation) {
    command->size = size;
    command->operation = (uint16_t)operation;
    command->outcome = 0;
    stoa_status status = stoa_submit(world, command);
    return status == STOA_OK ? command->outcome : 0 - (uint32_t)status;
}

// These take the handle from the first double of the scratch, and any number from or to the second.
// An engine that does not inline the call would allocate for each double that is an argument.
bool stoa_host_read_number(stoa_world *world, uint32_t component, uint32_t leaf, uint32_t offset,
                           uint32_t kind);
bool stoa_host_write_number(stoa_world *world, uint32_t component, uint32_t leaf, uint32_t offset,
                            uint32_t kind);
// Returns whether the component is held, or minus a status.
uint32_t stoa_host_get(stoa_world *world, stoa_component component, void *value);
stoa_status stoa_host_patch(stoa_world *world, stoa_component component, void *value,
                            uint32_t leaves);

// A calculator for the maths function of this name, which must exist. It lasts as long as the
// instance.
stoa_status stoa_host_calculator(stoa_world *world, const char *name, uint32_t length, bool wide,
                                 uint32_t count, stoa_calculator **calculator);

// Restores an unsealed image that is still in JavaScript.
stoa_status stoa_host_restore(stoa_world *world, stoa_image *image);

// The address of the world, from which TypeScript reads its hottest fields.
void *stoa_host_address(stoa_world *world);

#endif
