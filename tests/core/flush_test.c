// Queues that run out of memory: what was applied stays, the other spawns and edits are
// dropped, and despawns happen all the same.
#include "attempt.h"

#include "world/command.h"

enum {
    CROWD = 40
};

typedef struct change {
    stoa_command_operation kind;
    stoa_entity entity;
} change;

typedef struct script {
    camp site;
    stoa_entity crowd[CROWD]; // a table of their own
    stoa_part parts[2];       // what each spawn and edit gives
    change changes[CROWD + 3];
    uint32_t count;
} script;

typedef struct course {
    stoa_command_operation kind; // of the crowd's changes
    bool starved_early; // memory runs out while changes are queued, not only as they are applied
    bool stays_empty;
} course;

static void begin(script *test) {
    *test = (script){0};
    camp *site = &test->site;
    camp_open(site);
    stoa_list list;
    CHECK_OK(
        stoa_spawn_batch(site->world, &(stoa_part){.component = site->health}, 1, CROWD, &list));
    for (uint32_t at = 0; at < CROWD; at++) {
        test->crowd[at] = ((const stoa_entity *)list.items)[at];
    }
    attempt_squeeze(site);
    test->parts[0].component = site->sample;
    test->parts[1].component = site->nested;
}

// A change that cannot be queued is left out of the script.
static void queue(script *test, stoa_command_operation kind, stoa_entity entity) {
    stoa_world *world = test->site.world;
    stoa_status status;
    if (kind == STOA_OPERATION_SPAWN) {
        status = stoa_spawn(world, test->parts, 2, &entity);
    } else if (kind == STOA_OPERATION_EDIT) {
        status = stoa_edit(world, entity, test->parts, 2);
    } else {
        status = stoa_despawn(world, entity, NULL);
    }
    CHECK(status == STOA_OK || (status == STOA_ERROR_LIMIT && test->site.account.refused));
    if (status == STOA_OK) {
        test->changes[test->count++] = (change){kind, entity};
    }
}

static bool holds(const script *test, stoa_entity entity, stoa_component component) {
    bool held;
    CHECK_OK(stoa_get(test->site.world, entity, component, NULL, &held));
    return held;
}

static void check_outcome(script *test, stoa_status status, uint32_t size) {
    const camp *site = &test->site;
    uint32_t entered = 0;
    bool dropping = false;
    for (const change *step = test->changes; step < test->changes + test->count; step++) {
        bool alive = stoa_alive(site->world, step->entity);
        if (step->kind == STOA_OPERATION_DESPAWN) {
            CHECK(!alive);
            size--;
            continue;
        }
        bool applied = holds(test, step->entity, site->sample);
        CHECK(applied == holds(test, step->entity, site->nested));
        CHECK(alive == (applied || step->kind == STOA_OPERATION_EDIT));
        CHECK(!applied || !dropping);
        dropping = !applied;
        entered += applied;
        size += applied && step->kind == STOA_OPERATION_SPAWN;
    }
    CHECK(status == STOA_OK ? !dropping : status == STOA_ERROR_LIMIT && site->account.refused);
    CHECK(stoa_size(site->world) == size);
    for (const stoa_notice *notice; (notice = stoa_next_notice(site->world));) {
        entered -= notice->event == STOA_ON_ENTER;
    }
    CHECK(entered == 0);
}

// Returns whether the chosen allocation was reached.
static bool fail_at(course plan, uint32_t failing) {
    script test;
    begin(&test);
    camp *site = &test.site;
    uint32_t size = stoa_size(site->world);
    CHECK_OK(stoa_walk_begin(site->world, site->living));
    site->account.stays_empty = plan.stays_empty;
    site->account.countdown = plan.starved_early ? failing : 0;
    queue(&test, STOA_OPERATION_EDIT, site->chief);
    queue(&test, STOA_OPERATION_SPAWN, STOA_NONE);
    queue(&test, STOA_OPERATION_DESPAWN, site->guard);
    for (uint32_t at = 0; at < CROWD; at++) {
        queue(&test, plan.kind, test.crowd[at]);
    }
    site->account.countdown = plan.starved_early ? 0 : failing;
    stoa_status status = stoa_walk_end(site->world, site->living);
    site->account.countdown = 0;
    site->account.stays_empty = false;
    check_outcome(&test, status, size);
    CHECK_OK(stoa_edit(site->world, site->chief, test.parts, 2));
    camp_close(site);
    return site->account.refused;
}

static void a_starved_flush_keeps_what_it_applied_and_still_despawns(void) {
    const stoa_command_operation kinds[] = {STOA_OPERATION_SPAWN, STOA_OPERATION_EDIT,
                                            STOA_OPERATION_DESPAWN};
    for (size_t at = 0; at < sizeof kinds / sizeof *kinds; at++) {
        for (int way = 0; way < 4; way++) {
            const course plan = {kinds[at], way & 1, way & 2};
            uint32_t failing = 1;
            while (fail_at(plan, failing)) {
                failing++;
            }
            CHECK(failing > 3);
        }
    }
}

static void a_starved_walk_keeps_its_writes_and_tells_the_stream_of_its_loss(void) {
    script test;
    begin(&test);
    camp *site = &test.site;
    CHECK_OK(stoa_walk_begin(site->world, site->living));
    for (uint32_t at = 0; at < CROWD; at++) {
        CHECK_OK(stoa_store_leaf(site->world, test.crowd[at], site->health, 0, &(int32_t){9}));
    }
    site->account.countdown = 1;
    CHECK_OK(stoa_walk_end(site->world, site->living));
    CHECK(site->account.refused);
    stoa_changes changes;
    CHECK_OK(stoa_reader_read(site->world, site->reader, &changes));
    CHECK(changes.changed.count == CROWD);
    CHECK(camp_step(site) == STOA_ERROR_LIMIT);
    CHECK_OK(camp_step(site));
    camp_close(site);
}

int main(void) {
    RUN(a_starved_walk_keeps_its_writes_and_tells_the_stream_of_its_loss);
    RUN(a_starved_flush_keeps_what_it_applied_and_still_despawns);
    return 0;
}
