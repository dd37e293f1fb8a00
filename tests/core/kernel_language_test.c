// Loops, lookups and effects through the C API, with memory and without.
#include "camp.h"

#include <string.h>

static const char TWICE[] = "function twice(x) { return x * FACTOR }";

// Each is a function, and has something of every part of the compiler that allocates.
static const char *const PROGRAMS[] = {
    "({ h, s, at, self, parentOf, resource, Health, Sample, Leader, twice, sum, collect }) => {"
    "  let best = { hp: 0, who: self }, held = at(self, Health), mood = 'calm';"
    "  outer: for (const friend of at(parentOf(self), Sample).friends) {"
    "    for (let i = 0; i < 3; i++) {"
    "      if (i > h.hp) continue outer;"
    "      held = at(friend, Health);"
    "      if (held.hp > best.hp) { best = { hp: twice(held.hp), who: friend }; mood = 'angry' }"
    "      s.triple[i] += [1, 2, 3][i]; held.hp--; sum('turns', 1);"
    "    }"
    "  }"
    "  h.hp += best.hp; at(resource(Leader).value, Sample).mood = mood; collect('all');"
    "}",
    "({ h, self, parentOf, Health, Frozen, Leader, spawn, emit, add, remove, despawn, random }) => "
    "{"
    "  if (h.hp < 0) despawn();"
    "  const make = ({ hp }, more = Frozen) => [Health({ ...{ hp } }), more];"
    "  switch (h.hp & 1) {"
    "    case 0: return remove(parentOf(self), Frozen);"
    "    default: do { spawn(...make(h), Leader(self)); emit(Health(h)) } while (--h.hp > 5);"
    "  }"
    "  (random() < 2 ? add : remove)(Frozen); h.hp > 0 && despawn(parentOf(self));"
    "}"};

static stoa_status compile(const camp *site, const char *code, stoa_kernel_order order,
                           stoa_kernel **kernel) {
    const stoa_binding each[] = {{"h", {STOA_TERM_WRITE, site->health}},
                                 {"s", {STOA_TERM_OPTIONAL, site->sample}}};
    const stoa_use use[] = {
        {.name = "Sample", .kind = STOA_USE_COMPONENT, .component = site->sample},
        {.name = "Frozen", .kind = STOA_USE_COMPONENT, .component = site->frozen},
        {.name = "Health", .kind = STOA_USE_COMPONENT, .component = site->health},
        {.name = "Leader", .kind = STOA_USE_COMPONENT, .component = site->leader},
        {.name = "FACTOR", .kind = STOA_USE_NUMBER, .number = 2},
        {.name = "twice", .kind = STOA_USE_FUNCTION, .code = TWICE, .code_size = sizeof TWICE - 1}};
    const stoa_kernel_options options = {.code = code,
                                         .code_size = (uint32_t)strlen(code),
                                         .each = each,
                                         .each_count = sizeof each / sizeof *each,
                                         .use = use,
                                         .use_count = sizeof use / sizeof *use,
                                         .order = order,
                                         .is_function = code[0] == '('};
    return stoa_kernel_create(site->world, &options, kernel);
}

// The chief begins with 39 points and the guard with 7. Gives their total after a run.
static double total_after(const char *code, stoa_kernel_order order) {
    camp site;
    camp_open(&site);
    stoa_kernel *kernel;
    CHECK_OK(compile(&site, code, order, &kernel));
    CHECK_OK(stoa_kernel_interpret(site.world, kernel));
    CHECK_OK(compile(&site, "sum('total', h.hp)", STOA_ORDER_TOGETHER, &kernel));
    CHECK_OK(stoa_kernel_interpret(site.world, kernel));
    double total = stoa_kernel_reduction(kernel, 0);
    camp_close(&site);
    return total;
}

static void a_function_and_a_string_see_their_uses(void) {
    CHECK(total_after("({ h, twice }) => { while (h.hp < 50) h.hp = twice(h.hp) }",
                      STOA_ORDER_TOGETHER) == 78 + 56);
    CHECK(total_after("spawn(Health({ hp: twice(FACTOR) }))", STOA_ORDER_TOGETHER) == 46 + 8);
}

static void only_a_serial_order_sees_writes_at_once(void) {
    const char *code = "const chief = at(resource(Leader).value, Health); chief.hp = chief.hp + 1";
    CHECK(total_after(code, STOA_ORDER_TOGETHER) == 47);
    CHECK(total_after(code, STOA_ORDER_SEQUENTIAL) == 48);
    CHECK(total_after(code, STOA_ORDER_SHUFFLED) == 48);
}

static void an_unknown_order_is_refused(void) {
    camp site;
    camp_open(&site);
    stoa_kernel *kernel;
    CHECK(compile(&site, "h.hp++", STOA_ORDER_SHUFFLED + 1, &kernel) == STOA_ERROR_SHAPE);
    camp_close(&site);
}

// Returns whether the failing allocation was reached.
static bool starve(const char *code, stoa_kernel_order order, uint32_t failing, bool stays_empty) {
    camp site;
    camp_open(&site);
    CHECK_OK(stoa_trim(site.world));
    site.account.countdown = failing;
    site.account.stays_empty = stays_empty;
    stoa_kernel *kernel;
    stoa_status status = compile(&site, code, order, &kernel);
    if (status == STOA_OK) {
        status = stoa_kernel_interpret(site.world, kernel);
    }
    bool was_reached = site.account.refused;
    site.account.countdown = 0;
    site.account.stays_empty = false;
    if (status != STOA_OK && !(was_reached && status == STOA_ERROR_LIMIT)) {
        (void)fprintf(stderr, "allocation %u: %s\n", failing, stoa_last_error(site.world)->message);
    }
    CHECK(status == STOA_OK || (was_reached && status == STOA_ERROR_LIMIT));
    CHECK_OK(stoa_validate(site.world));
    if (kernel) {
        CHECK_OK(stoa_kernel_interpret(site.world, kernel));
    }
    camp_close(&site);
    return was_reached;
}

static void running_out_of_memory_anywhere_leaves_a_sound_world(void) {
    for (size_t at = 0; at < sizeof PROGRAMS / sizeof *PROGRAMS; at++) {
        for (stoa_kernel_order order = 0; order <= STOA_ORDER_SHUFFLED; order++) {
            uint32_t failing = 1;
            while (starve(PROGRAMS[at], order, failing, false)) {
                starve(PROGRAMS[at], order, failing++, true);
            }
            CHECK(failing > 50);
        }
    }
}

int main(void) {
    RUN(a_function_and_a_string_see_their_uses);
    RUN(only_a_serial_order_sees_writes_at_once);
    RUN(an_unknown_order_is_refused);
    RUN(running_out_of_memory_anywhere_leaves_a_sound_world);
    return 0;
}
