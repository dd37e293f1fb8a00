// Cuts work into tasks, and hands them to the host.
#include "world/threads.h"

enum {
    // With more tasks than threads, one that starts late or runs slowly just does fewer.
    TASKS_FOR_EACH_THREAD = 16
};

uint32_t stoa_threads_portion(const stoa_threads *threads, uint32_t items, uint32_t step) {
    uint32_t tasks = threads->count * TASKS_FOR_EACH_THREAD;
    tasks = tasks == 0 ? 1 : tasks < STOA_MAX_TASKS ? tasks : STOA_MAX_TASKS;
    return stoa_round_up(items / tasks + 1, step);
}

stoa_status stoa_threads_run(stoa_context *context, const stoa_threads *threads, stoa_job *job,
                             bool is_large) {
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
