// Decides which runs are large, makes the threads' shares, and joins their logs.
#include "kernel/run/instance.h"

// Rough times in nanoseconds, for each row. They only decide whether a run is worth timing.
#define TASK_TIME 0.25F
#define SEARCH_TIME 1000.0F
#define LOOP_TURNS 256.0F
// For each byte that was held back.
#define WRITE_TIME 1.0F

enum {
    RESTING_RUNS = 15,
    LOOKS_BETWEEN_TRIALS = 16,
    // Threads that write to one cache line slow each other.
    CACHE_LINE = 64,
    // Cells beyond these do not stay in a core's cache, so no two cores compete for them.
    MOST_HELD_BYTES = 2 << 20
};

typedef struct share {
    stoa_bytes room;
    stoa_kernel *kernel; // in `room`
    stoa_log_entries entries;
    stoa_bytes records;
} share;

// A world has one set, which serves each of its kernels in turn.
typedef struct stoa_shares {
    stoa_owned owned;
    stoa_bytes held;
    share items[STOA_MAX_THREADS];
} stoa_shares;

typedef struct kernel_job {
    stoa_job job;
    const stoa_kernel *kernel;
    uint32_t portion;
} kernel_job;

void stoa_pace_settle(stoa_kernel *kernel) {
    float time = TASK_TIME * (float)kernel->schedule.tasks.count;
    kernel->pace.most_row_time = time * (kernel->program.loop_count > 0 ? LOOP_TURNS : 1) +
                                 SEARCH_TIME * (float)kernel->searches.count;
}

// Only a run that is spread is timed, so one that might have grown large is tried now and then.
void stoa_pace_look(stoa_kernel *kernel, float slowness) {
    stoa_world *world = kernel->world;
    stoa_pace *pace = &kernel->pace;
    stoa_world_refresh(world);
    uint32_t rows = stoa_view_size(kernel->view);
    float time = pace->row_time * (float)rows;
    pace->is_large =
        !kernel->program.is_serial && rows > STOA_ROW_PADDING &&
        stoa_threads_want(&world->threads, pace->most_row_time * slowness * (float)rows) &&
        (stoa_threads_want(&world->threads, time) || pace->row_time == 0 ||
         ++pace->looks % LOOKS_BETWEEN_TRIALS == 0);
    pace->rest = pace->is_large || stoa_threads_want(&world->threads, 2 * time) ? 0 : RESTING_RUNS;
}

static void free_shares(stoa_world *world, void *object) {
    stoa_shares *shares = object;
    for (share *each = shares->items; each < shares->items + STOA_MAX_THREADS; each++) {
        STOA_FREE(&world->context, each->room);
        STOA_FREE(&world->context, each->entries);
        STOA_FREE(&world->context, each->records);
    }
    STOA_FREE(&world->context, shares->held);
    stoa_world_disown(&shares->owned);
    stoa_release(&world->context, shares, sizeof *shares);
}

// The rows of a sorted strip lie all over their tables, so threads that wrote them back would take
// every cache line from each other. Each field is written back by one thread instead, after the
// run.
static bool holds_writes(const stoa_kernel *kernel) {
    uint64_t size = kernel->is_sorted ? stoa_sorting_held_size(kernel) : 0;
    return size > 0 && size <= MOST_HELD_BYTES;
}

static stoa_status make_share(stoa_context *context, share *own, const stoa_kernel *kernel) {
    const size_t sizes[] = {sizeof *kernel,
                            kernel->plan.spare.count,
                            kernel->log.staging.count,
                            stoa_plan_stride(&kernel->program) * sizeof(uintptr_t),
                            kernel->searches.count * sizeof(stoa_search_state),
                            kernel->sorting.strip.count,
                            kernel->sorting.rows.count * sizeof(uint32_t),
                            kernel->registers.count * sizeof(stoa_number)};
    enum {
        COUNT = sizeof sizes / sizeof *sizes
    };
    uint64_t total = CACHE_LINE;
    for (uint32_t at = 0; at < COUNT; at++) {
        total += sizes[at] + CACHE_LINE;
    }
    STOA_TRY(STOA_EXTEND(context, own->room, total));
    void *blocks[COUNT];
    uint8_t *next = own->room.items;
    for (uint32_t at = 0; at < COUNT; at++) {
        blocks[at] = next += -(uintptr_t)next % CACHE_LINE;
        next += sizes[at];
    }
    stoa_kernel *copy = own->kernel = memcpy(blocks[0], kernel, sizeof *kernel);
    copy->is_share = true;
    copy->plan.spare.items = blocks[1];
    copy->plan.staging = copy->log.staging.items = blocks[2];
    copy->plan.first = copy->plan.words.items = blocks[3];
    copy->plan.end = copy->plan.first + stoa_plan_stride(&kernel->program);
    copy->plan.searches = blocks[4];
    copy->sorting.strip.items = blocks[5];
    copy->sorting.rows.items = blocks[6];
    copy->sorting.held = holds_writes(kernel) ? kernel->world->threads.shares->held.items : NULL;
    copy->registers.items = blocks[7];
    copy->log.entries = own->entries;
    copy->log.records = own->records;
    copy->log.status = STOA_OK;
    copy->log.lock = kernel->world->threads.lock;
    return STOA_OK;
}

