// Drops what is not needed, decides which branches are worth a jump, and puts the rest in order.
#include "kernel/program/schedule.h"

#include "kernel/program/passes.h"

enum {
    // In rough cycles. A cheaper branch gains less from a jump than it loses to wrong guesses.
    WORTH_A_JUMP = 28,
    COST_OF_JUMP = 3,
    MAX_JUMPS = 256,
    // V8 takes time and memory for every value at every loop and every record.
    MAX_HELD_VALUES = 1 << 17
};

// Each array but the last two is by value.
typedef struct scheduler {
    const stoa_program *program;
    stoa_kernel_schedule *schedule;
    uint32_t *is_needed;
    uint32_t *waiting; // a stack of needed values whose operands are yet to be seen
    uint32_t *passes;
    uint32_t *next;  // in the same region or pass
    uint32_t *first; // by region or pass
    uint32_t *costs; // by region
    uint32_t needed_count;
    bool is_straight;
} scheduler;

enum {
    ARRAY_COUNT = 6
};

static void need(scheduler *self, stoa_value wanted) {
    uint32_t count = 0;
    if (!self->is_needed[wanted]) {
        self->is_needed[wanted] = true;
        self->waiting[count++] = wanted;
    }
    while (count > 0) {
        const stoa_value *operands =
            self->program->instructions.items[self->waiting[--count]].operands;
        self->needed_count++;
        for (uint32_t at = 0; at < STOA_MAX_OPERANDS; at++) {
            if (!self->is_needed[operands[at]]) {
                self->is_needed[operands[at]] = true;
                self->waiting[count++] = operands[at];
            }
        }
    }
}

static bool is_loop(const stoa_program *program, const stoa_instruction *instruction) {
    return instruction->operation == STOA_OP_REGION &&
           program->regions.items[instruction->index].is_loop;
}

static void find_needed(scheduler *self) {
    const stoa_program *program = self->program;
    self->is_needed[0] = true;
    for (uint32_t at = 0; at < program->fields.count; at++) {
        if (stoa_field_is_stored(&program->fields.items[at])) {
            need(self, program->fields.items[at].current);
        }
    }
    for (stoa_value value = 1; value < program->instructions.count; value++) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        stoa_operation operation = instruction->operation;
        if ((operation >= STOA_OP_SCATTER && operation <= STOA_OP_RECORD) ||
            is_loop(program, instruction)) {
            need(self, value);
            self->is_straight = false;
        }
    }
}

static uint32_t cost_of(const stoa_instruction *instruction) {
    uint32_t halves = instruction->type == STOA_NUMBER_F64 ? 2 : 1;
    switch (instruction->operation) {
    case STOA_OP_RECORD:
    case STOA_OP_REMAINDER:
        return WORTH_A_JUMP;
    case STOA_OP_SCATTER:
    case STOA_OP_FETCH:
    case STOA_OP_GATHER:
        return 10;
    case STOA_OP_DIVIDE:
    case STOA_OP_SQUARE_ROOT:
        return 5 * halves;
    default:
        return halves;
    }
}

// A branch that gets a jump has its STOA_OP_REGION needed. That comes after all that is in it.
static void choose_jumps(scheduler *self) {
    const stoa_program *program = self->program;
    uint32_t jumps = 0;
    for (stoa_value value = 1; value < program->instructions.count; value++) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        uint32_t cost = self->is_needed[value] ? cost_of(instruction) : 0;
        if (instruction->operation == STOA_OP_REGION) {
            cost = self->costs[instruction->index];
            const stoa_instruction *mask = &program->instructions.items[instruction->operands[0]];
            bool is_always_taken = mask->operation == STOA_OP_CONSTANT && mask->constant.bits != 0;
            if (cost >= WORTH_A_JUMP && !is_always_taken && jumps < MAX_JUMPS) {
                need(self, value);
                jumps++;
                self->is_straight = false;
            }
            cost = self->is_needed[value] ? COST_OF_JUMP : cost;
        }
        self->costs[instruction->region] += cost;
    }
}

static void add(scheduler *self, stoa_task_kind kind, stoa_value value) {
    self->schedule->tasks.items[self->schedule->tasks.count++] = (stoa_task){kind, value, 0};
}

static void add_carried(scheduler *self, stoa_task_kind kind, uint32_t region) {
    for (stoa_value value = self->first[region]; value != 0; value = self->next[value]) {
        if (self->program->instructions.items[value].operation == STOA_OP_CARRIED &&
            self->is_needed[value]) {
            add(self, kind, value);
        }
    }
}

