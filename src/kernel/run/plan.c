// Points a plan at columns.
#include "kernel/run/plan.h"

#include "base/hash.h"

void stoa_plan_shuffle(stoa_plan *plan, const stoa_view *view) {
    uint64_t state = (uint64_t)plan->key[1] << 32 | plan->key[0];
    stoa_entity *order = plan->shuffled.items;
    uint32_t count = 0;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        for (uint32_t row = 0; row < table->count; row++, count++) {
            state += STOA_GOLDEN_GAMMA;
            uint32_t place = (uint32_t)((stoa_mix(state) >> 32) * (count + 1) >> 32);
            order[count] = order[place];
            order[place] = stoa_table_entities(table)[row];
        }
    }
}

static const stoa_entity *entities_from(const stoa_plan *plan, const stoa_table *table,
                                        uint32_t row) {
    return plan->shuffled.count > 0 ? plan->shuffled.items + plan->strip.earlier
                                    : stoa_table_entities(table) + row;
}

void stoa_plan_locate(const stoa_plan *plan, const stoa_program *program, const stoa_table *table,
                      uint32_t row, uintptr_t *entry) {
    for (uint32_t at = 0; at < program->fields.count; at++) {
        const stoa_field_layout *field = &program->fields.items[at].layout;
        const void *address;
        if (field->component == STOA_SCRATCH_COLUMN) {
            address = stoa_plan_scratch(plan, field->leaf);
        } else if (field->component == STOA_HANDLE_COLUMN) {
            address = entities_from(plan, table, row);
        } else {
            const stoa_holding *holding = stoa_holding_of(table, field->component);
            bool has_cells = holding && holding->column_count > 0;
            address =
                has_cells ? stoa_cell_of(&holding->columns[field->leaf], row) : (void *)holding;
        }
        entry[STOA_ENTRY_COLUMNS + at] = (uintptr_t)address;
    }
}

stoa_status stoa_plan_list(stoa_plan *plan, const stoa_program *program, const stoa_view *view) {
    STOA_TRY(stoa_plan_refresh(plan, program, view));
    plan->written.count = 0;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        const stoa_table *table = view->tables.items[at];
        for (uint32_t index = 0; table->count > 0 && index < view->data.count; index++) {
            stoa_term term = view->data.items[index];
            if (stoa_term_writes(term) && stoa_table_holds(table, term.component)) {
                STOA_TRY(STOA_RESERVE(program->context, plan->written, 1));
                plan->written.items[plan->written.count++] = stoa_holding_of(table, term.component);
            }
        }
    }
    plan->is_listed = true;
    return STOA_OK;
}

bool stoa_plan_next_strip(stoa_plan *plan, const stoa_program *program, const stoa_view *view) {
    stoa_strip *strip = &plan->strip;
    uintptr_t *entry = plan->words.items;
    plan->first = entry;
    plan->end = entry;
    strip->row += strip->rows;
    strip->earlier += strip->rows;
    strip->rows = 0;
    for (; strip->table < view->tables.count; strip->table++) {
        const stoa_table *table = view->tables.items[strip->table];
        if (strip->row < table->count) {
            uint32_t left = table->count - strip->row;
            strip->rows = left < STOA_STRIP_ROWS ? left : STOA_STRIP_ROWS;
            strip->entities = entities_from(plan, table, strip->row);
            entry[STOA_ENTRY_ROWS] = strip->rows;
            stoa_plan_locate(plan, program, table, strip->row, entry);
            plan->end = entry + stoa_plan_stride(program);
            return true;
        }
        strip->row = 0;
    }
    return false;
}
