// Compiles cJSON with its functions private, its memory from an arena and our reader of numbers.
#include "base/number.h"
#include "document/json/arena.h"
#include "document/json/span.h"
#include "stoa/components.h"

// Whatever cJSON includes must come before the macros below.
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CJSON_NESTING_LIMIT STOA_MAX_DEPTH

// cJSON marks its functions with an attribute. Reading that as `static` lets a program link a copy
// of its own beside this one.
#define CJSON_API_VISIBILITY
#define __attribute__(list) static // NOLINT(bugprone-reserved-identifier)
#include <cJSON.h>
#undef __attribute__
#undef CJSON_PUBLIC
#define CJSON_PUBLIC(type) static type
#define cJSON_Duplicate_rec stoa_tree_duplicate

#include "document/json/tree.h"

// From here up, a double cannot hold every whole number.
#define LEAST_LARGE 0x1p53

enum {
    // An outline builds any value with no more text than this.
    LONGEST_BUILT = 4096
};

typedef struct builder {
    stoa_arena *arena;
    bool out_of_memory; // which cJSON does not tell from bad syntax
} builder;

// cJSON passes its allocator nothing but a size. This is set only within stoa_tree_build().
#if defined(__wasm__) && !defined(__wasm_atomics__)
static builder *current; // there is one thread, and the linker refuses thread-local storage
#else
static _Thread_local builder *current;
#endif

static void *take(size_t size) {
    void *piece = stoa_arena_take(current->arena, size);
    current->out_of_memory |= !piece;
    return piece;
}

static void leave_to_arena(void *piece) {
    (void)piece;
}

// A large number may be an id, so its exact value goes where a number has no use for a string.
STOA_COLD static void keep_exact(cJSON *node, const char *text, size_t size) {
    uint64_t *whole = take(sizeof *whole);
    if (whole && !stoa_number_read_whole(text, size, whole)) {
        *whole = 0;
    }
    node->valuestring = (char *)whole;
}

// cJSON hands over a copy of just the number.
static double read_number(cJSON *node, const char *text, char **end) {
    size_t size = 0;
    while (text[size] != '\0') {
        size++;
    }
    *end = (char *)text + size;
    double number = stoa_number_read(text, size);
    if (number >= LEAST_LARGE) {
        keep_exact(node, text, size);
    }
    return number;
}

// cJSON tries the three words on every value, and a call for each would be most of its time.
static inline int compare_prefix(const char *left, const char *right, size_t size) {
    return *left != *right ? 1 : strncmp(left, right, size);
}

#undef strncmp
#define malloc take
#define free leave_to_arena
#define strtod(text, end) read_number(item, text, end) // the node that cJSON is filling
#define strncmp compare_prefix
#include <cJSON.c> // NOLINT(bugprone-suspicious-include)

// An array that is still text keeps it in the members that an array has no use for.
static stoa_span unbuilt_text(const cJSON *node) {
    return (stoa_span){node->valuestring, node->type == cJSON_Array ? (uint32_t)node->valueint : 0};
}

uint32_t stoa_tree_length(const cJSON *node) {
    uint32_t length = 0;
    stoa_span element;
    for (stoa_span rest = unbuilt_text(node); stoa_span_next(&rest, &element);) {
        length++;
    }
    for (const cJSON *child = node->child; child; child = child->next) {
        length++;
    }
    return length;
}

uint64_t stoa_tree_whole(const cJSON *node) {
    uint64_t whole = 0;
    if (node->type != cJSON_Number || node->valuedouble < 0) {
        return 0;
    }
    if (node->valuedouble < LEAST_LARGE) {
        return (uint64_t)node->valuedouble;
    }
    memcpy(&whole, node->valuestring, sizeof whole);
    return whole;
}

// The inner parser, because the public one writes its error to a global.
stoa_status stoa_tree_build(stoa_arena *arena, const char *text, size_t size, cJSON **tree) {
    builder work = {.arena = arena};
    parse_buffer buffer = {
        .content = (const unsigned char *)text,
        .length = size,
        .hooks = {.allocate = take, .deallocate = leave_to_arena},
    };
    current = &work;
    *tree = cJSON_New_Item(&buffer.hooks);
    bool parsed = *tree && parse_value(*tree, &buffer);
    current = NULL;
    if (work.out_of_memory) {
        return STOA_ERROR_LIMIT;
    }
    if (parsed) {
        return STOA_OK;
    }
    return STOA_FAIL(arena->context, STOA_ERROR_DOCUMENT,
                     "These bytes are not a compact document. Parse the text first.");
}

stoa_status stoa_tree_outline(stoa_arena *arena, stoa_span text, cJSON **tree) {
    bool is_array = stoa_span_starts(text, '[');
    if (text.size <= LONGEST_BUILT || !(is_array || stoa_span_starts(text, '{'))) {
        return stoa_tree_build(arena, text.text, text.size, tree);
    }
    STOA_TRY(stoa_tree_build(arena, is_array ? "[]" : "{}", 2, tree));
    if (is_array) {
        (*tree)->valuestring = (char *)text.text;
        (*tree)->valueint = (int)text.size;
        return STOA_OK;
    }
    stoa_span key;
    stoa_span value;
    for (cJSON **link = &(*tree)->child; stoa_span_next_member(&text, &key, &value);
         link = &(*link)->next) {
        cJSON *name;
        STOA_TRY(stoa_tree_build(arena, key.text, key.size, &name));
        STOA_TRY(stoa_tree_outline(arena, value, link));
        (*link)->string = name->valuestring;
    }
    return STOA_OK;
}

// A long array is nearly always of numbers, and those need no parser.
static stoa_status build_element(stoa_arena *arena, stoa_span text, cJSON **node) {
    bool is_number = text.text[0] >= '-' && text.text[0] <= '9';
    double number = is_number ? stoa_number_read(text.text, text.size) : 0;
    if (!is_number || number >= LEAST_LARGE) {
        return stoa_tree_outline(arena, text, node);
    }
    *node = stoa_arena_take(arena, sizeof **node);
    if (!*node) {
        return STOA_ERROR_LIMIT;
    }
    **node = (cJSON){.type = cJSON_Number, .valuedouble = number};
    return STOA_OK;
}

stoa_status stoa_tree_next(stoa_arena *arena, stoa_children *children) {
    if (!children->current) {
        children->rest = unbuilt_text(children->parent);
    }
    if (children->rest.size == 0) {
        children->current = children->current ? children->current->next : children->parent->child;
        return STOA_OK;
    }
    // A block that was added meanwhile is larger, and the later elements use that one.
    if (children->current && children->before.latest == arena->latest) {
        *arena = children->before;
    }
    children->before = *arena;
    stoa_span element;
    cJSON *node = NULL;
    if (stoa_span_next(&children->rest, &element)) {
        STOA_TRY(build_element(arena, element, &node));
    }
    children->current = node;
    return STOA_OK;
}
