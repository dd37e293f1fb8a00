// Cell-by-cell and column-by-column copies between packed values and tables.
#include "storage/rows.h"

#include "base/copy.h"
#include "schema/value.h"
#include "storage/link_index.h"
#include "storage/slots.h"
#include "storage/stamps.h"
#include "storage/tables.h"

// Trading ids and blocks makes a host view its tables anew, which a few rows do not repay.
enum {
    ROWS_WORTH_A_TRADE = 256
};

void stoa_rows_exchange(const stoa_store *store, const stoa_table *table,
                        const stoa_holding *holding, uint32_t row, uint32_t count, bool push) {
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        store->loan_hook(table->id, stoa_cell_of(column, row), (size_t)count * column->size, push);
    }
}

void stoa_rows_read(const stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                    uint32_t row, void *value) {
    stoa_rows_pull(store, table, holding, row, 1);
    uint8_t *bytes = value;
    uint32_t end = 0;
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        if (end < column->offset) {
            memset(bytes + end, 0, column->offset - end);
        }
        stoa_copy_cell(bytes + column->offset, stoa_cell_of(column, row), column->size);
        end = column->offset + column->size;
    }
    if (end < holding->layout->size) {
        memset(bytes + end, 0, holding->layout->size - end);
    }
}

bool stoa_rows_equal(const stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                     uint32_t row, const void *value) {
    stoa_rows_pull(store, table, holding, row, 1);
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        if (stoa_cells_differ(stoa_cell_of(column, row), (const uint8_t *)value + column->offset,
                              column->size)) {
            return false;
        }
    }
    return true;
}

// Relations are always tracked, so most holdings are passed over with no look at their component.
static STOA_INLINE void drop_links(stoa_store *store, const stoa_holding *holding, bool are_lost,
                                   uint32_t row, uint32_t count) {
    if (are_lost && holding->tracking != STOA_TRACK_COLUMNS) {
        stoa_link_index_drop_rows(store, holding, row, count);
    }
}

// Doubles the filled part each round, so that long runs go at the speed of memcpy.
static void fill(const stoa_column *column, uint32_t row, uint32_t count, const uint8_t *cell) {
    uint8_t *start = stoa_cell_of(column, row);
    if (column->size == sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, cell, sizeof word);
        stoa_fill_words(start, word, count);
        return;
    }
    stoa_copy_cell(start, cell, column->size);
    size_t size = (size_t)count * column->size;
    for (size_t filled = column->size; filled < size; filled *= 2) {
        memcpy(start + filled, start, filled < size - filled ? filled : size - filled);
    }
}

void stoa_rows_write(stoa_store *store, const stoa_table *table, const stoa_holding *holding,
                     uint32_t row, uint32_t count, const void *value, bool fresh) {
    drop_links(store, holding, !fresh, row, count);
    if (holding->layout->has_refs) {
        for (uint32_t at = 0; at < count; at++) {
            stoa_values_retain(store->schema, holding->layout, value, 1);
        }
        for (uint32_t at = 0; !fresh && at < holding->column_count; at++) {
            const stoa_column *column = &holding->columns[at];
            stoa_values_release(store->schema, column->type, stoa_cell_of(column, row), count);
        }
    }
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        const uint8_t *cell = (const uint8_t *)value + column->offset;
        if (count == 1) {
            stoa_copy_cell(stoa_cell_of(column, row), cell, column->size);
        } else {
            fill(column, row, count, cell);
        }
    }
    if (table->lent) {
        stoa_rows_exchange(store, table, holding, row, count, true);
    }
}

void stoa_rows_write_each(stoa_store *store, const stoa_holding *holding, uint32_t row,
                          uint32_t count, const uint8_t *values, uint32_t stride) {
    for (uint32_t at = 0; at < holding->column_count; at++) {
        const stoa_column *column = &holding->columns[at];
        uint32_t size = column->size;
        uint8_t *start = stoa_cell_of(column, row);
        const uint8_t *end = start + (size_t)count * size;
        const uint8_t *value = values + column->offset;
        for (uint8_t *cell = start; cell < end; cell += size, value += stride) {
            stoa_copy_cell(cell, value, size);
        }
        stoa_values_retain(store->schema, column->type, start, count);
    }
}

