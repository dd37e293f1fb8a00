// Spatial indexes through the C API and in interpreted kernels, with memory and without.
#include "attempt.h"

#include <math.h>
#include <string.h>

enum {
    CROWD = 600,
    SIDE = 40
};

static stoa_spatial *index_of(const fixture *test, double period) {
    const stoa_spatial_options options = {
        .position = test->position, .radius = 2, .wrap = {period, period}};
    stoa_spatial *index;
    CHECK_OK(stoa_spatial_create(test->world, &options, &index));
    return index;
}

static stoa_status compile(stoa_world *world, stoa_component position, stoa_spatial *index,
                           const char *code, stoa_kernel_order order, stoa_kernel **kernel) {
    const stoa_kernel_options options = {
        .code = code,
        .code_size = (uint32_t)strlen(code),
        .each = &(stoa_binding){"p", {STOA_TERM_WRITE, position}},
        .each_count = 1,
        .use = &(stoa_use){.name = "index", .kind = STOA_USE_SPATIAL, .spatial = index},
        .use_count = 1,
        .order = order};
    return stoa_kernel_create(world, &options, kernel);
}

static void queries_find_members_the_short_way_round(void) {
    fixture test = fixture_create(NULL);
    stoa_entity left = fixture_spawn_at(&test, 1, 0);
    stoa_entity right = fixture_spawn_at(&test, SIDE - 2, 0);
    fixture_spawn_at(&test, NAN, 0);
    stoa_spatial *index = index_of(&test, SIDE);
    CHECK(stoa_spatial_dimensions(index) == 2);
    const double origin[] = {0, 0};
    stoa_list found;
    CHECK_OK(stoa_spatial_within(test.world, index, origin, INFINITY, &found));
    CHECK(found.count == 2);
    CHECK_OK(stoa_spatial_in_box(test.world, index, (double[]){-2, 0}, origin, &found));
    CHECK(found.count == 1 && *(const stoa_entity *)found.items == right);
    stoa_entity nearest;
    CHECK_OK(stoa_spatial_nearest(test.world, index, origin, 2, &nearest));
    CHECK(nearest == left);
    CHECK_OK(stoa_despawn(test.world, left, NULL));
    CHECK_OK(stoa_spatial_nearest(test.world, index, origin, 2, &nearest));
    CHECK(nearest == right);
    CHECK_OK(stoa_spatial_nearest(test.world, index, origin, 1, &nearest));
    CHECK(nearest == STOA_NONE);
    CHECK(stoa_spatial_within(test.world, index, origin, NAN, &found) == STOA_ERROR_SHAPE);
    stoa_world_destroy(test.world);
}

static void bad_options_make_no_index(void) {
    fixture test = fixture_create(NULL);
    const stoa_binding twice[] = {{"h", {STOA_TERM_READ, test.health}},
                                  {"h", {STOA_TERM_READ, test.label}}};
    const stoa_spatial_options mistakes[] = {
        {.position = test.position},
        {.position = test.health, .radius = 1},
        {.position = test.frozen, .radius = 1},
        {.position = UINT16_MAX, .radius = 1},
        {.position = test.position, .radius = 1, .wrap = {-1}},
        {.position = test.position, .radius = 1, .wrap = {0, 0, 1}},
        {.position = test.position, .radius = 1, .each = twice, .each_count = 2}};
    for (size_t at = 0; at < sizeof mistakes / sizeof *mistakes; at++) {
        stoa_spatial *index;
        CHECK(stoa_spatial_create(test.world, &mistakes[at], &index) != STOA_OK && !index);
    }
    stoa_world_destroy(test.world);
}

static void a_kernel_fails_once_its_index_is_destroyed(void) {
    fixture test = fixture_create(NULL);
    stoa_spatial *index = index_of(&test, 0);
    stoa_kernel *kernel;
    CHECK_OK(compile(test.world, test.position, index, "p.x += index.nearest(p).dx",
                     STOA_ORDER_TOGETHER, &kernel));
    CHECK_OK(stoa_kernel_interpret(test.world, kernel));
    stoa_spatial_destroy(test.world, index);
    CHECK(stoa_kernel_interpret(test.world, kernel) == STOA_ERROR_STATE);
    stoa_world_destroy(test.world);
}

static double offset_between(double from, double to, double period) {
    return period > 0 ? remainder(to - from, period) : to - from;
}

