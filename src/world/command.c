// Writes parts from outside as commands, and decides between parts for the same component.
#include "world/command.h"

#include "base/copy.h"
#include "schema/value.h"
#include "storage/rows.h"

_Static_assert(STOA_MAX_COMPONENTS <= 1U << 13 &&
                   STOA_MAX_VALUE_SIZE / sizeof(stoa_command_part) < 1U << 16,
               "a part's head holds any component and size");

static uint32_t padded_size(const stoa_type_info *layout) {
    return stoa_round_up(layout->size, sizeof(stoa_command_part));
}

uint32_t stoa_part_head_of(const stoa_world *world, stoa_component component, stoa_part_mode mode) {
    const stoa_type_info *layout = stoa_component_of(&world->schema, component)->layout;
    stoa_part_head head = {.component = component, .mode = mode};
    if (stoa_type_is_large(layout)) {
        head.has_refs = true;
    } else if (mode == STOA_PART_VALUE) {
        head.has_refs = layout->has_refs;
        head.blocks = padded_size(layout) / sizeof(stoa_command_part);
    }
    head.has_refs |=
        mode <= STOA_PART_VALUE && stoa_component_of(&world->schema, component)->is_relation;
    return head.word;
}

// The later part wins, except that a bare one keeps what an earlier one gave.
void stoa_command_merge(stoa_command *command) {
    // The parts that stand so far are chained, so each is compared with one for each component.
    uint8_t *start = (void *)command;
    uint32_t latest = 0;
    STOA_EACH_PART (part, command) {
        uint32_t *link = &latest;
        stoa_command_part *earlier = NULL;
        while (*link != 0 && !earlier) {
            stoa_command_part *candidate = (void *)(start + *link);
            earlier = candidate->head.component == part->head.component ? candidate : NULL;
            link = earlier ? link : &candidate->previous;
        }
        if (earlier && part->head.mode == STOA_PART_BARE && stoa_part_gives(earlier)) {
            part->head.mode = STOA_PART_VOID;
        }
        if (part->head.mode == STOA_PART_VOID) {
            continue;
        }
        if (earlier) {
            earlier->head.mode = STOA_PART_VOID;
            *link = earlier->previous;
        }
        part->previous = latest;
        latest = (uint32_t)((uint8_t *)part - start);
    }
}

stoa_status stoa_part_check(stoa_world *world, const stoa_part *part) {
    STOA_TRY(stoa_world_allow(world, part->component, STOA_ACCESS_WRITE));
    const stoa_component_info *info = stoa_component_of(&world->schema, part->component);
    if (info->layout->has_refs && part->value && !part->remove &&
        !stoa_value_refs_fit(&world->schema, info->layout, part->value)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "A value of \"%s\" holds a ref that was released or has another type.",
                         info->name);
    }
    return STOA_OK;
}

static stoa_part_head head_of(const stoa_world *world, const stoa_part *part) {
    stoa_part_mode mode = part->value ? STOA_PART_VALUE : STOA_PART_BARE;
    uint32_t word =
        stoa_part_head_of(world, part->component, part->remove ? STOA_PART_REMOVE : mode);
    return (stoa_part_head){.word = word};
}

stoa_status stoa_commands_append(stoa_world *world, stoa_bytes *stream,
                                 stoa_command_operation operation, stoa_entity entity,
                                 const stoa_part *parts, uint32_t count) {
    uint64_t size = sizeof(stoa_command);
    for (uint32_t at = 0; at < count; at++) {
        STOA_TRY(stoa_part_check(world, &parts[at]));
        STOA_TRY(stoa_components_check_small(&world->schema, parts[at].component));
        size += sizeof(stoa_command_part) + stoa_part_size(head_of(world, &parts[at]));
    }
    // The stream only carries arguments in, and a full world can still be written to.
    STOA_TRY(STOA_RESERVE_WAIVED(&world->context, *stream, size));
    stoa_command *command = (void *)(stream->items + stream->count);
    *command = (stoa_command){entity, (uint32_t)size, (uint16_t)operation, 0};
    stream->count += command->size;
    STOA_EACH_PART (part, command) {
        *part = (stoa_command_part){.head = head_of(world, parts)};
        if (part->head.blocks > 0) {
            stoa_copy_value(stoa_part_value(part), parts->value,
                            stoa_component_of(&world->schema, parts->component)->layout->size);
        }
        parts++;
    }
    return STOA_OK;
}

stoa_status stoa_commands_append_row(stoa_world *world, stoa_bytes *stream, const stoa_table *table,
                                     uint32_t row, stoa_command **command) {
    uint32_t size = sizeof(stoa_command);
    for (uint32_t at = 0; at < table->holding_count; at++) {
        size += sizeof(stoa_command_part) + padded_size(table->holdings[at].layout);
    }
    STOA_TRY(STOA_RESERVE(&world->context, *stream, size));
    *command = (void *)(stream->items + stream->count);
    **command = (stoa_command){STOA_NONE, size, STOA_OPERATION_SPAWN, 0};
    stream->count += size;
    const stoa_holding *holding = table->holdings;
    STOA_EACH_PART (part, *command) {
        part->head.word = stoa_part_head_of(world, holding->component, STOA_PART_VALUE);
        stoa_rows_read(&world->store, table, holding, row, stoa_part_value(part));
        stoa_values_retain(&world->schema, holding->layout, stoa_part_value(part), 1);
        holding++;
    }
    return STOA_OK;
}

stoa_status stoa_command_stage(stoa_world *world, stoa_command_operation operation,
                               stoa_entity entity, const stoa_part *parts, uint32_t count,
                               stoa_command **command) {
    world->staging.count = 0;
    STOA_TRY(stoa_commands_append(world, &world->staging, operation, entity, parts, count));
    *command = (void *)world->staging.items;
    return STOA_OK;
}

stoa_status stoa_parts_check(stoa_world *world, const stoa_part **parts, uint32_t *count) {
    stoa_command *command;
    STOA_TRY(stoa_command_stage(world, STOA_OPERATION_EDIT, STOA_NONE, *parts, *count, &command));
    STOA_TRY(stoa_command_check(world, command));
    STOA_TRY(STOA_RESERVE(&world->context, world->merged_parts, *count));
    const stoa_part *given = *parts;
    *parts = world->merged_parts.items;
    *count = 0;
    STOA_EACH_PART (part, command) {
        if (part->head.mode != STOA_PART_VOID) {
            world->merged_parts.items[(*count)++] = *given;
        }
        given++;
    }
    return STOA_OK;
}

void stoa_commands_release(stoa_world *world, const void *stream, uint32_t size) {
    STOA_EACH_COMMAND (command, stream, size) {
        STOA_EACH_PART (part, command) {
            if (part->head.has_refs) {
                stoa_values_release(&world->schema,
                                    stoa_component_of(&world->schema, part->head.component)->layout,
                                    stoa_part_value(part), 1);
            }
        }
    }
}
