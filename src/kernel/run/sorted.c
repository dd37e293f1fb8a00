// Gathers and scatters the strips of a kernel that searches.
#include "base/copy.h"
#include "kernel/run/instance.h"

enum {
    STRIP_BYTES = 1 << 16
};

static uint8_t *cell_in(uintptr_t column, const stoa_field_layout *layout, uint32_t row) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (uint8_t *)column + (size_t)row * layout->stride + layout->offset;
}

// A field that stands for a whole cell has no size of its own.
static uint32_t size_of(const stoa_field_layout *layout) {
    return layout->size > 0 ? layout->size : layout->stride;
}

static STOA_INLINE void move_cells(const stoa_origin *origins, uint32_t count,
                                   const uintptr_t *columns, stoa_field_layout layout,
                                   uint8_t *cell, uint32_t stride, uint32_t size, bool gathers) {
    for (const stoa_origin *end = origins + count; origins != end; origins++, cell += stride) {
        uintptr_t column = columns[origins->table];
        if (column != 0) {
            uint8_t *home = cell_in(column, &layout, origins->row);
            stoa_copy_cell(gathers ? cell : home, gathers ? home : cell, size);
        } else if (gathers) {
            memset(cell, 0, size);
        }
    }
}

void stoa_gather_cells(const stoa_origin *origins, uint32_t count, const uintptr_t *columns,
                       const stoa_field_layout *layout, uint8_t *to, uint32_t stride) {
    if (size_of(layout) == sizeof(uint32_t)) {
        move_cells(origins, count, columns, *layout, to, stride, sizeof(uint32_t), true);
    } else {
        move_cells(origins, count, columns, *layout, to, stride, size_of(layout), true);
    }
}

static void scatter_cells(const stoa_origin *origins, uint32_t count, const uintptr_t *columns,
                          const stoa_field_layout *layout, uint8_t *from) {
    if (size_of(layout) == sizeof(uint32_t)) {
        move_cells(origins, count, columns, *layout, from, layout->stride, sizeof(uint32_t), false);
    } else {
        move_cells(origins, count, columns, *layout, from, layout->stride, size_of(layout), false);
    }
}

STOA_COLD stoa_status stoa_sorting_settle(stoa_world *world, stoa_kernel *kernel) {
    stoa_sorting *sorting = &kernel->sorting;
    uint64_t row_bytes = 1;
    for (uint32_t at = 0; at < kernel->program.fields.count; at++) {
        row_bytes += kernel->program.fields.items[at].layout.stride;
    }
    uint32_t rows = stoa_round_up((uint32_t)(STRIP_BYTES / row_bytes) + 1, STOA_ROW_PADDING);
    sorting->strip_rows = rows < STOA_STRIP_ROWS ? rows : STOA_STRIP_ROWS;
    sorting->own.view = kernel->view;
    STOA_TRY(STOA_EXTEND(&world->context, sorting->rows, sorting->strip_rows));
    return STOA_EXTEND(&world->context, sorting->strip, row_bytes * sorting->strip_rows);
}

static bool has_same_members(const stoa_spatial *index, const stoa_spatial *own) {
    if (memcmp(&index->position, &own->position, sizeof own->position) != 0 ||
        index->count != stoa_view_size(own->view)) {
        return false;
    }
    for (uint32_t at = 0; at < own->view->tables.count; at++) {
        const stoa_table *table = own->view->tables.items[at];
        if (table->count > 0 && !stoa_view_matches_table(index->view, table)) {
            return false;
        }
    }
    return true;
}

static uintptr_t column_of(const stoa_kernel *kernel, const stoa_field_layout *layout,
                           const stoa_table *table, uint32_t all_rows) {
    static const uint32_t HELD = UINT32_MAX;
    const stoa_sorting *sorting = &kernel->sorting;
    if (layout->component == STOA_SCRATCH_COLUMN) {
        return (uintptr_t)(sorting->results.items + (size_t)layout->leaf * all_rows +
                           sorting->first_rows.items[table->id]);
    }
    const stoa_holding *holding = stoa_holding_of(table, layout->component);
    if (!holding || !kernel->is_sorted) {
        return 0;
    }
    return layout->leaf == STOA_HELD_LEAF ? (uintptr_t)&HELD
                                          : (uintptr_t)holding->columns[layout->leaf].data;
}

