// The target for kernel source, which is compiled and then interpreted.
#include "targets.h"

#include <string.h>

enum {
    MORE_ENTITIES = 6,
    // What a run may allocate.
    RUN_BYTES = 1 << 17
};

static const char EASE[] = "(x, { y } = { y: 2 }) => x < LIMIT ? x * y : Math.sqrt(x)";

static bool starts_with(const uint8_t *text, const uint8_t *end, const char *pattern) {
    for (; *pattern != '\0'; pattern++, text++) {
        if (text == end ||
            (*pattern == '?' ? *text < 'a' || *text > 'z' : *text != (uint8_t)*pattern)) {
            return false;
        }
    }
    return true;
}

// A loop without end hangs by design. So code runs only if each of its loops is a for-of, or emits
// an event whenever it is tested, which in the end meets the limit on memory.
static bool must_end(const uint8_t *text, const uint8_t *end) {
    for (; text < end; text++) {
        bool is_loop = starts_with(text, end, "for") || starts_with(text, end, "while");
        if (is_loop && !starts_with(text, end, "for (const ? of ") &&
            !starts_with(text, end, "for (let ? = 0; emit(Frozen), ") &&
            !starts_with(text, end, "while (emit(Frozen), ")) {
            return false;
        }
    }
    return true;
}

static stoa_spatial *make_index(const camp *site) {
    const stoa_binding each[] = {{"h", {STOA_TERM_OPTIONAL, site->health}},
                                 {"t", {STOA_TERM_WRITE, STOA_TRANSFORM}}};
    const stoa_spatial_options options = {.position = STOA_TRANSFORM,
                                          .each = each,
                                          .each_count = sizeof each / sizeof *each,
                                          .radius = 2,
                                          .wrap = {0, 8, 0}};
    stoa_spatial *index;
    CHECK_OK(stoa_spatial_create(site->world, &options, &index));
    return index;
}

// The size of the code picks the order, and a parenthesis at its start makes it a function.
static stoa_status compile(const camp *site, stoa_spatial *index, const uint8_t *bytes,
                           uint32_t size, stoa_kernel **kernel) {
    stoa_type mode;
    CHECK_OK(stoa_type_enum(site->world, (const char *[]){"calm", "angry"}, 2, &mode));
    const stoa_binding each[] = {{"s", {STOA_TERM_OPTIONAL, site->sample}},
                                 {"t", {STOA_TERM_WRITE, STOA_TRANSFORM}},
                                 {"n", {STOA_TERM_OPTIONAL_READ, site->nested}}};
    const stoa_field params[] = {{"dt", STOA_F32},  {"far", STOA_F64}, {"k", STOA_I32},
                                 {"on", STOA_BOOL}, {"mode", mode},    {"who", STOA_ENTITY}};
    const stoa_use use[] = {
        {.name = "Sample", .kind = STOA_USE_COMPONENT, .component = site->sample},
        {.name = "Frozen", .kind = STOA_USE_COMPONENT, .component = site->frozen},
        {.name = "Health", .kind = STOA_USE_COMPONENT, .component = site->health},
        {.name = "Leader", .kind = STOA_USE_COMPONENT, .component = site->leader},
        {.name = "Disabled", .kind = STOA_USE_COMPONENT, .component = STOA_DISABLED},
        {.name = "Holds", .kind = STOA_USE_COMPONENT, .component = site->holds},
        {.name = "OwnedBy", .kind = STOA_USE_COMPONENT, .component = site->owned_by},
        {.name = "Place", .kind = STOA_USE_COMPONENT, .component = STOA_TRANSFORM},
        {.name = "near", .kind = STOA_USE_SPATIAL, .spatial = index},
        {.name = "LIMIT", .kind = STOA_USE_NUMBER, .number = 3},
        {.name = "ease", .kind = STOA_USE_FUNCTION, .code = EASE, .code_size = sizeof EASE - 1}};
    const stoa_kernel_options options = {.code = (const char *)bytes,
                                         .code_size = size,
                                         .each = each,
                                         .each_count = sizeof each / sizeof *each,
                                         .params = params,
                                         .param_count = sizeof params / sizeof *params,
                                         .use = use,
                                         .use_count = sizeof use / sizeof *use,
                                         .order = (stoa_kernel_order)(size % 3),
                                         .is_function = size > 0 && bytes[0] == '('};
    return stoa_kernel_create(site->world, &options, kernel);
}

static void run(camp *site, stoa_kernel *kernel) {
    stoa_world *world = site->world;
    for (uint32_t at = 0; at < MORE_ENTITIES; at++) {
        stoa_entity copy;
        CHECK_OK(stoa_clone(world, site->tent, true, &copy));
        if (at % 3 == 0) {
            CHECK_OK(stoa_despawn(world, at > 0 ? copy : site->guard, NULL));
        }
    }
    double values[] = {0.25, -1e300, -2147483648.0, 1, 1, 0};
    memcpy(&values[5], &site->tent, sizeof site->tent);
    memcpy(stoa_kernel_params(kernel), values, sizeof values);
    site->account.most_bytes = site->account.bytes + RUN_BYTES;
    stoa_status status = stoa_kernel_interpret(world, kernel);
    CHECK(status == STOA_OK || stoa_last_error(world)->status == status);
}

bool fuzz_kernel(const uint8_t *bytes, uint32_t size) {
    trial *test = trial_begin();
    stoa_kernel *kernel;
    stoa_spatial *index = make_index(&test->site);
    stoa_status status = compile(&test->site, index, bytes, size, &kernel);
    // A run that fails may have changed values, so it is held only to leaving a world that works.
    if (status == STOA_OK && must_end(bytes, bytes + size)) {
        run(&test->site, kernel);
    }
    stoa_kernel_destroy(test->site.world, kernel);
    stoa_spatial_destroy(test->site.world, index);
    return trial_end(test, status);
}
