// Cuts work into tasks, and hands them to the host.
#include "world/threads.h"

// In nanoseconds: long enough for claiming a task to cost little, and short enough for the wait for
// the last one.
#define TASK_TIME 10000.0F

enum {
    // With more tasks than threads, one that starts late or runs slowly just does fewer.
    LEAST_TASKS_EACH = STOA_MAX_TASKS / STOA_MAX_THREADS
};

uint32_t stoa_threads_task_count(const stoa_threads *threads, float time) {
    float tasks = (float)(threads->count * LEAST_TASKS_EACH) + time / TASK_TIME;
    return tasks < STOA_MAX_TASKS ? (uint32_t)tasks : STOA_MAX_TASKS;
}

stoa_status stoa_threads_run(stoa_context *context, const stoa_threads *threads, stoa_job *job) {
    bool is_large = job->tasks > 0 && stoa_threads_want(threads, job->time);
    for (uint32_t task = 0; !is_large && task < job->tasks; task++) {
        job->work(job, task, 0);
    }
    if (!is_large || threads->spread(job)) {
        return STOA_OK;
    }
    return STOA_FAIL(context, STOA_ERROR_STATE,
                     "A worker of the pool was lost in mid-run, so only some entities may have "
                     "been written. The pool goes on without it. Restore a snapshot to be exact.");
}
