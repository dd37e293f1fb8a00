// Applies a write that has waited, by the number rules that the code itself follows.
#include "base/copy.h"
#include "kernel/program/evaluate.h"
#include "kernel/run/log.h"
#include "kernel/run/sources.h"
#include "stoa/kernel.h"
#include "storage/resources.h"

#include <math.h>

static double held_in(const stoa_site *site, const uint8_t *cell) {
    stoa_number held = stoa_field_at(cell, site->layout.size, site->layout.is_signed);
    return site->is_bool ? held.bits != 0 : stoa_number_widen(held, site->layout.type);
}

static STOA_COLD stoa_number combine(const stoa_site *site, const uint8_t *cell,
                                     stoa_number operand) {
    stoa_number operands[STOA_MAX_OPERANDS] = {stoa_number_of(site->type, held_in(site, cell)),
                                               operand};
    double result;
    if (site->operation == STOA_OP_REMAINDER) {
        result = stoa_kernel_remainder(stoa_number_widen(operands[0], site->type),
                                       stoa_number_widen(operand, site->type));
        result = stoa_is_integer(site->type) && isnan(result) ? 0 : result;
    } else {
        stoa_instruction instruction = {.operation = site->operation, .type = site->type};
        result =
            stoa_number_widen(stoa_evaluate_typed(&instruction, site->type, operands), site->type);
    }
    return stoa_number_of(site->layout.type, site->is_bool ? fabs(result) > 0 : result);
}

static STOA_INLINE void write_cell(const stoa_site *site, uint8_t *cell, stoa_number number) {
    // Damage and counts are the usual cases.
    bool is_plain = site->type == site->layout.type && site->layout.size == sizeof(uint32_t) &&
                    (site->operation == STOA_OP_ADD || site->operation == STOA_OP_SUBTRACT);
    if (is_plain) {
        stoa_number held = stoa_number_at(cell, sizeof(uint32_t));
        bool adds = site->operation == STOA_OP_ADD;
        if (site->type == STOA_NUMBER_F32) {
            number.f32 = adds ? held.f32 + number.f32 : held.f32 - number.f32;
        } else {
            number.integer = adds ? held.integer + number.integer : held.integer - number.integer;
        }
    } else if (site->operation != STOA_OP_COPY) {
        number = combine(site, cell, number);
    }
    stoa_copy_cell(cell, &number, site->layout.size);
}

void stoa_write_apply(stoa_world *world, const stoa_site *site, const stoa_late_write *write) {
    stoa_store *store = &world->store;
    const stoa_field_layout *layout = &site->layout;
    uint32_t offset = layout->offset + write->shift;
    if (layout->leaf == STOA_RESOURCE_LEAF) {
        write_cell(site, stoa_resource_of(store, layout->component) + offset, write->operand);
        return;
    }
    // The code has checked the handle and the index, and no row has moved since.
    const stoa_record *record = &store->records.items[stoa_slot_of(write->entity)];
    const stoa_table *table = stoa_table_of(store, record);
    stoa_holding *holding = stoa_holding_in(table, layout->component);
    write_cell(site, stoa_cell_of(&holding->columns[layout->leaf], record->row) + offset,
               write->operand);
    stoa_tracker_record(store, &world->tracker, table, holding, record->row, 1);
}
