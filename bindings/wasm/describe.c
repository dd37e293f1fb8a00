/* A build-time module that hands the rows of table.def to npm/declarations.js. Being wasm32 too,
 * it sees the same offsets and sizes as stoa.wasm. */
#include "host.h"

#include <stddef.h>
#include <stdint.h>

typedef struct described_row {
    const char *text; /* a constant's name, or a function's row as it was written */
    double value;
} described_row;

#define FUNCTION(...) {#__VA_ARGS__, 0},
#define FREE_FUNCTION(...) {#__VA_ARGS__, 0},
#define OFFSET(name, type, member) {#name, (double)offsetof(type, member)},
#define CONSTANT(name, value) {#name, (double)(value)},

static const described_row described_rows[] = {
#include "table.def"
    {NULL, 0},
};

#define TEXT(name) #name ": t.string, "
#define TAG(name) #name ": undefined, "
#define RECORD(name) #name ": { "
#define FLOAT(name, initial) #name ": t.f32(" #initial "), "
#define END() "}, "

/* The types of the built-in components, as the members of a TypeScript object. */
__attribute__((export_name("built_ins"))) const char *describe_built_ins(void);

const char *describe_built_ins(void) {
    return
#include "schema/built_ins.def"
        ;
}

/* The text of a row, or NULL for the one after the last. */
__attribute__((export_name("row_text"))) const char *describe_row_text(uint32_t index);
__attribute__((export_name("row_value"))) double describe_row_value(uint32_t index);

const char *describe_row_text(uint32_t index) {
    return described_rows[index].text;
}

double describe_row_value(uint32_t index) {
    return described_rows[index].value;
}
