// Writes the loop over a table's rows, and the tasks in it.
//
// The loop runs on into a column's padding, so it needs no tail.
#include "kernel/wasm/emitter.h"

enum {
    // A longer body gains nothing from being repeated.
    MAX_UNROLLED_TASKS = 36,
    MAX_GROUPED_TASKS = 512
};

// Each turn of a loop waits for the one before, and a gather for its addresses, so a second vector
// costs little time.
uint32_t stoa_group_count(const stoa_emitter *self) {
    const stoa_kernel_schedule *schedule = &self->kernel->schedule;
    bool waits = self->program->loop_count > 0;
    for (uint32_t at = 0; at < schedule->tasks.count; at++) {
        const stoa_instruction *instruction =
            &self->program->instructions.items[schedule->tasks.items[at].value];
        waits |= instruction->operation == STOA_OP_GATHER && instruction->varies;
    }
    return waits && !self->program->is_serial && !self->kernel->is_sorted &&
                   schedule->tasks.count <= MAX_GROUPED_TASKS
               ? 2
               : 1;
}

static void push_any(stoa_emitter *self, stoa_value mask) {
    for (self->group = 0; self->group < self->groups; self->group++) {
        stoa_emit_get(self, mask, 0);
        if (self->group > 0) {
            stoa_wasm_simd(&self->wasm, STOA_V128_OR);
        }
    }
    stoa_wasm_simd(&self->wasm, STOA_I32X4_BITMASK);
}

static void push_batch(stoa_wasm *wasm, uint32_t search, uint32_t bytes) {
    stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_SEARCHES);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_ADD, search * sizeof(stoa_search_state) + bytes);
}

// A loop over batches, and one over their entries that has no call in it.
static void enter_search(stoa_emitter *self, uint32_t search, stoa_value running) {
    stoa_wasm *wasm = &self->wasm;
    uint32_t locals = stoa_search_locals(self, search);
    stoa_wasm_i32_const(wasm, 0);
    stoa_wasm_set(wasm, locals + STOA_LOCAL_BATCH_END);
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_i32_const(wasm, search);
    push_any(self, running);
    stoa_wasm_get(wasm, locals + STOA_LOCAL_BATCH_END);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_NE, 0);
    stoa_wasm_op(wasm, STOA_WASM_CALL, self->import_count - 1);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_MUL,
                       stoa_entry_size(&self->kernel->searches.items[search]));
    push_batch(wasm, search, 0);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, locals + STOA_LOCAL_CURSOR);
    stoa_wasm_byte(wasm, STOA_WASM_I32_ADD);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, locals + STOA_LOCAL_BATCH_END);
    stoa_wasm_get(wasm, locals + STOA_LOCAL_CURSOR);
    stoa_wasm_byte(wasm, STOA_WASM_I32_NE);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    self->blocks += 3;
}

static void leave_search(stoa_emitter *self, uint32_t search, stoa_value running) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_instruction *instructions = self->program->instructions.items;
    uint32_t locals = stoa_search_locals(self, search);
    uint32_t size = stoa_entry_size(&self->kernel->searches.items[search]);
    if (instructions[instructions[running].operands[1]].operands[0] != running) {
        push_any(self, running);
        stoa_wasm_byte(wasm, STOA_WASM_I32_EQZ);
        stoa_wasm_op(wasm, STOA_WASM_BR_IF, 1);
    }
    stoa_wasm_get(wasm, locals + STOA_LOCAL_CURSOR);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_ADD, size);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, locals + STOA_LOCAL_CURSOR);
    stoa_wasm_get(wasm, locals + STOA_LOCAL_BATCH_END);
    stoa_wasm_byte(wasm, STOA_WASM_I32_NE);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, 0);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_get(wasm, locals + STOA_LOCAL_BATCH_END);
    push_batch(wasm, search, STOA_BATCH_ENTRIES * size);
    stoa_wasm_byte(wasm, STOA_WASM_I32_EQ);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, 1);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    self->blocks -= 3;
}

static void write_jump(stoa_emitter *self, stoa_task_kind kind, const stoa_instruction *region) {
    stoa_wasm *wasm = &self->wasm;
    bool is_loop = self->program->regions.items[region->index].is_loop;
    uint32_t search = self->program->regions.items[region->index].search;
    if (search != 0) {
        (kind == STOA_TASK_ENTER ? enter_search : leave_search)(self, search - 1,
                                                                region->operands[0]);
        return;
    }
    if (kind == STOA_TASK_ENTER) {
        push_any(self, region->operands[0]);
        stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
        if (is_loop) {
            stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
        }
        self->blocks += 1 + is_loop;
        return;
    }
    if (is_loop) {
        push_any(self, region->operands[0]);
        stoa_wasm_op(wasm, STOA_WASM_BR_IF, 0);
        stoa_wasm_byte(wasm, STOA_WASM_END);
    }
    stoa_wasm_byte(wasm, STOA_WASM_END);
    self->blocks -= 1 + is_loop;
}