void stoa_rows_retain(stoa_store *store, const stoa_table *table, uint32_t row, uint32_t count) {
    for (uint32_t at = 0; table->has_refs && count > 0 && at < table->column_count; at++) {
        const stoa_column *column = &table->columns[at];
        stoa_values_retain(store->schema, column->type, stoa_cell_of(column, row), count);
    }
}

void stoa_rows_release(stoa_store *store, const stoa_table *table, uint32_t row, uint32_t count) {
    for (uint32_t at = 0; table->has_refs && count > 0 && at < table->column_count; at++) {
        const stoa_column *column = &table->columns[at];
        stoa_values_release(store->schema, column->type, stoa_cell_of(column, row), count);
    }
}

// Accounts for rows that have left a table, whose count is lowered already.
static STOA_INLINE void count_out(stoa_store *store, stoa_table *table, const void *handles,
                                  uint32_t stride, uint32_t count) {
    stoa_journal_note(store, &table->moves, handles, stride, count);
    store->matrices_are_kept = false;
    store->occupied_count -= table->count == 0 && count > 0;
    store->size -= count;
    table->churn += count;
}

void stoa_rows_adopt(stoa_store *store, stoa_table *table, uint32_t count) {
    const stoa_entity *entities = stoa_table_entities(table);
    stoa_record *records = store->records.items;
    uint64_t home = stoa_record_home(table->id);
    uint32_t end = table->count + count;
    uint32_t lowest = table->floor;
    for (uint32_t row = table->count; row < end; row++) {
        uint32_t slot = stoa_slot_of(entities[row]);
        stoa_record_place(&records[slot], home, row);
        lowest = slot < lowest ? slot : lowest;
    }
    if (count == 1 && lowest < table->floor) {
        stoa_table_note_stray(store, table, lowest);
    } else {
        table->floor = lowest;
    }
    if (count > 0) {
        stoa_rows_count_in(store, table, count);
    }
}

// The rows that some entities had as each left, while the table shrank from `end` rows.
typedef struct departures {
    uint32_t count;
    uint32_t end;
    uint32_t rows[STOA_ROWS_AT_ONCE];
} departures;

// Moves only the handles, and updates the records.
static void move_handles(stoa_store *store, stoa_table *from, const stoa_table *to,
                         const void *handles, uint32_t stride, uint32_t most, departures *gone) {
    stoa_record *records = store->records.items;
    stoa_entity *entities = stoa_table_entities(from);
    uint32_t slots = store->records.count;
    uint32_t end = from->count;
    uint32_t count = 0;
    for (; count < most; count++) {
        stoa_entity entity = stoa_handle_at(handles, stride, count);
        uint32_t row = stoa_slot_of(entity) < slots ? records[stoa_slot_of(entity)].row : end;
        if (row >= end || entities[row] != entity) {
            break;
        }
        gone->rows[count] = row;
        stoa_entity last = entities[--end];
        entities[row] = last;
        records[stoa_slot_of(last)].row = row;
        if (to) {
            stoa_table_entities(to)[to->count + count] = entity;
        }
    }
    gone->count = count;
    gone->end = from->count;
    from->count = end;
}

static inline void move_cells(const departures *gone, uint8_t *cells, uint8_t *target,
                              uint32_t size) {
    const uint8_t *last = cells + (size_t)gone->end * size;
    for (const uint32_t *row = gone->rows; row < gone->rows + gone->count; row++) {
        uint8_t *cell = cells + (size_t)*row * size;
        last -= size;
        if (target) {
            stoa_copy_cell(target, cell, size);
            target += size;
        }
        if (cell != last) {
            stoa_copy_cell(cell, last, size);
        }
    }
}

