// Finds how long each value lasts, and lets those that never meet share a register.
#include "kernel/program/schedule.h"

// Positions are those of the tasks as they were given. A region is named by the task that enters
// it, which is never the first, so 0 is none.
typedef struct value_life {
    uint32_t birth;
    uint32_t death;
    stoa_value next_to_die;
    stoa_value next_to_clear;
} value_life;

typedef struct task_place {
    uint32_t region; // the innermost around it
    uint32_t end;    // of the region that it enters
    uint32_t moved;  // its position once the tasks that clear are in
    stoa_value first_to_die;
    stoa_value first_to_clear;
} task_place;

typedef struct allocator {
    const stoa_program *program;
    stoa_kernel_schedule *schedule;
    STOA_ARRAY(stoa_task) tasks;
    STOA_ARRAY(value_life) lives;
    STOA_ARRAY(task_place) places;
    stoa_words vacant;
} allocator;

static const stoa_instruction *instruction_of(const allocator *self, uint32_t position) {
    return &self->program->instructions.items[self->tasks.items[position].value];
}

static void find_regions(allocator *self) {
    task_place *places = self->places.items;
    uint32_t region = 0;
    for (uint32_t at = 0; at < self->tasks.count; at++) {
        stoa_task task = self->tasks.items[at];
        places[at].region = region;
        if (task.kind == STOA_TASK_COMPUTE) {
            self->lives.items[task.value] = (value_life){.birth = at, .death = at};
        } else if (task.kind == STOA_TASK_ENTER) {
            region = at;
        } else if (task.kind == STOA_TASK_LEAVE) {
            places[region].end = at;
            region = places[region].region;
        }
    }
}

// What a loop reads from outside itself must last through all of its turns.
static void use(allocator *self, stoa_value value, uint32_t position) {
    const task_place *places = self->places.items;
    value_life *life = &self->lives.items[value];
    for (uint32_t region = places[position].region; region > life->birth;
         region = places[region].region) {
        if (self->program->regions.items[instruction_of(self, region)->index].is_loop) {
            position = places[region].end;
        }
    }
    life->death = position > life->death ? position : life->death;
}

static void find_uses(allocator *self, uint32_t at) {
    const stoa_instruction *instruction = instruction_of(self, at);
    stoa_task task = self->tasks.items[at];
    if (task.kind == STOA_TASK_STORE) {
        use(self, self->program->fields.items[instruction->index].current, at);
    } else if (task.kind == STOA_TASK_CARRY) {
        use(self, task.value, at);
        use(self, instruction->operands[1], at);
    } else {
        uint32_t count = instruction->operation == STOA_OP_CARRIED ? 1 : STOA_MAX_OPERANDS;
        for (uint32_t operand = 0; operand < count; operand++) {
            use(self, instruction->operands[operand], at);
        }
    }
}

// A value that outlives a region is cleared before it, in case that is jumped over.
static void list_value(allocator *self, stoa_value value) {
    task_place *places = self->places.items;
    value_life *life = &self->lives.items[value];
    uint32_t outlived = 0;
    for (uint32_t region = places[life->birth].region;
         region != 0 && places[region].end < life->death; region = places[region].region) {
        outlived = region;
    }
    if (outlived != 0) {
        life->next_to_clear = places[outlived].first_to_clear;
        places[outlived].first_to_clear = value;
    }
    life->next_to_die = places[life->death].first_to_die;
    places[life->death].first_to_die = value;
}

static void add(allocator *self, stoa_task task) {
    stoa_kernel_schedule *schedule = self->schedule;
    uint32_t *taken = &schedule->registers.items[task.value];
    if (task.kind <= STOA_TASK_CLEAR && *taken == 0) {
        *taken = self->vacant.count > 0 ? self->vacant.items[--self->vacant.count]
                                        : schedule->register_count++;
    }
    schedule->tasks.items[schedule->tasks.count++] = task;
}

static void allocate(allocator *self) {
    stoa_kernel_schedule *schedule = self->schedule;
    const value_life *lives = self->lives.items;
    task_place *places = self->places.items;
    // Register 0 is that of value 0.
    schedule->register_count = 1;
    for (uint32_t at = 0; at < self->tasks.count; at++) {
        stoa_task task = self->tasks.items[at];
        for (stoa_value value = places[at].first_to_clear; value != 0;
             value = lives[value].next_to_clear) {
            add(self, (stoa_task){STOA_TASK_CLEAR, value, 0});
        }
        places[at].moved = schedule->tasks.count;
        if (task.kind == STOA_TASK_LEAVE) {
            task.partner = places[places[at].region].moved;
            schedule->tasks.items[task.partner].partner = places[at].moved;
        }
        add(self, task);
        for (stoa_value value = places[at].first_to_die; value != 0;
             value = lives[value].next_to_die) {
            self->vacant.items[self->vacant.count++] = schedule->registers.items[value];
        }
    }
}

static stoa_status assign(allocator *self) {
    const stoa_program *program = self->program;
    uint32_t count = self->tasks.count;
    STOA_TRY(STOA_EXTEND(program->context, self->lives, program->instructions.count));
    STOA_TRY(STOA_EXTEND(program->context, self->places, count));
    STOA_TRY(STOA_RESERVE(program->context, self->vacant, count));
    STOA_TRY(STOA_RESERVE(program->context, self->schedule->tasks, 2 * count));
    STOA_TRY(STOA_EXTEND(program->context, self->schedule->registers, program->instructions.count));
    find_regions(self);
    for (uint32_t at = 0; at < count; at++) {
        find_uses(self, at);
    }
    for (uint32_t at = 0; at < count; at++) {
        // What does not vary lasts for the whole run.
        if (self->tasks.items[at].kind == STOA_TASK_COMPUTE && instruction_of(self, at)->varies) {
            list_value(self, self->tasks.items[at].value);
        }
    }
    allocate(self);
    return STOA_OK;
}

stoa_status stoa_registers_assign(stoa_kernel_schedule *schedule, const stoa_program *program) {
    allocator self = {.program = program, .schedule = schedule};
    self.tasks.untyped = schedule->tasks.untyped;
    schedule->tasks.untyped = (stoa_array){0};
    stoa_status status = assign(&self);
    STOA_FREE(program->context, self.tasks);
    STOA_FREE(program->context, self.lives);
    STOA_FREE(program->context, self.places);
    STOA_FREE(program->context, self.vacant);
    return status;
}