STOA_COLD stoa_status stoa_sorting_prepare(stoa_world *world, stoa_kernel *kernel) {
    stoa_sorting *sorting = &kernel->sorting;
    sorting->order = kernel->searches.items[0].index;
    if (!has_same_members(sorting->order, &sorting->own)) {
        sorting->order = &sorting->own;
        STOA_TRY(stoa_spatial_refresh(world, &sorting->own));
    }
    return stoa_sorting_make_results(world, kernel);
}

STOA_COLD stoa_status stoa_sorting_make_results(stoa_world *world, stoa_kernel *kernel) {
    stoa_sorting *sorting = &kernel->sorting;
    const stoa_view *view = kernel->view;
    uint32_t ids = world->store.tables.count;
    STOA_TRY(STOA_EXTEND(&world->context, sorting->first_rows, ids));
    STOA_TRY(STOA_EXTEND(&world->context, sorting->columns,
                         (uint64_t)kernel->program.fields.count * ids));
    uint32_t rows = 0;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        sorting->first_rows.items[view->tables.items[at]->id] = rows;
        rows += stoa_round_up(view->tables.items[at]->count, STOA_ROW_PADDING);
    }
    STOA_TRY(
        STOA_EXTEND(&world->context, sorting->results, (uint64_t)kernel->effects.count * rows + 1));
    for (uint32_t field = 0; field < kernel->program.fields.count; field++) {
        for (uint32_t at = 0; at < view->tables.count; at++) {
            const stoa_table *table = view->tables.items[at];
            sorting->columns.items[field * ids + table->id] =
                column_of(kernel, &kernel->program.fields.items[field].layout, table, rows);
        }
    }
    return STOA_OK;
}

// The order's own copy of a column, if it has one.
static const void *sorted_copy(const stoa_spatial *order, const stoa_kernel_field *field) {
    const stoa_field_layout *layout = &field->layout;
    bool is_alike = !field->assigned && layout->component == order->position.component &&
                    order->is_wide == (layout->type == STOA_NUMBER_F64);
    for (uint32_t axis = 0; is_alike && axis < order->position.dimensions; axis++) {
        if (order->position.leaves[axis] == layout->leaf) {
            return order->coordinates[axis];
        }
    }
    return layout->component == STOA_HANDLE_COLUMN ? order->entities : NULL;
}

static bool is_written(const stoa_kernel_field *field) {
    return field->layout.size == 0 ? field->assigned : stoa_field_is_stored(field);
}

// Where in `held` the cells of a field start.
static uint64_t held_before(const stoa_kernel *kernel, uint32_t field) {
    uint64_t row_bytes = 0;
    for (uint32_t at = 0; at < field; at++) {
        const stoa_kernel_field *earlier = &kernel->program.fields.items[at];
        row_bytes += is_written(earlier) ? earlier->layout.stride : 0;
    }
    return row_bytes * stoa_round_up(kernel->sorting.order->count, STOA_ROW_PADDING);
}

uint64_t stoa_sorting_held_size(const stoa_kernel *kernel) {
    return held_before(kernel, kernel->program.fields.count);
}

void stoa_sorting_write_held(const stoa_kernel *kernel, uint32_t field) {
    const stoa_sorting *sorting = &kernel->sorting;
    const stoa_kernel_field *written = &kernel->program.fields.items[field];
    if (is_written(written)) {
        scatter_cells(sorting->order->origins, sorting->order->count,
                      sorting->columns.items + field * kernel->world->store.tables.count,
                      &written->layout,
                      sorting->held + held_before(kernel, field) + written->layout.offset);
    }
}