static void drop_cells_with_refs(stoa_store *store, const departures *gone,
                                 const stoa_column *column) {
    for (uint32_t at = 0; at < gone->count; at++) {
        uint8_t *cell = stoa_cell_of(column, gone->rows[at]);
        stoa_values_release(store->schema, column->type, cell, 1);
        memmove(cell, stoa_cell_of(column, gone->end - 1 - at), column->size);
    }
}

// A departure's row may be one that an earlier gap is to be filled into, so it is traced back.
static STOA_APART void drop_departing_links(stoa_store *store, const departures *gone,
                                            const stoa_holding *holding) {
    bool is_relation = stoa_component_of(store->schema, holding->component)->is_relation;
    for (uint32_t at = 0; is_relation && at < gone->count; at++) {
        uint32_t row = gone->rows[at];
        for (uint32_t earlier = at; earlier-- > 0;) {
            row = gone->rows[earlier] == row ? gone->end - 1 - earlier : row;
        }
        stoa_link_index_drop_rows(store, holding, row, 1);
    }
}

uint32_t stoa_rows_move(stoa_store *store, stoa_table *from, stoa_table *to, const void *handles,
                        uint32_t stride, uint32_t most) {
    departures gone;
    move_handles(store, from, to, handles, stride, most, &gone);
    for (uint32_t at = 0; at < from->holding_count; at++) {
        stoa_holding *source = &from->holdings[at];
        stoa_holding *target = to ? stoa_holding_of(to, source->component) : NULL;
        if (!target && source->tracking != STOA_TRACK_COLUMNS) {
            drop_departing_links(store, &gone, source);
        }
        for (uint32_t index = 0; index < source->column_count; index++) {
            const stoa_column *column = &source->columns[index];
            uint8_t *cell = target ? stoa_cell_of(&target->columns[index], to->count) : NULL;
            if (!target && from->has_refs && column->type->has_refs) {
                drop_cells_with_refs(store, &gone, column);
            } else if (column->size == sizeof(uint32_t)) {
                // The usual size gets a loop of its own.
                move_cells(&gone, column->data, cell, sizeof(uint32_t));
            } else {
                move_cells(&gone, column->data, cell, column->size);
            }
        }
        if (source->tracking == STOA_TRACK_COLUMNS) {
            stoa_stamps_merge(source, target);
            continue;
        }
        for (uint32_t index = 0; index < gone.count; index++) {
            if (target) {
                stoa_stamps_carry(source, gone.rows[index], target, to->count + index, 1);
            }
            stoa_row_stamps(source)[gone.rows[index]] =
                stoa_row_stamps(source)[gone.end - 1 - index];
        }
    }
    count_out(store, from, handles, stride, gone.count);
    if (to) {
        stoa_rows_adopt(store, to, gone.count);
    }
    return gone.count;
}

// Moves one row of a holding, and fills its place from the row `last`.
static STOA_APART void move_any_cells(stoa_store *store, const stoa_holding *source,
                                      stoa_holding *target, uint32_t row, uint32_t last,
                                      uint32_t new_row) {
    drop_links(store, source, !target, row, 1);
    for (uint32_t index = 0; index < source->column_count; index++) {
        const stoa_column *column = &source->columns[index];
        uint8_t *cell = stoa_cell_of(column, row);
        if (target) {
            stoa_copy_cell(stoa_cell_of(&target->columns[index], new_row), cell, column->size);
        } else {
            stoa_values_release(store->schema, column->type, cell, 1);
        }
        if (row != last) {
            stoa_copy_cell(cell, stoa_cell_of(column, last), column->size);
        }
    }
    if (source->tracking == STOA_TRACK_COLUMNS) {
        stoa_stamps_merge(source, target);
        return;
    }
    if (target) {
        stoa_stamps_carry(source, row, target, new_row, 1);
    }
    stoa_row_stamps(source)[row] = stoa_row_stamps(source)[last];
}