static void write_value(stoa_emitter *self, stoa_task task, const stoa_instruction *instruction) {
    uint32_t halves = instruction->varies ? stoa_half_count(instruction->type) : 1;
    for (uint32_t half = 0; half < halves; half++) {
        if (task.kind == STOA_TASK_CLEAR) {
            stoa_wasm_v128_const(&self->wasm, 0);
        } else if (task.kind == STOA_TASK_CARRY) {
            stoa_emit_get(self, instruction->operands[1], half);
        } else if (instruction->operation > STOA_OP_GATHER) {
            stoa_emit_arithmetic(self, instruction, half);
        } else {
            stoa_emit_read(self, instruction, half);
        }
        stoa_wasm_set(&self->wasm, stoa_local_of(self, task.value, half));
    }
}

uint32_t stoa_emit_tasks(stoa_emitter *self, uint32_t first) {
    const stoa_task *tasks = self->kernel->schedule.tasks.items;
    for (; tasks[first].kind != STOA_TASK_END; first++) {
        stoa_task task = tasks[first];
        const stoa_instruction *instruction = &self->program->instructions.items[task.value];
        // Those that serve all groups at once leave `group` past the last.
        for (self->group = 0; self->group < self->groups; self->group++) {
            if (instruction->operation == STOA_OP_REGION) {
                write_jump(self, task.kind, instruction);
                break;
            }
            if (task.kind == STOA_TASK_STORE) {
                stoa_emit_store(self, instruction->index);
            } else if (instruction->operation >= STOA_OP_SCATTER &&
                       instruction->operation <= STOA_OP_RECORD) {
                stoa_emit_write(self, instruction);
            } else {
                write_value(self, task, instruction);
            }
        }
    }
    return first + 1;
}

// The field whose pointer a task needs, or UINT32_MAX. Each has only one such task in a pass.
static uint32_t field_of(const stoa_emitter *self, stoa_task task) {
    const stoa_instruction *instruction = &self->program->instructions.items[task.value];
    bool is_load = instruction->operation == STOA_OP_LOAD;
    bool is_stored =
        is_load && stoa_field_is_stored(&self->program->fields.items[instruction->index]);
    bool has_pointer = is_load || instruction->operation == STOA_OP_ADDRESS;
    return has_pointer && task.kind == (is_stored ? STOA_TASK_STORE : STOA_TASK_COMPUTE)
               ? instruction->index
               : UINT32_MAX;
}

// Points at the first row or, given `rows`, moves on. Without a column, it stays on the spare
// cells.
static void set_pointer(stoa_emitter *self, uint32_t field, uint32_t rows) {
    stoa_wasm *wasm = &self->wasm;
    const stoa_field_layout *layout = &self->program->fields.items[field].layout;
    if (rows == 0) {
        stoa_emit_column(self, field);
    } else {
        stoa_wasm_get(wasm, STOA_LOCAL_POINTERS + field);
        stoa_wasm_i32_with(wasm, STOA_WASM_I32_ADD, rows * layout->stride);
    }
    if (layout->is_optional) {
        stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_SPARE);
        stoa_emit_column(self, field);
        stoa_wasm_byte(wasm, STOA_WASM_SELECT);
    }
    stoa_wasm_set(wasm, STOA_LOCAL_POINTERS + field);
}

// Gives the position of the end of the pass.
static uint32_t set_pointers(stoa_emitter *self, uint32_t first, uint32_t rows) {
    const stoa_task *tasks = self->kernel->schedule.tasks.items;
    for (; tasks[first].kind != STOA_TASK_END; first++) {
        if (field_of(self, tasks[first]) != UINT32_MAX) {
            set_pointer(self, field_of(self, tasks[first]), rows);
        }
    }
    return first;
}

uint32_t stoa_emit_pass(stoa_emitter *self, uint32_t first) {
    stoa_wasm *wasm = &self->wasm;
    uint32_t end = set_pointers(self, first, 0);
    uint32_t rows = STOA_LANES * self->groups;
    if (self->program->is_serial) {
        rows = 1;
    } else if (end - first <= MAX_UNROLLED_TASKS && self->program->loop_count == 0) {
        rows = STOA_ROW_PADDING;
    }
    stoa_wasm_i32_load(wasm, STOA_LOCAL_ENTRY, STOA_ENTRY_ROWS * STOA_PLAN_WORD_SIZE);
    stoa_wasm_set(wasm, STOA_LOCAL_ROWS_LEFT);
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    self->blocks++;
    for (self->row = 0; self->row < rows; self->row += STOA_LANES * self->groups) {
        stoa_emit_tasks(self, first);
    }
    set_pointers(self, first, rows);
    stoa_wasm_get(wasm, STOA_LOCAL_ROWS_LEFT);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_SUB, rows);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, STOA_LOCAL_ROWS_LEFT);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_GT_S, 0);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, 0);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    self->blocks--;
    return end + 1;
}
