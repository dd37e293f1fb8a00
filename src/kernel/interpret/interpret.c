// Runs a kernel without its module, with the same bits. It does one task for a whole block of rows
// before the next, so that choosing it costs little.
#include "kernel/program/evaluate.h"
#include "kernel/run/instance.h"

typedef struct interpreter {
    stoa_kernel *kernel;
    const uintptr_t *columns; // of the entry
    uint32_t row;             // the first of the block
    uint32_t count;
    uint32_t rows_left;
    struct {
        uint32_t entry;
        uint32_t count;
    } batches[STOA_MAX_SEARCHES];
} interpreter;

static stoa_number *block_of(const interpreter *self, stoa_value value) {
    const stoa_kernel *kernel = self->kernel;
    return kernel->registers.items +
           (size_t)kernel->schedule.registers.items[value] * STOA_BLOCK_ROWS;
}

static uint8_t *pointer_in(stoa_number number) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (uint8_t *)(uintptr_t)number.bits;
}

// NULL if the table lacks the column.
static uint8_t *cell_of(const interpreter *self, uint32_t field, uint32_t row) {
    const stoa_field_layout *layout = &self->kernel->program.fields.items[field].layout;
    uint8_t *column = pointer_in((stoa_number){self->columns[field]});
    return column ? column + (size_t)(self->row + row) * layout->stride + layout->offset : NULL;
}

static uint32_t lanes_of(const interpreter *self, stoa_value mask) {
    uint32_t lanes = 0;
    for (uint32_t row = 0; row < self->count; row++) {
        lanes |= (uint32_t)(block_of(self, mask)[row].bits != 0) << row;
    }
    return lanes;
}

static stoa_number load(const stoa_field_layout *layout, const uint8_t *cell) {
    return cell ? stoa_field_at(cell, layout->size, layout->is_signed) : (stoa_number){0};
}

static const uint8_t *entry_of(const interpreter *self, stoa_value turn) {
    uint32_t search = self->kernel->program.instructions.items[turn].index;
    return self->kernel->plan.searches[search].entries +
           self->batches[search].entry * stoa_entry_size(&self->kernel->searches.items[search]);
}

// The operations that involve more than their operands.
static stoa_number reach(const interpreter *self, const stoa_instruction *instruction,
                         const stoa_number *operands, uint32_t row) {
    const stoa_kernel *kernel = self->kernel;
    uint32_t index = instruction->index;
    uint32_t size = instruction->type == STOA_NUMBER_F64 ? sizeof(double) : sizeof(uint32_t);
    switch (instruction->operation) {
    case STOA_OP_PARAM:
        return (stoa_number){.f64 = kernel->plan.params[index]};
    case STOA_OP_KEY:
        return (stoa_number){kernel->plan.key[index]};
    case STOA_OP_INPUT:
        return (stoa_number){kernel->plan.inputs[index]};
    case STOA_OP_IS_ROW:
        return (stoa_number){UINT32_MAX};
    case STOA_OP_LOAD:
        return load(&kernel->program.fields.items[index].layout, cell_of(self, index, row));
    case STOA_OP_ADDRESS:
        return (stoa_number){(uintptr_t)cell_of(self, index, row)};
    case STOA_OP_IS_HELD:
        return (stoa_number){self->columns[index] != 0 ? UINT32_MAX : 0};
    case STOA_OP_CARRIED:
    case STOA_OP_COPY:
        return operands[0];
    case STOA_OP_SCATTER:
        if (operands[1].bits != 0) {
            stoa_copy_cell(pointer_in(operands[0]), &operands[2], index);
        }
        break;
    case STOA_OP_PUT:
        stoa_copy_cell(kernel->plan.staging + index * STOA_ARGUMENT_BYTES + row * size, operands,
                       size);
        break;
    case STOA_OP_FOUND:
        return stoa_number_at(entry_of(self, instruction->operands[0]) + index + row * size, size);
    case STOA_OP_MEMBER: {
        const uint8_t *entry = entry_of(self, instruction->operands[0]);
        size_t member = stoa_number_at(entry + STOA_FOUND_MEMBER, sizeof(uint32_t)).integer;
        return stoa_number_at(pointer_in(operands[1]) + member * index, index);
    }
    case STOA_OP_FETCH:
    case STOA_OP_GATHER:
        // A region that was jumped over leaves null pointers, in lanes that do not matter.
        if (operands[1].bits != 0 && operands[0].bits > UINT16_MAX) {
            return stoa_number_at(pointer_in(operands[0]), index);
        }
        break;
    default:
        break;
    }
    return instruction->constant;
}

// Sets one member of the result in each row, and leaves the other bytes zero.
#define EACH_ROW(member, formula)                                                                  \
    for (uint32_t row = 0; row < count; row++) {                                                   \
        result[row].bits = 0;                                                                      \
        result[row].member = (formula);                                                            \
    }                                                                                              \
    return

#define EACH_FLOAT(sign)                                                                           \
    if (instruction->type == STOA_NUMBER_F32) {                                                    \
        EACH_ROW(f32, first[row].f32 sign second[row].f32);                                        \
    }                                                                                              \
    if (instruction->type == STOA_NUMBER_F64) {                                                    \
        EACH_ROW(f64, first[row].f64 sign second[row].f64);                                        \
    }                                                                                              \
    break

