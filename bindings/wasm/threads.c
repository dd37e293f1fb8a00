// Ties a world's jobs to the pool of its host.
#include "host.h"

// Returns the job's time, or a negative number if a thread was lost.
__attribute__((import_module("env"), import_name("spread"))) double
host_spread(stoa_job *job, uint32_t tasks, const void *kernel, double time);

__attribute__((import_module("env"), import_name("lock"))) void host_lock(bool is_held);

__attribute__((import_module("env"), import_name("run"))) void host_run(void *kernel);

static bool spread(stoa_job *job) {
    job->time = (float)host_spread(job, job->tasks, job->kernel, job->time);
    return job->time >= 0;
}

void stoa_host_set_threads(stoa_world *world, uint32_t count, double threshold) {
    world->threads =
        (stoa_threads){count, (float)threshold, spread, host_lock, host_run, world->threads.shares};
}

void stoa_host_work(stoa_job *job, uint32_t task, uint32_t thread) {
    job->work(job, task, thread);
}
