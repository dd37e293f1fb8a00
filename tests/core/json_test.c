// What the reader of documents accepts, what it refuses, and how it reads numbers.
#include "base/number.h"
#include "check.h"
#include "document/json/compact.h"

#include <string.h>

static stoa_context context;

static bool compacts_bytes(const char *text, size_t size, const char *expected) {
    stoa_bytes compact = {0};
    stoa_source source = {"test.json", text, (uint32_t)size};
    bool equal = stoa_json_compact(&context, &source, &compact) == STOA_OK &&
                 compact.count == strlen(expected) &&
                 memcmp(compact.items, expected, compact.count) == 0;
    STOA_FREE(&context, compact);
    return equal;
}

static bool compacts(const char *text, const char *expected) {
    return compacts_bytes(text, strlen(text), expected);
}

static bool refuses(const char *text, uint32_t line, uint32_t column, const char *words) {
    context.error = (stoa_error){0};
    return !compacts(text, text) && context.error.status == STOA_ERROR_PARSE &&
           context.error.line == line && context.error.column == column &&
           strstr(context.error.message, "test.json") && strstr(context.error.message, words);
}

static void files_as_people_save_them_become_plain_json(void) {
    CHECK(compacts("\xEF\xBB\xBF// note\r\n{ \"a\" : [1, 2, ], /* \xC3\xA9 */ \"b\": \"//\", }\r\n",
                   "{\"a\":[1,2],\"b\":\"//\"}"));
    CHECK(compacts_bytes("\xFF\xFE\"\0\x3D\xD8\x00\xDE\"\0", 10, "\"\xF0\x9F\x98\x80\""));
    CHECK(compacts_bytes("\xFE\xFF\0[\0]", 6, "[]"));
    CHECK(
        compacts("[1.50000000000000000000000000000000000000000000000000000000000000000]", "[1.5]"));
}

static void each_character_has_one_spelling(void) {
    CHECK(compacts("\"\\u0041\\/\\u000A\\u001F\\u0022\\ud83d\\ude00\"",
                   "\"A/\\n\\u001f\\\"\xF0\x9F\x98\x80\""));
    CHECK(compacts("\"\\u0000\\ud800\"", "\"\xC0\x80\xED\xA0\x80\""));
}

static void bad_text_is_refused_at_its_line_and_column(void) {
    CHECK(refuses(" ", 1, 2, "empty"));
    CHECK(refuses("\n<!doctype html>", 2, 1, "HTML"));
    CHECK(refuses("{\"a\":1,\r\n \"\\u0061\":2}", 2, 2, "twice"));
    CHECK(refuses("{} x", 1, 4, "end of the document"));
    CHECK(refuses("[\"\xC3\xA9\" 1]", 1, 6, "`,` or `]`"));
    CHECK(refuses("[\"\xC0\x80\"]", 1, 3, "UTF-8"));
    CHECK(refuses("[\"\xED\xA0\x80\"]", 1, 3, "UTF-8"));
    CHECK(refuses("[\"\\x\"]", 1, 3, "escape"));
    CHECK(refuses("[01]", 1, 2, "zero"));
    CHECK(refuses("[1.]", 1, 4, "digit"));
    CHECK(refuses("[,]", 1, 2, "a value"));
    CHECK(refuses("[NaN]", 1, 2, "quotes"));
    CHECK(refuses("[1 /* ", 1, 4, "never ends"));
    CHECK(refuses("{\"a\":\"b", 1, 8, "cut short"));
}

static void a_repeated_key_is_found_among_many_but_not_across_objects(void) {
    char members[1024] = "";
    for (int at = 0; at < 60; at++) {
        (void)sprintf(members + strlen(members), "\"k%d\":0,", at);
    }
    char text[4096];
    (void)sprintf(text, "{%s\"inner\":{%s\"last\":0},\"last\":0}", members, members);
    CHECK(compacts(text, text));
    (void)sprintf(text, "{%s\n\"k40\":0}", members);
    CHECK(refuses(text, 2, 1, "\"k40\""));
}

static bool nests(size_t depth) {
    char text[2 * STOA_MAX_DEPTH + 3] = "";
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return compacts(text, text);
}

static void nesting_stops_at_the_limit(void) {
    CHECK(nests(STOA_MAX_DEPTH));
    CHECK(!nests(STOA_MAX_DEPTH + 1) && context.error.status == STOA_ERROR_LIMIT);
}

static bool reads_as_strtod(const char *text) {
    double numbers[] = {stoa_number_read(text, strlen(text)), strtod(text, NULL)};
    uint64_t bits[2];
    memcpy(bits, numbers, sizeof bits);
    return bits[0] == bits[1];
}

static void numbers_have_the_bits_that_strtod_gives(void) {
    const char *edges[] = {"-0",    "0e999",  "9007199254740993",       "9007199254740993.01",
                           "1e23",  "5e-324", "1.7976931348623157e308", "4503599627370497.5",
                           "1e999", "1e-999", "0.30000000000000004",    "1e99999999999999999999"};
    for (size_t at = 0; at < sizeof edges / sizeof *edges; at++) {
        CHECK(reads_as_strtod(edges[at]));
    }
    char text[1024];
    (void)sprintf(text, "9007199254740993.%0900d", 1);
    CHECK(reads_as_strtod(text));
    uint64_t state = 1;
    for (int round = 0; round < 200000; round++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        (void)sprintf(text, "%llue%d", (unsigned long long)(state >> round % 16), round % 61 - 30);
        CHECK(reads_as_strtod(text));
    }
}

int main(void) {
    stoa_context_init(&context, NULL, 0);
    RUN(files_as_people_save_them_become_plain_json);
    RUN(each_character_has_one_spelling);
    RUN(bad_text_is_refused_at_its_line_and_column);
    RUN(a_repeated_key_is_found_among_many_but_not_across_objects);
    RUN(nesting_stops_at_the_limit);
    RUN(numbers_have_the_bits_that_strtod_gives);
    CHECK(context.bytes == 0);
    return 0;
}