static double count_pairs(const point *points, double radius, double period) {
    double pairs = -CROWD;
    for (const point *from = points; from < points + CROWD; from++) {
        for (const point *to = points; to < points + CROWD; to++) {
            double dx = offset_between(from->x, to->x, period);
            double dy = offset_between(from->y, to->y, period);
            pairs += dx * dx + dy * dy <= radius * radius;
        }
    }
    return pairs;
}

// A fifth of the crowd is on one spot, and two clusters are far apart.
static void check_crowd(double period) {
    fixture test = fixture_create(NULL);
    point points[CROWD];
    for (uint32_t at = 0; at < CROWD; at++) {
        points[at] = (point){(float)(at * 7 % SIDE + at % 2 * 100000), (float)(at * at % 37)};
        points[at] = at % 5 == 0 ? (point){-1, -1} : points[at];
        fixture_spawn_at(&test, points[at].x, points[at].y);
    }
    stoa_spatial *index = index_of(&test, period);
    double pairs = count_pairs(points, 3, period);
    for (stoa_kernel_order order = 0; order <= STOA_ORDER_SHUFFLED; order++) {
        stoa_kernel *kernel;
        CHECK_OK(compile(test.world, test.position, index,
                         "for (const other of index.within(p, 3)) sum('pairs', 1);"
                         "sum('paired', index.nearest(p) ? 1 : 0)",
                         order, &kernel));
        CHECK_OK(stoa_kernel_interpret(test.world, kernel));
        CHECK(stoa_kernel_reduction(kernel, 0) == pairs);
        CHECK(stoa_kernel_reduction(kernel, 1) == CROWD);
    }
    stoa_world_destroy(test.world);
}

static void a_kernel_finds_what_comparing_every_pair_finds(void) {
    check_crowd(0);
    check_crowd(SIDE);
}

// Its members are only some of the transforms, so a kernel over all of them sorts its own rows.
static stoa_status create_in_camp(const attempt *test, stoa_spatial **index) {
    const stoa_spatial_options options = {
        .position = STOA_TRANSFORM,
        .each = &(stoa_binding){"health", {STOA_TERM_WRITE, test->site.health}},
        .each_count = 1,
        .filter = &(stoa_term){STOA_TERM_WITHOUT, test->site.frozen},
        .filter_count = 1,
        .radius = 1};
    return stoa_spatial_create(test->world, &options, index);
}

static stoa_status create_and_ask(attempt *test) {
    stoa_spatial *index;
    stoa_list found = {0};
    stoa_status status = create_in_camp(test, &index);
    if (status == STOA_OK) {
        status = stoa_spatial_within(test->world, index, (double[]){0, 0, 0}, 1, &found);
    }
    return attempt_keep(test, status, &found, sizeof(stoa_entity));
}

static const char SURVEY[] = "for (const other of index.within(p.position, 2)) {"
                             "  sum('points', other.health.hp + index.nearest(p.scale).dx);"
                             "  collect('near');"
                             "}";

static stoa_status compile_survey(attempt *test) {
    stoa_spatial *index;
    stoa_status status = create_in_camp(test, &index);
    return status != STOA_OK ? status
                             : compile(test->world, STOA_TRANSFORM, index, SURVEY,
                                       STOA_ORDER_TOGETHER, &test->kernel);
}

static void prepare_survey(attempt *test) {
    CHECK_OK(compile_survey(test));
}

static stoa_status run_survey(attempt *test) {
    stoa_status status = stoa_kernel_interpret(test->world, test->kernel);
    double points = stoa_kernel_reduction(test->kernel, 0);
    return attempt_keep(test, status, &(stoa_list){&points, 1}, sizeof points);
}

static void running_out_of_memory_anywhere_changes_nothing(void) {
    const operation operations[] = {{"create and ask", create_and_ask, NULL, true},
                                    {"compile a search", compile_survey, NULL, false},
                                    {"run a search", run_survey, prepare_survey, false}};
    attempt_each(operations, sizeof operations / sizeof *operations);
}

int main(void) {
    RUN(queries_find_members_the_short_way_round);
    RUN(bad_options_make_no_index);
    RUN(a_kernel_fails_once_its_index_is_destroyed);
    RUN(a_kernel_finds_what_comparing_every_pair_finds);
    RUN(running_out_of_memory_anywhere_changes_nothing);
    return 0;
}
