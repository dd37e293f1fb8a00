// Runs that are cut into tasks, with a stand-in for a pool that does them backwards.
#include "attempt.h"

#include "world/world.h"

#include <string.h>

enum {
    THREADS = 3,
    CROWD = 150
};

static const char *const CODES[] = {
    "t.position.x += random(); sum('all', t.position.x); if (h.hp % 5 == 0) despawn();",
    "for (const other of near.within(t.position, 2)) at(other.entity, Health).hp -= 1;\n"
    "if (h.hp % 3 == 0) spawn(Health({ hp: h.hp })); else collect('rest');"};

static uint32_t tasks_done;
static bool is_locked;

static bool spread_backwards(stoa_job *job) {
    for (uint32_t task = job->tasks; task-- > 0; tasks_done++) {
        job->work(job, task, task % THREADS);
    }
    return true;
}

static void lock(bool is_held) {
    CHECK(is_held != is_locked);
    is_locked = is_held;
}

static void compile(attempt *test, const char *code, uint32_t threads) {
    stoa_world *world = test->world;
    world->threads = (stoa_threads){.count = threads, .spread = spread_backwards, .lock = lock};
    for (int32_t hp = 0; hp < CROWD; hp++) {
        const float transform[10] = {(float)(hp % 13), (float)(hp % 7)};
        const stoa_part parts[] = {{test->site.health, &hp, false},
                                   {STOA_TRANSFORM, transform, false},
                                   {.component = test->site.frozen}};
        stoa_entity entity;
        CHECK_OK(stoa_spawn(world, parts, 2 + (hp % 4 == 0), &entity));
    }
    const stoa_binding each[] = {{"t", {STOA_TERM_WRITE, STOA_TRANSFORM}},
                                 {"h", {STOA_TERM_READ, test->site.health}}};
    stoa_spatial *index;
    CHECK_OK(stoa_spatial_create(
        world, &(stoa_spatial_options){.position = STOA_TRANSFORM, .radius = 2}, &index));
    const stoa_use use[] = {
        {.name = "Health", .kind = STOA_USE_COMPONENT, .component = test->site.health},
        {.name = "near", .kind = STOA_USE_SPATIAL, .spatial = index}};
    const stoa_kernel_options options = {.code = code,
                                         .code_size = (uint32_t)strlen(code),
                                         .each = each,
                                         .each_count = 2,
                                         .use = use,
                                         .use_count = 2};
    CHECK_OK(stoa_kernel_create(world, &options, &test->kernel));
}

// Gives the image afterwards, or nothing if allocation number `failing` made the run fail.
static blob image_after(const char *code, uint32_t threads, uint32_t failing, bool *was_refused) {
    attempt test = {0};
    camp_open(&test.site);
    test.world = test.site.world;
    compile(&test, code, threads);
    test.site.account.countdown = failing;
    stoa_status status = stoa_kernel_interpret(test.world, test.kernel);
    test.site.account.countdown = 0;
    *was_refused = test.site.account.refused;
    CHECK(!is_locked && (status == STOA_OK || (*was_refused && status == STOA_ERROR_LIMIT)));
    blob image = {0};
    if (status == STOA_OK) {
        double sum = stoa_kernel_reduction(test.kernel, 0);
        image = camp_image(&test.site);
        blob_append(&image, &sum, sizeof sum);
    }
    camp_close(&test.site);
    return image;
}

static void tasks_give_the_result_of_one_thread_or_a_limit(void) {
    for (size_t at = 0; at < sizeof CODES / sizeof *CODES; at++) {
        bool was_refused;
        blob expected = image_after(CODES[at], 0, 0, &was_refused);
        tasks_done = 0;
        blob actual = image_after(CODES[at], THREADS, 0, &was_refused);
        CHECK(tasks_done > THREADS && blob_equals(actual, expected));
        free(actual.bytes);
        was_refused = true;
        for (uint32_t failing = 1; was_refused; failing++) {
            actual = image_after(CODES[at], THREADS, failing, &was_refused);
            CHECK(actual.size == 0 || blob_equals(actual, expected));
            free(actual.bytes);
        }
        free(expected.bytes);
    }
}

int main(void) {
    RUN(tasks_give_the_result_of_one_thread_or_a_limit);
    return 0;
}
