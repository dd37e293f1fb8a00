// Sets up a schema with the built-in components, and frees it.
#include "schema/schema.h"

#include "schema/component.h"
#include "schema/heap.h"
#include "schema/type.h"

#include <string.h>

enum {
    MOST_FIELDS = 4,
    NAME_SIZE = 32
};

typedef struct built_in_row {
    const char *name; // NULL ends a record
    stoa_kind kind;
    float initial;
} built_in_row;

#define TEXT(name) {#name, STOA_KIND_STRING, 0},
#define TAG(name) {#name, STOA_KIND_TAG, 0},
#define RECORD(name) {#name, STOA_KIND_RECORD, 0},
#define FLOAT(name, initial) {#name, STOA_KIND_F32, initial},
#define END() {NULL, STOA_KIND_TAG, 0},

static const built_in_row built_in_rows[] = {
#include "schema/built_ins.def"
    END()};

// Declares the type that starts at `*next`, and moves past it.
static stoa_status declare(stoa_schema *schema, const built_in_row **next, stoa_type *type) {
    const built_in_row *row = (*next)++;
    if (row->kind != STOA_KIND_RECORD) {
        // The id of a plain type is its kind.
        *type = row->kind;
        return row->initial != 0 ? stoa_types_default(schema, *type, &row->initial, type) : STOA_OK;
    }
    stoa_field fields[MOST_FIELDS];
    uint32_t count = 0;
    for (; (*next)->name; count++) {
        fields[count].name = (*next)->name;
        STOA_TRY(declare(schema, next, &fields[count].type));
    }
    (*next)++;
    return stoa_types_record(schema, fields, count, type);
}

stoa_status stoa_schema_init(stoa_schema *schema, stoa_context *context) {
    *schema = (stoa_schema){.context = context};
    STOA_TRY(stoa_heap_init(schema));
    STOA_TRY(stoa_types_init(schema));
    for (const built_in_row *row = built_in_rows; row->name;) {
        char name[NAME_SIZE] = "stoa/";
        memcpy(name + strlen(name), row->name, strlen(row->name));
        stoa_type type;
        stoa_component component;
        STOA_TRY(declare(schema, &row, &type));
        STOA_TRY(stoa_components_add(schema, name, type, NULL, &component));
    }
    return STOA_OK;
}

void stoa_schema_free(stoa_schema *schema) {
    stoa_components_free(schema);
    stoa_heap_free(schema);
    stoa_types_free(schema);
}
