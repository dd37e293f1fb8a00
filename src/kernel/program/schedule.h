// A finished program as the steps that the module and the interpreter both take, in order.
#ifndef STOA_KERNEL_SCHEDULE_H
#define STOA_KERNEL_SCHEDULE_H

#include "kernel/program/program.h"

typedef enum stoa_task_kind {
    STOA_TASK_COMPUTE, // for a carried value, its first operand
    STOA_TASK_CLEAR,   // sets a value to zero, before a region that may be jumped over
    STOA_TASK_CARRY,   // sets a carried value to its second operand
    STOA_TASK_STORE,   // the value is the load of the field
    // The value of these two is a STOA_OP_REGION.
    STOA_TASK_ENTER,
    STOA_TASK_LEAVE,
    // Ends what is done once a run, and then each pass over the rows.
    STOA_TASK_END
} stoa_task_kind;

typedef struct stoa_task {
    stoa_task_kind kind;
    stoa_value value;
    uint32_t partner; // the position of the task at the other end of a region
} stoa_task;

typedef struct stoa_kernel_schedule {
    STOA_ARRAY(stoa_task) tasks;
    stoa_words registers; // by value; those that are never needed at once share one
    uint32_t register_count;
} stoa_kernel_schedule;

// Fills a zeroed schedule. Free it even if this fails.
stoa_status stoa_kernel_schedule_make(stoa_kernel_schedule *schedule, stoa_program *program);
void stoa_kernel_schedule_free(stoa_kernel_schedule *schedule, stoa_context *context);

// registers.c: gives the values their registers, and adds the tasks that clear and the partners.
stoa_status stoa_registers_assign(stoa_kernel_schedule *schedule, const stoa_program *program);

#endif