static stoa_status make_shares(stoa_world *world, stoa_kernel *kernel) {
    stoa_threads *threads = &world->threads;
    if (!threads->shares) {
        threads->shares = stoa_allocate_zeroed(&world->context, sizeof *threads->shares);
        STOA_TRY(threads->shares ? STOA_OK : STOA_ERROR_LIMIT);
        stoa_world_own(world, &threads->shares->owned, threads->shares, free_shares);
    }
    bool needs_results = kernel->effects.count > 0 && !kernel->is_sorted;
    STOA_TRY(needs_results ? stoa_sorting_make_results(world, kernel) : STOA_OK);
    if (holds_writes(kernel)) {
        STOA_TRY(
            STOA_EXTEND(&world->context, threads->shares->held, stoa_sorting_held_size(kernel)));
    }
    for (uint32_t thread = 0; thread < threads->count; thread++) {
        STOA_TRY(make_share(&world->context, &threads->shares->items[thread], kernel));
    }
    return STOA_OK;
}

bool stoa_spread_prepare(stoa_world *world, stoa_kernel *kernel) {
    // The pool may have been found empty since, while an index was built.
    return world->threads.count > 1 && make_shares(world, kernel) == STOA_OK;
}

static void run_sorted(stoa_kernel *own, uint32_t first, uint32_t end) {
    const stoa_sorting *sorting = &own->sorting;
    end = end < sorting->order->count ? end : sorting->order->count;
    for (; first < end && own->log.status == STOA_OK; first += sorting->strip_rows) {
        stoa_sorting_gather(own, first, end);
        own->run_share(own);
        if (own->log.status == STOA_OK && !sorting->held) {
            stoa_sorting_scatter(own);
        }
    }
}

// Rows are counted through the tables with their padding, so that no two tasks share a vector.
static void run_in_place(stoa_kernel *own, uint32_t first, uint32_t end) {
    uintptr_t *entry = own->plan.words.items;
    uint32_t start = 0;
    for (uint32_t at = 0; at < own->view->tables.count && start < end && own->log.status == STOA_OK;
         at++) {
        const stoa_table *table = own->view->tables.items[at];
        uint32_t row = first > start ? first - start : 0;
        uint32_t last = end - start < table->count ? end - start : table->count;
        if (row < last) {
            own->plan.strip = (stoa_strip){.rows = last - row, .earlier = start + row};
            entry[STOA_ENTRY_ROWS] = last - row;
            stoa_plan_locate(&own->plan, &own->program, table, row, entry);
            for (uint32_t index = 0; index < own->effects.count; index++) {
                uint32_t field = own->effects.items[index].field;
                entry[STOA_ENTRY_COLUMNS + field] =
                    (uintptr_t)stoa_sorting_result(own, field, table, row);
            }
            own->run_share(own);
        }
        start += stoa_round_up(table->count, STOA_ROW_PADDING);
    }
}

static void work(stoa_job *job, uint32_t task, uint32_t thread) {
    const kernel_job *run = (const kernel_job *)job;
    stoa_kernel *own = run->kernel->world->threads.shares->items[thread].kernel;
    (own->is_sorted ? run_sorted : run_in_place)(own, task * run->portion,
                                                 (task + 1) * run->portion);
}

static void write_held(stoa_job *job, uint32_t task, uint32_t thread) {
    (void)thread;
    stoa_sorting_write_held(((const kernel_job *)job)->kernel, task);
}

static stoa_status write_back(stoa_world *world) {
    const stoa_kernel *own = world->threads.shares->items[0].kernel;
    if (!own->sorting.held) {
        return STOA_OK;
    }
    float time = WRITE_TIME * (float)stoa_sorting_held_size(own);
    kernel_job writing = {{write_held, own->program.fields.count, NULL, time}, own, 0};
    return stoa_threads_run(&world->context, &world->threads, &writing.job);
}

// The shares' lists are kept for the next run, unless this one has failed.
static void join_logs(stoa_world *world, stoa_kernel *kernel, uint32_t threads) {
    for (uint32_t thread = 0; thread < threads; thread++) {
        share *own = &world->threads.shares->items[thread];
        stoa_log_join(&world->context, &kernel->log, &own->kernel->log);
        own->entries = own->kernel->log.entries;
        own->records = own->kernel->log.records;
        own->entries.count = own->records.count = 0;
    }
    for (uint32_t thread = 0; kernel->log.status != STOA_OK && thread < threads; thread++) {
        STOA_FREE(&world->context, world->threads.shares->items[thread].entries);
        STOA_FREE(&world->context, world->threads.shares->items[thread].records);
    }
}

stoa_status stoa_spread_run(stoa_world *world, stoa_kernel *kernel) {
    uint32_t threads = world->threads.count;
    uint32_t rows = 0;
    for (uint32_t at = 0; at < kernel->view->tables.count; at++) {
        rows += stoa_round_up(kernel->view->tables.items[at]->count, STOA_ROW_PADDING);
    }
    // A run that is only on trial counts as just large enough.
    float time = kernel->pace.row_time * (float)rows;
    time = stoa_threads_want(&world->threads, time) ? time : world->threads.threshold;
    uint32_t tasks = stoa_threads_task_count(&world->threads, time);
    uint32_t portion = stoa_round_up(rows / tasks + 1, STOA_ROW_PADDING);
    bool has_module = kernel->run_share == world->threads.run_module;
    kernel_job run = {
        {work, (rows + portion - 1) / portion, has_module ? kernel : NULL, time}, kernel, portion};
    stoa_status status = stoa_threads_run(&world->context, &world->threads, &run.job);
    if (run.job.time > 0) {
        kernel->pace.row_time = run.job.time / (float)rows;
    } else if (world->threads.threshold > 0) {
        kernel->pace.rest = RESTING_RUNS;
    }
    kernel->log.status = status;
    join_logs(world, kernel, threads);
    if (kernel->log.status == STOA_OK) {
        kernel->log.status = status = write_back(world);
    }
    if (kernel->log.status == STOA_OK) {
        stoa_sorting_apply(world, kernel);
    }
    kernel->plan.strip.rows = 0;
    kernel->plan.first = kernel->plan.end;
    return status;
}
