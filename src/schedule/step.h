// The state machine of a step. The public stoa_step_* and stoa_run_* functions describe it.
#ifndef STOA_STEP_H
#define STOA_STEP_H

#include "schedule/schedule.h"

stoa_status stoa_schedule_begin_tick(stoa_schedule *schedule, stoa_step step, double dt);
stoa_status stoa_schedule_begin_stage(stoa_schedule *schedule, stoa_stage stage, double dt);
stoa_status stoa_schedule_next(stoa_schedule *schedule, stoa_run *run);
void stoa_schedule_abandon(stoa_schedule *schedule);

void stoa_schedule_begin_run(stoa_schedule *schedule, stoa_system id, bool reads_backlogs);
void stoa_schedule_end_run(stoa_schedule *schedule);
void stoa_schedule_suspend_access(stoa_schedule *schedule, bool suspended);

// The running system's share of a stream.
stoa_status stoa_schedule_read(stoa_schedule *schedule, stoa_component component,
                               stoa_stream_kind kind, stoa_list *rows);

// Puts the clock back to zero, and lets the startup systems run again.
void stoa_schedule_rewind(stoa_schedule *schedule);

#endif