static void move_strip(const stoa_world *world, stoa_kernel *kernel, bool gathers) {
    stoa_sorting *sorting = &kernel->sorting;
    stoa_strip strip = kernel->plan.strip;
    const stoa_origin *origins = sorting->order->origins + strip.earlier;
    uint8_t *next = sorting->strip.items;
    for (uint32_t at = 0; at < kernel->program.fields.count; at++) {
        const stoa_kernel_field *field = &kernel->program.fields.items[at];
        stoa_field_layout layout = field->layout;
        uint32_t stride = layout.stride;
        const uintptr_t *columns = sorting->columns.items + at * world->store.tables.count;
        const uint8_t *copy = sorted_copy(sorting->order, field);
        uint8_t *cells =
            sorting->held && is_written(field)
                ? sorting->held + held_before(kernel, at) + (size_t)strip.earlier * stride
                : next;
        bool is_read = layout.size == 0 || kernel->schedule.registers.items[field->loaded] != 0;
        kernel->plan.words.items[STOA_ENTRY_COLUMNS + at] =
            (uintptr_t)(copy ? copy + (size_t)strip.earlier * stride : cells);
        if (gathers && is_read && !copy) {
            layout.stride = layout.leaf == STOA_HELD_LEAF ? 0 : stride;
            stoa_gather_cells(origins, strip.rows, columns, &layout, cells + layout.offset, stride);
        } else if (!gathers && is_written(field)) {
            scatter_cells(origins, strip.rows, columns, &layout, cells + layout.offset);
        }
        next += (size_t)stride * sorting->strip_rows;
    }
    for (uint32_t at = 0; gathers && kernel->log.sites.count > 0 && at < strip.rows; at++) {
        sorting->rows.items[at] = sorting->first_rows.items[origins[at].table] + origins[at].row;
    }
}

void stoa_sorting_gather(stoa_kernel *kernel, uint32_t first, uint32_t end) {
    uint32_t rows =
        end - first < kernel->sorting.strip_rows ? end - first : kernel->sorting.strip_rows;
    kernel->plan.strip = (stoa_strip){.rows = rows, .earlier = first};
    kernel->plan.words.items[STOA_ENTRY_ROWS] = rows;
    move_strip(kernel->world, kernel, true);
}

void stoa_sorting_scatter(stoa_kernel *kernel) {
    move_strip(kernel->world, kernel, false);
}

void *stoa_sorting_result(const stoa_kernel *kernel, uint32_t field, const stoa_table *table,
                          uint32_t row) {
    uintptr_t column =
        kernel->sorting.columns.items[field * kernel->world->store.tables.count + table->id];
    return cell_in(column, &kernel->program.fields.items[field].layout, row);
}

// In the strips of a run that is not sorted, so that all has the same order.
void stoa_sorting_apply(stoa_world *world, stoa_kernel *kernel) {
    for (uint32_t at = 0; kernel->effects.count > 0 && at < kernel->view->tables.count; at++) {
        const stoa_table *table = kernel->view->tables.items[at];
        for (uint32_t row = 0; row < table->count; row += STOA_STRIP_ROWS) {
            uint32_t rows =
                table->count - row < STOA_STRIP_ROWS ? table->count - row : STOA_STRIP_ROWS;
            for (uint32_t index = 0; index < kernel->effects.count; index++) {
                stoa_effect *effect = &kernel->effects.items[index];
                stoa_effect_apply(world, effect,
                                  stoa_sorting_result(kernel, effect->field, table, row),
                                  stoa_table_entities(table) + row, rows);
            }
        }
    }
}

bool stoa_sorting_next(stoa_world *world, stoa_kernel *kernel) {
    stoa_plan *plan = &kernel->plan;
    stoa_sorting_scatter(kernel);
    stoa_sorting_gather(kernel, plan->strip.earlier + plan->strip.rows,
                        kernel->sorting.order->count);
    bool has_rows = plan->strip.rows > 0;
    plan->first = plan->words.items;
    plan->end = plan->first + (has_rows ? stoa_plan_stride(&kernel->program) : 0);
    if (!has_rows) {
        stoa_sorting_apply(world, kernel);
    }
    return has_rows;
}

STOA_COLD void stoa_sorting_free(stoa_context *context, stoa_sorting *sorting) {
    stoa_spatial_free_members(context, &sorting->own);
    STOA_FREE(context, sorting->strip);
    STOA_FREE(context, sorting->columns);
    STOA_FREE(context, sorting->first_rows);
    STOA_FREE(context, sorting->rows);
    STOA_FREE(context, sorting->results);
}
