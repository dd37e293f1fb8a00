// The command stream: the form in which every change to single entities reaches the world.
//
// A stream is commands one after another, each followed by its parts, each followed by its value.
// Everything in it is aligned to 8 bytes. A direct call is a stream of one; a walk's queue, a
// command buffer, a set and a kernel's effects are longer ones.
#ifndef STOA_COMMAND_H
#define STOA_COMMAND_H

#include "world/world.h"

typedef enum stoa_command_operation {
    STOA_OPERATION_SPAWN, // writes the new handle to the command
    STOA_OPERATION_PLACE, // spawns under a handle that was reserved, or issued in a walk
    STOA_OPERATION_EDIT,
    STOA_OPERATION_EDIT_IF_ALIVE,
    STOA_OPERATION_DESPAWN,
    // Only in a transaction: edits in which an equal value is no write. For the second, `entity` is
    // the ref of a key, whose entity is spawned if there is none.
    STOA_OPERATION_SET,
    STOA_OPERATION_SET_BY_KEY
} stoa_command_operation;

typedef struct stoa_command {
    stoa_entity entity;
    uint32_t size; // from this command to the next
    uint16_t operation;
    // Starts at 0, and becomes 1 if the command despawned its entity or changed which components
    // that holds. Of like commands in a row, only the first is told.
    uint16_t outcome;
} stoa_command;

typedef enum stoa_part_mode {
    STOA_PART_BARE, // keeps a held value, and otherwise means the defaults
    STOA_PART_VALUE,
    STOA_PART_REMOVE,
    STOA_PART_VOID // was overruled by a later part, or cancelled
} stoa_part_mode;

// Equal heads mean that two parts do the same but for their values. That of a large component has
// refs and no size, which keeps it off the plain paths at no cost to them, until it is refused.
// A part that gives a relation claims refs too, for the same reason.
typedef union stoa_part_head {
    struct {
        uint32_t component : 13;
        uint32_t mode : 2;
        uint32_t has_refs : 1; // in the value that follows, whatever the mode has become
        uint32_t blocks : 16;  // the size of that value with its padding: see stoa_part_size()
    };
    uint32_t word;
} stoa_part_head;

typedef struct stoa_command_part {
    stoa_part_head head;
    uint32_t previous; // in the queue: the entity's latest part for another component
} stoa_command_part;

// The bytes of the value that follows a head.
static inline uint32_t stoa_part_size(stoa_part_head head) {
    return head.blocks * (uint32_t)sizeof(stoa_command_part);
}

// The `word` of the head for a component that exists.
uint32_t stoa_part_head_of(const stoa_world *world, stoa_component component, stoa_part_mode mode);

static inline stoa_command stoa_despawn_of(stoa_entity entity) {
    return (stoa_command){entity, sizeof(stoa_command), STOA_OPERATION_DESPAWN, 0};
}

// A command with one part that has no value.
typedef struct stoa_bare_edit {
    stoa_command command;
    stoa_command_part part;
} stoa_bare_edit;

static inline stoa_bare_edit stoa_bare_edit_of(const stoa_world *world, stoa_entity entity,
                                               stoa_component component, stoa_part_mode mode) {
    return (stoa_bare_edit){{entity, sizeof(stoa_bare_edit), STOA_OPERATION_EDIT, 0},
                            {.head.word = stoa_part_head_of(world, component, mode)}};
}

// The command at a position in a row of like ones; at 1, the next in any stream.
static inline stoa_command *stoa_command_at(const stoa_command *first, uint32_t position) {
    return (stoa_command *)(void *)((uint8_t *)first + position * first->size);
}

static inline uint8_t *stoa_part_value(const stoa_command_part *part) {
    return (uint8_t *)(part + 1);
}

static inline stoa_command_part *stoa_part_next(const stoa_command_part *part) {
    return (stoa_command_part *)(void *)(stoa_part_value(part) + stoa_part_size(part->head));
}

// NULL unless a command has exactly one part.
static inline const stoa_command_part *stoa_only_part(const stoa_command *command) {
    const stoa_command_part *part = (const void *)(command + 1);
    bool is_alone = command->size > sizeof *command &&
                    command->size == sizeof *command + sizeof *part + stoa_part_size(part->head);
    return is_alone ? part : NULL;
}

// Whether a part leaves its component held.
static inline bool stoa_part_gives(const stoa_command_part *part) {
    return part->head.mode <= STOA_PART_VALUE;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STOA_EACH_PART(part, command)                                                              \
    for (stoa_command_part *part = (void *)((command) + 1),                                        \
                           *end_ = (void *)stoa_command_at(command, 1);                            \
         part < end_; part = stoa_part_next(part))

// An empty stream may be NULL.
#define STOA_EACH_COMMAND(command, first, size)                                                    \
    for (stoa_command *command = (void *)(first);                                                  \
         (uintptr_t)command - (uintptr_t)(first) < (size); command = stoa_command_at(command, 1))
// NOLINTEND(bugprone-macro-parentheses)

STOA_COLD void stoa_command_merge(stoa_command *command);

// Checks the running system's right to write the parts, and voids those that later ones overrule.
static inline stoa_status stoa_command_check(const stoa_world *world, stoa_command *command) {
    // A bit for each component modulo 64: if none is hit twice, no component is.
    uint64_t seen = 0;
    uint64_t repeated = 0;
    STOA_EACH_PART (part, command) {
        STOA_TRY(stoa_schedule_allow(&world->schedule, part->head.component, STOA_ACCESS_WRITE));
        if (part->head.has_refs) {
            STOA_TRY(stoa_components_check_small(&world->schema, part->head.component));
        }
        uint64_t bit = 1ULL << part->head.component % 64;
        repeated |= seen & bit;
        seen |= bit;
    }
    if (repeated != 0) {
        stoa_command_merge(command);
    }
    return STOA_OK;
}

// Fails unless a part from outside names a component that may be written, and its refs are sound.
stoa_status stoa_part_check(stoa_world *world, const stoa_part *part);

// Appends a command made of parts from outside, which are checked. Its refs are borrowed.
stoa_status stoa_commands_append(stoa_world *world, stoa_bytes *stream,
                                 stoa_command_operation operation, stoa_entity entity,
                                 const stoa_part *parts, uint32_t count);

// Appends a spawn with the values of a row, of any table. It owns its refs.
stoa_status stoa_commands_append_row(stoa_world *world, stoa_bytes *stream, const stoa_table *table,
                                     uint32_t row, stoa_command **command);

// Makes a command of parts the only one in the world's `staging`.
stoa_status stoa_command_stage(stoa_world *world, stoa_command_operation operation,
                               stoa_entity entity, const stoa_part *parts, uint32_t count,
                               stoa_command **command);

// Checks parts from outside, and points `parts` and `count` at a copy that names no component
// twice. The copy lasts until the next call.
stoa_status stoa_parts_check(stoa_world *world, const stoa_part **parts, uint32_t *count);

// Lets go of the refs in the values of a stream that owns them.
void stoa_commands_release(stoa_world *world, const void *stream, uint32_t size);

#endif