void stoa_rows_move_one(stoa_store *store, stoa_table *from, stoa_table *to, uint32_t row) {
    uint32_t last = --from->count;
    uint32_t new_row = to ? to->count : 0;
    const stoa_holding *end = from->holdings + from->holding_count;
    for (const stoa_holding *source = from->holdings; source < end; source++) {
        stoa_holding *target = to ? stoa_holding_of(to, source->component) : NULL;
        if (!source->are_words || source->tracking != STOA_TRACK_COLUMNS) {
            move_any_cells(store, source, target, row, last, new_row);
            continue;
        }
        const stoa_column *column = source->columns;
        const stoa_column *new_column = target ? target->columns : NULL;
        for (uint32_t left = source->column_count; left > 0; left--) {
            uint32_t *cells = stoa_word_of(column++, 0);
            uint32_t filler = cells[last];
            if (target) {
                *stoa_word_of(new_column++, new_row) = cells[row];
            }
            cells[row] = filler;
        }
        stoa_stamps_merge(source, target);
    }
    stoa_entity *entities = stoa_table_entities(from);
    stoa_entity entity = entities[row];
    entities[row] = entities[last];
    store->records.items[stoa_slot_of(entities[row])].row = row;
    count_out(store, from, &entity, 0, 1);
    if (to) {
        stoa_rows_adopt_one(store, to, entity);
    }
}

bool stoa_rows_are_all(const stoa_table *table, const void *handles, uint32_t stride,
                       uint32_t count) {
    const stoa_entity *entities = stoa_table_entities(table);
    if (count < table->count) {
        return false;
    }
    uint32_t row = 0;
    while (row < table->count && entities[row] == stoa_handle_at(handles, stride, row)) {
        row++;
    }
    return row == table->count;
}

static void trade_blocks(stoa_column *left, stoa_column *right) {
    stoa_column spare = *left;
    left->data = right->data;
    left->capacity = right->capacity;
    right->data = spare.data;
    right->capacity = spare.capacity;
}

static void append_column(stoa_column *to, uint32_t row, stoa_column *from, uint32_t count,
                          bool trade) {
    if (trade) {
        trade_blocks(to, from);
    } else {
        memcpy(stoa_cell_of(to, row), from->data, (size_t)count * from->size);
    }
}

// Rows that go to an empty table keep their numbers. If the tables then trade ids no record has to
// change, and if their room is much the same they can trade blocks instead of copying them.
void stoa_rows_move_all(stoa_store *store, stoa_table *from, stoa_table *to) {
    uint32_t count = from->count;
    uint32_t churn = from->churn;
    bool trades_ids = to && to->count == 0 && count >= ROWS_WORTH_A_TRADE;
    bool trades_blocks =
        trades_ids && to->capacity <= from->capacity && from->capacity <= 2 * to->capacity;
    for (uint32_t at = 0; at < from->holding_count; at++) {
        stoa_holding *source = &from->holdings[at];
        stoa_holding *target = to ? stoa_holding_of(to, source->component) : NULL;
        drop_links(store, source, !target, 0, count);
        for (uint32_t index = 0; index < source->column_count; index++) {
            stoa_column *column = &source->columns[index];
            if (target) {
                append_column(&target->columns[index], to->count, column, count, trades_blocks);
            } else {
                stoa_values_release(store->schema, column->type, column->data, count);
            }
        }
        if (source->tracking == STOA_TRACK_COLUMNS) {
            stoa_stamps_merge(source, target);
        } else if (target) {
            stoa_stamps_carry(source, 0, target, to->count, count);
        }
    }
    from->count = 0;
    count_out(store, from, from->entities.data, sizeof(stoa_entity), count);
    if (!to) {
        return;
    }
    append_column(&to->entities, to->count, &from->entities, count, trades_blocks);
    if (!trades_ids) {
        stoa_rows_adopt(store, to, count);
        return;
    }
    stoa_rows_count_in(store, to, count);
    stoa_tables_trade_ids(store, from, to);
    to->floor = from->floor;
    to->stray = from->stray;
    from->capacity = trades_blocks ? to->capacity : from->capacity;
    from->churn = to->churn;
    to->churn = churn;
}
