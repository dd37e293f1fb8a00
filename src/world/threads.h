// Spreads work over the threads that a host may lend to a world.
//
// A job is some tasks that write to different places, so no result depends on who does which. The
// host has the threads and all their waiting: see bindings/ts/threads.
#ifndef STOA_THREADS_H
#define STOA_THREADS_H

#include "base/context.h"

enum {
    STOA_MAX_THREADS = 64,
    STOA_MAX_TASKS = 256
};

// The first member of something that says more.
typedef struct stoa_job stoa_job;
struct stoa_job {
    // The caller is thread 0. A task may allocate or fail only while it has the lock.
    void (*work)(stoa_job *job, uint32_t task, uint32_t thread);
    uint32_t tasks;
    const void *kernel; // whose module the tasks run, or NULL
    // On one thread, in nanoseconds: a guess, and afterwards a measure. That is 0 if the workers
    // were asleep, and the job too small to wake them for.
    float time;
};

typedef struct stoa_threads {
    uint32_t count;  // the caller among them; 0 for a world that has no pool
    float threshold; // in nanoseconds: less work is not worth spreading
    // Does every task of a job, and sets its time. False if a thread was lost with one.
    bool (*spread)(stoa_job *job);
    void (*lock)(bool is_held);
    void (*run_module)(void *kernel); // of the job under way, on this thread
    struct stoa_shares *shares;       // see kernel/run/spread.c
} stoa_threads;

// Whether work that takes one thread so many nanoseconds is worth spreading.
static inline bool stoa_threads_want(const stoa_threads *threads, float time) {
    return threads->count > 1 && time >= threads->threshold;
}

// How many tasks work that takes so many nanoseconds should be cut into.
uint32_t stoa_threads_task_count(const stoa_threads *threads, float time);

// Does a job: on the caller alone, unless its time is worth spreading.
stoa_status stoa_threads_run(stoa_context *context, const stoa_threads *threads, stoa_job *job);

#endif