// Adds a list of instructions. Regions nest too deeply to recurse, so `waiting` holds the way back.
static void add_list(scheduler *self, stoa_value value) {
    const stoa_instruction *instructions = self->program->instructions.items;
    uint32_t depth = 0;
    while (value != 0 || depth > 0) {
        if (value == 0) {
            value = self->waiting[--depth];
            add_carried(self, STOA_TASK_CARRY, instructions[value].index);
            if (self->is_needed[value]) {
                add(self, STOA_TASK_LEAVE, value);
            }
        } else if (instructions[value].operation == STOA_OP_REGION) {
            add_carried(self, STOA_TASK_COMPUTE, instructions[value].index);
            if (self->is_needed[value]) {
                add(self, STOA_TASK_ENTER, value);
            }
            self->waiting[depth++] = value;
            value = self->first[instructions[value].index];
            continue;
        } else if (self->is_needed[value] && instructions[value].operation != STOA_OP_CARRIED) {
            add(self, STOA_TASK_COMPUTE, value);
        }
        value = self->next[value];
    }
}

static void add_pass(scheduler *self, uint32_t pass) {
    const stoa_program *program = self->program;
    add_list(self, self->first[pass]);
    for (stoa_value value = self->first[pass]; value != 0; value = self->next[value]) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        if (instruction->operation == STOA_OP_LOAD &&
            stoa_field_is_stored(&program->fields.items[instruction->index])) {
            add(self, STOA_TASK_STORE, value);
        }
    }
    add(self, STOA_TASK_END, 0);
}

static void add_all(scheduler *self) {
    const stoa_program *program = self->program;
    uint32_t count = program->instructions.count;
    for (stoa_value value = 1; value < count; value++) {
        if (self->is_needed[value] && !program->instructions.items[value].varies) {
            add(self, STOA_TASK_COMPUTE, value);
        }
    }
    add(self, STOA_TASK_END, 0);
    if (self->is_straight) {
        stoa_passes_assign(program, self->passes);
    }
    for (stoa_value value = count - 1; value > 0; value--) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        uint32_t list = self->is_straight ? self->passes[value] : instruction->region;
        if (instruction->varies) {
            self->next[value] = self->first[list];
            self->first[list] = value;
        }
    }
    for (uint32_t pass = self->is_straight; pass < (self->is_straight ? count : 1); pass++) {
        if (self->first[pass] != 0) {
            add_pass(self, pass);
        }
    }
}

static stoa_status arrange(stoa_kernel_schedule *schedule, stoa_program *program, uint32_t *words) {
    size_t count = program->instructions.count;
    scheduler self = {.program = program,
                      .schedule = schedule,
                      .is_needed = words,
                      .waiting = words + count,
                      .passes = words + 2 * count,
                      .next = words + 3 * count,
                      .first = words + 4 * count,
                      .costs = words + 5 * count,
                      .is_straight = true};
    find_needed(&self);
    if (self.needed_count > STOA_MAX_INSTRUCTIONS) {
        stoa_program_exceed(program, STOA_MAX_INSTRUCTIONS, "operations");
        return program->status;
    }
    choose_jumps(&self);
    // A value has at most two tasks, and a field a store and the end of a pass.
    STOA_TRY(STOA_RESERVE(program->context, schedule->tasks,
                          2 * (self.needed_count + program->fields.count + 1)));
    add_all(&self);
    return STOA_OK;
}

static stoa_status check_held_values(const stoa_kernel_schedule *schedule, stoa_program *program) {
    uint32_t held = schedule->register_count;
    uint32_t stops = program->loop_count;
    for (uint32_t at = 0; at < schedule->tasks.count; at++) {
        stoa_task task = schedule->tasks.items[at];
        const stoa_instruction *instruction = &program->instructions.items[task.value];
        held -= task.kind == STOA_TASK_COMPUTE && !instruction->varies;
        stops += instruction->operation == STOA_OP_RECORD;
    }
    if (held * stops > MAX_HELD_VALUES) {
        stoa_program_exceed(program, MAX_HELD_VALUES / stops,
                            "values in use at once, with this many loops and effects");
    }
    return program->status;
}

stoa_status stoa_kernel_schedule_make(stoa_kernel_schedule *schedule, stoa_program *program) {
    stoa_words words = {0};
    STOA_TRY(STOA_EXTEND(program->context, words, ARRAY_COUNT * program->instructions.count));
    stoa_status status = arrange(schedule, program, words.items);
    STOA_FREE(program->context, words);
    STOA_TRY(status);
    STOA_TRY(stoa_registers_assign(schedule, program));
    return check_held_values(schedule, program);
}

void stoa_kernel_schedule_free(stoa_kernel_schedule *schedule, stoa_context *context) {
    STOA_FREE(context, schedule->tasks);
    STOA_FREE(context, schedule->registers);
}
