// The checks that every target makes of a world after its input.
#include "targets.h"

// Inputs are a few kilobytes, so one that wants more than this is refused rather than waited for.
enum {
    MOST_BYTES = 32 << 20
};

static uint64_t checksum_of(const camp *site) {
    uint64_t checksum;
    CHECK_OK(stoa_checksum(site->world, NULL, &checksum));
    return checksum;
}

static trial current;

trial *trial_begin(void) {
    if (!current.site.world) {
        camp_open(&current.site);
        camp_add_links(&current.site);
        current.image = camp_image(&current.site);
        current.checksum = checksum_of(&current.site);
    }
    current.site.account.most_bytes = MOST_BYTES;
    return &current;
}

void trial_close(void) {
    if (current.site.world) {
        free(current.image.bytes);
        camp_close(&current.site);
        current = (trial){0};
    }
}

static void expect_success(const camp *site, stoa_status status) {
    if (status != STOA_OK) {
        (void)fprintf(stderr, "%s\n", stoa_last_error(site->world)->message);
    }
    CHECK_OK(status);
}

static void check_unchanged(const trial *test, stoa_status status) {
    const stoa_error *error = stoa_last_error(test->site.world);
    CHECK(error->status == status && error->message[0] != '\0');
    CHECK(camp_take_notices(&test->site) == 0);
    CHECK(checksum_of(&test->site) == test->checksum);
    blob image = camp_image(&test->site);
    CHECK(blob_equals(image, test->image));
    free(image.bytes);
}

// Whatever a world accepted, it can write out and read back.
static void check_round_trips(const camp *site) {
    uint64_t checksum = checksum_of(site);
    blob image = camp_image(site);
    expect_success(
        site, stoa_restore(site->world, &(stoa_image){.bytes = {image.bytes, image.size}}, false));
    CHECK(checksum_of(site) == checksum);
    free(image.bytes);

    stoa_writer *writer;
    blob text = {0};
    stoa_list loaded;
    expect_success(site, stoa_write_save(site->world, 0, true, &writer));
    expect_success(site, camp_drain(site, writer, &text));
    expect_success(
        site, stoa_load(site->world, &(stoa_source){NULL, text.bytes, text.size}, NULL, &loaded));
    free(text.bytes);
}

static void check_usable(const camp *site) {
    stoa_changes changes;
    camp_take_notices(site);
    expect_success(site, stoa_reader_read(site->world, site->reader, &changes));
    expect_success(site, stoa_update_world_matrices(site->world));
    check_round_trips(site);
    // An image may say that a stream dropped writes, which is reported once.
    if (camp_step(site) != STOA_OK) {
        expect_success(site, camp_step(site));
    }
    expect_success(site, stoa_view_despawn(site->world, site->living));
}

bool trial_end(trial *test, stoa_status status) {
    test->site.account.most_bytes = 0;
    stoa_release_temporaries(test->site.world);
    if (status != STOA_OK) {
        check_unchanged(test, status);
    }
    expect_success(&test->site, stoa_validate(test->site.world));
    if (status == STOA_OK) {
        check_usable(&test->site);
        trial_close();
    }
    return status == STOA_OK;
}
