// Large resources and loans through the public interface.
#include "fixture.h"
#include "ledger.h"

#include <string.h>

enum {
    CELLS = 40000
};

typedef struct level {
    uint8_t depth;
    int16_t cells[CELLS];
    stoa_ref name;
} level;

static ledger account;
static stoa_component grid;

static fixture open_with_grid(void) {
    const stoa_allocator allocator = ledger_allocator(&account);
    fixture test = fixture_create(&(stoa_options){.allocator = &allocator});
    stoa_field fields[] = {{"depth", STOA_U8}, {"cells", STOA_TAG}, {"name", STOA_TAG}};
    stoa_ref name = fixture_text(&test, "cave");
    stoa_type type;
    CHECK_OK(stoa_type_default(test.world, STOA_I16, &(int16_t){-3}, &type));
    CHECK_OK(stoa_type_array(test.world, type, CELLS, &fields[1].type));
    CHECK_OK(stoa_type_default(test.world, STOA_STRING, &name, &fields[2].type));
    CHECK_OK(stoa_type_record(test.world, fields, 3, &type));
    CHECK(stoa_type_size(test.world, type) == sizeof(level));
    CHECK_OK(stoa_register(test.world, "grid", type, NULL, &grid));
    CHECK_OK(stoa_set_resource(test.world, &(stoa_part){.component = grid}));
    return test;
}

static void close_without_leak(const fixture *test) {
    stoa_world_destroy(test->world);
    CHECK(account.bytes == 0);
}

static level *level_of(const fixture *test) {
    void *value;
    CHECK_OK(stoa_require_resource(test->world, grid, STOA_ACCESS_WRITE, &value));
    return value;
}

static void a_loan_is_a_walk_and_outlasts_a_removal(void) {
    fixture test = open_with_grid();
    void *value;
    CHECK(stoa_return_resource(test.world) == STOA_ERROR_STATE);
    CHECK(stoa_lend_resource(test.world, test.health, STOA_ACCESS_READ, &value) ==
          STOA_ERROR_MISSING);
    CHECK_OK(stoa_lend_resource(test.world, grid, STOA_ACCESS_WRITE, &value));
    level *lent = value;
    CHECK(lent->cells[CELLS - 1] == -3);
    fixture_spawn_at(&test, 1, 2);
    stoa_view *view = fixture_view(&test, STOA_TERM_READ, test.position);
    CHECK(stoa_size(test.world) == 0 && stoa_walk_end(test.world, view) == STOA_ERROR_STATE);
    CHECK_OK(stoa_lend_resource(test.world, grid, STOA_ACCESS_READ, &value));
    CHECK_OK(stoa_set_resource(test.world, &(stoa_part){.component = grid, .remove = true}));
    CHECK_OK(stoa_return_resource(test.world));
    lent->cells[0] = 1;
    size_t bytes = account.bytes;
    CHECK_OK(stoa_return_resource(test.world));
    CHECK(stoa_size(test.world) == 1 && account.bytes < bytes - CELLS);
    close_without_leak(&test);
}

static void a_world_frees_a_loan_that_outlives_it(void) {
    fixture test = open_with_grid();
    void *value;
    CHECK_OK(stoa_lend_resource(test.world, grid, STOA_ACCESS_WRITE, &value));
    CHECK_OK(stoa_set_resource(test.world, &(stoa_part){.component = grid, .remove = true}));
    close_without_leak(&test);
}

static void writing_a_resource_that_is_set_needs_no_memory(void) {
    fixture test = open_with_grid();
    level *held = level_of(&test);
    stoa_ref name = fixture_text(&test, "den");
    account = (ledger){.bytes = account.bytes, .countdown = 1};
    CHECK_OK(stoa_store_resource_leaf(test.world, grid, 2, &name));
    CHECK(stoa_store_resource_leaf(test.world, grid, 3, &name) == STOA_ERROR_SHAPE);
    CHECK(stoa_store_resource_leaf(test.world, grid, 2, &(stoa_ref){9999}) == STOA_ERROR_SHAPE);
    stoa_release_temporaries(test.world);
    CHECK_OK(stoa_set_resource(test.world, &(stoa_part){grid, held, false}));
    CHECK(!account.refused && level_of(&test) == held);
    CHECK(strcmp(stoa_ref_content(test.world, held->name), "den") == 0);
    account.countdown = 0;
    close_without_leak(&test);
}

static void a_large_component_is_only_a_resource(void) {
    fixture test = open_with_grid();
    const stoa_part part = {grid, level_of(&test), false};
    stoa_entity entity = fixture_spawn_at(&test, 0, 0);
    CHECK(stoa_edit(test.world, entity, &part, 1) == STOA_ERROR_LIMIT);
    CHECK(stoa_update(test.world, entity, grid, part.value) == STOA_ERROR_LIMIT);
    CHECK(stoa_spawn(test.world, &part, 1, &entity) == STOA_ERROR_LIMIT);
    CHECK(stoa_emit(test.world, &part) == STOA_ERROR_LIMIT);
    CHECK(stoa_last_error(test.world)->component == grid && stoa_size(test.world) == 1);
    close_without_leak(&test);
}

static void a_save_comes_in_pieces_and_loads_whole_or_not_at_all(void) {
    static char text[4 * CELLS];
    fixture test = open_with_grid();
    level_of(&test)->cells[CELLS - 1] = 7;
    stoa_writer *writer;
    stoa_list piece;
    uint32_t size = 0;
    CHECK_OK(stoa_write_save(test.world, 0, false, &writer));
    do {
        CHECK_OK(stoa_writer_next(test.world, writer, &piece));
        CHECK(piece.count < STOA_MAX_VALUE_SIZE && size + piece.count <= sizeof text);
        memcpy(text + size, piece.items, piece.count);
        size += piece.count;
    } while (piece.count > 0);
    CHECK_OK(stoa_writer_close(test.world, writer));

    level_of(&test)->cells[CELLS - 1] = 0;
    stoa_status status = STOA_ERROR_LIMIT;
    for (uint32_t failing = 1; status != STOA_OK; failing++) {
        account = (ledger){.bytes = account.bytes, .countdown = failing};
        status = stoa_load(test.world, &(stoa_source){"save", text, size}, NULL, &piece);
        CHECK(status == (account.refused ? STOA_ERROR_LIMIT : STOA_OK));
        CHECK(level_of(&test)->cells[CELLS - 1] == (account.refused ? 0 : 7));
    }
    account.countdown = 0;
    close_without_leak(&test);
}

static void a_save_fails_if_its_resource_is_removed_halfway(void) {
    fixture test = open_with_grid();
    stoa_writer *writer;
    stoa_list piece;
    CHECK_OK(stoa_write_save(test.world, 0, false, &writer));
    CHECK_OK(stoa_writer_next(test.world, writer, &piece));
    CHECK_OK(stoa_set_resource(test.world, &(stoa_part){.component = grid, .remove = true}));
    CHECK(stoa_writer_next(test.world, writer, &piece) == STOA_ERROR_STATE);
    close_without_leak(&test);
}

int main(void) {
    RUN(a_loan_is_a_walk_and_outlasts_a_removal);
    RUN(a_world_frees_a_loan_that_outlives_it);
    RUN(writing_a_resource_that_is_set_needs_no_memory);
    RUN(a_large_component_is_only_a_resource);
    RUN(a_save_comes_in_pieces_and_loads_whole_or_not_at_all);
    RUN(a_save_fails_if_its_resource_is_removed_halfway);
    return 0;
}