static STOA_APART void compute(const interpreter *self, stoa_value value) {
    const stoa_program *program = &self->kernel->program;
    const stoa_instruction *instruction = &program->instructions.items[value];
    uint32_t count = self->count;
    stoa_number *restrict result = block_of(self, value);
    const stoa_number *first = block_of(self, instruction->operands[0]);
    const stoa_number *second = block_of(self, instruction->operands[1]);
    const stoa_number *third = block_of(self, instruction->operands[2]);
    // The commonest operations have loops of their own.
    switch (instruction->operation) {
    case STOA_OP_CARRIED:
        EACH_ROW(bits, first[row].bits);
    case STOA_OP_SELECT:
        EACH_ROW(bits, first[row].bits != 0 ? second[row].bits : third[row].bits);
    case STOA_OP_AND:
        EACH_ROW(bits, first[row].bits & second[row].bits);
    case STOA_OP_ADD:
        EACH_FLOAT(+);
    case STOA_OP_SUBTRACT:
        EACH_FLOAT(-);
    case STOA_OP_MULTIPLY:
        EACH_FLOAT(*);
    default:
        break;
    }
    for (uint32_t row = 0; row < count; row++) {
        stoa_number operands[STOA_MAX_OPERANDS] = {first[row], second[row], third[row]};
        result[row] = instruction->operation > STOA_OP_GATHER
                          ? stoa_evaluate(program, instruction, operands)
                          : reach(self, instruction, operands, row);
    }
}

static void store(const interpreter *self, uint32_t field) {
    const stoa_kernel_field *stored = &self->kernel->program.fields.items[field];
    for (uint32_t row = 0; self->columns[field] != 0 && row < self->count; row++) {
        stoa_copy_cell(cell_of(self, field, row), &block_of(self, stored->current)[row],
                       stored->layout.size);
    }
}

// Whether a region has a turn to take: its first, or else another.
static bool has_turn(interpreter *self, const stoa_instruction *end, bool is_first) {
    const stoa_region *region = &self->kernel->program.regions.items[end->index];
    uint32_t lanes = is_first || region->is_loop ? lanes_of(self, end->operands[0]) : 0;
    if (region->search == 0 || lanes == 0) {
        return lanes != 0;
    }
    uint32_t search = region->search - 1;
    uint32_t *entry = &self->batches[search].entry;
    uint32_t *count = &self->batches[search].count;
    if (is_first || ++*entry == STOA_BATCH_ENTRIES) {
        *entry = 0;
        *count = stoa_kernel_search(self->kernel, search, lanes, !is_first);
    }
    return *entry < *count;
}

// Does the tasks from `first` up to `end`. False if the run must stop.
static bool perform(interpreter *self, uint32_t first, uint32_t end) {
    stoa_kernel *kernel = self->kernel;
    for (uint32_t at = first; at < end; at++) {
        stoa_task task = kernel->schedule.tasks.items[at];
        const stoa_instruction *instruction = &kernel->program.instructions.items[task.value];
        stoa_value mask = instruction->operands[0];
        size_t bytes = self->count * sizeof(stoa_number);
        switch (task.kind) {
        case STOA_TASK_COMPUTE:
            if (instruction->operation != STOA_OP_RECORD) {
                compute(self, task.value);
            } else if (!stoa_kernel_record(kernel, instruction->index, lanes_of(self, mask),
                                           self->rows_left)) {
                return false;
            }
            break;
        case STOA_TASK_CLEAR:
            memset(block_of(self, task.value), 0, bytes);
            break;
        case STOA_TASK_CARRY:
            memcpy(block_of(self, task.value), block_of(self, instruction->operands[1]), bytes);
            break;
        case STOA_TASK_STORE:
            store(self, instruction->index);
            break;
        case STOA_TASK_ENTER:
            at = has_turn(self, instruction, true) ? at : task.partner;
            break;
        case STOA_TASK_LEAVE:
            at = has_turn(self, instruction, false) ? task.partner : at;
            break;
        default:
            break;
        }
    }
    return true;
}

static bool interpret_entries(interpreter *self, uint32_t first_task) {
    const stoa_kernel *kernel = self->kernel;
    uint32_t stride = stoa_plan_stride(&kernel->program);
    uint32_t most = kernel->is_sorted ? STOA_SEARCH_LANES : STOA_BLOCK_ROWS;
    most = kernel->program.is_serial ? 1 : most;
    for (const uintptr_t *entry = kernel->plan.first; entry != kernel->plan.end; entry += stride) {
        self->columns = entry + STOA_ENTRY_COLUMNS;
        self->rows_left = (uint32_t)entry[STOA_ENTRY_ROWS];
        for (self->row = 0; self->rows_left > 0; self->row += self->count) {
            self->count = self->rows_left < most ? self->rows_left : most;
            if (!perform(self, first_task, kernel->schedule.tasks.count)) {
                return false;
            }
            self->rows_left -= self->count;
        }
    }
    return true;
}

// About how many times as long as the module it takes.
#define SLOWNESS 32.0F

static void interpret_rows(void *address) {
    stoa_kernel *kernel = address;
    uint32_t first_task = 0;
    while (kernel->schedule.tasks.items[first_task].kind != STOA_TASK_END) {
        first_task++;
    }
    interpreter self = {
        .kernel = kernel, .columns = kernel->plan.words.items, .count = STOA_BLOCK_ROWS};
    perform(&self, 0, first_task);
    while (interpret_entries(&self, first_task) && stoa_kernel_next(kernel->world, kernel)) {
    }
}

stoa_status stoa_kernel_interpret(stoa_world *world, stoa_kernel *kernel) {
    // The cap is waived: a kernel that would run compiled in a full world must run here too.
    world->context.overdraft++;
    stoa_status status = STOA_EXTEND(&world->context, kernel->registers,
                                     (uint64_t)kernel->schedule.register_count * STOA_BLOCK_ROWS);
    world->context.overdraft--;
    STOA_TRY(status);
    kernel->run_share = interpret_rows;
    stoa_kernel_is_large(kernel, SLOWNESS);
    STOA_TRY(stoa_kernel_begin(world, kernel));
    interpret_rows(kernel);
    return stoa_kernel_end(world, kernel);
}
