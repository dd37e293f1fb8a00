// What the wasm module adds to the core, and everything that the rows of table.def name.
#ifndef STOA_HOST_H
#define STOA_HOST_H

#include "stoa.h"

#include "document/spawn/template.h"
#include "document/write/values.h"
#include "kernel/maths/calculator.h"
#include "world/batch.h"
#include "world/shortcuts.h"
#include "world/submit.h"
#include "world/transaction.h"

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

// Each submits a stream of one command, and returns its outcome or minus a status. What can be an
// argument is one, since a store costs JavaScript more. The parts are in `command`, but for the
// head of an edit that has only one, and a new handle is left there.
uint32_t stoa_host_spawn(stoa_world *world, stoa_command *command, uint32_t size);
uint32_t stoa_host_edit(stoa_world *world, stoa_command *command, stoa_entity entity,
                        uint32_t size);
uint32_t stoa_host_edit_one(stoa_world *world, stoa_command *command, stoa_entity entity,
                            uint32_t head);
uint32_t stoa_host_despawn(stoa_world *world, stoa_command *command, stoa_entity entity);

// Adds one link of a relation, or returns false if that takes a command.
bool stoa_host_link(stoa_world *world, stoa_entity source, stoa_component relation,
                    const void *link);

// Tells a world on shared memory how many threads it has, and how many nanoseconds of work are
// worth spreading over them.
void stoa_host_set_threads(stoa_world *world, uint32_t count, double threshold);

// Does a task of a job, on any thread. That must have a stack of its own.
void stoa_host_work(stoa_job *job, uint32_t task, uint32_t thread);

// These take the handle from the first double of the scratch, and the number from or to the second.
// An engine that does not inline the call would allocate for each double that is an argument.
bool stoa_host_read_number(stoa_world *world, uint32_t component, uint32_t leaf, uint32_t offset,
                           uint32_t kind);
bool stoa_host_write_number(stoa_world *world, uint32_t component, uint32_t leaf, uint32_t offset,
                            uint32_t kind);

// Returns whether the component is held, or minus a status.
uint32_t stoa_host_get(stoa_world *world, stoa_entity entity, stoa_component component,
                       void *value);

// The id of the maths function of this name, which must exist, if it takes `count` arguments.
stoa_status stoa_host_find_function(stoa_world *world, const char *name, uint32_t length,
                                    uint32_t count, uint32_t *id);

// Restores an unsealed image that is still in JavaScript.
stoa_status stoa_host_restore(stoa_world *world, stoa_image *image);

// Fails as any use of a large component on an entity does, so that TypeScript need not stage it.
stoa_status stoa_host_refuse_large(stoa_world *world, const char *name, uint32_t size);

// The address of the world, from which TypeScript reads its hottest fields.
void *stoa_host_address(stoa_world *world);

#endif
