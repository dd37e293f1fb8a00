// What the three formats share once they are read: messages, strings, and finding entities.
#include "document/read/document.h"

#include "base/format.h"
#include "document/json/compact.h"
#include "document/json/pointer.h"
#include "document/json/tree.h"
#include "document/read/formats.h"
#include "schema/heap.h"

#include <stdarg.h>
#include <string.h>

stoa_document stoa_document_of(stoa_schema *schema, const stoa_source *source) {
    return (stoa_document){
        .schema = schema, .label = stoa_label_of(source), .arena = {.context = schema->context}};
}

void stoa_document_close(stoa_document *document) {
    stoa_context *context = document->schema->context;
    stoa_document_forget(document);
    stoa_arena_free(&document->arena);
    stoa_names_free(document->schema, &document->names);
    stoa_names_free(document->schema, &document->prefab_names);
    stoa_index_free(context, &document->number_by_id);
    STOA_FREE(context, document->held);
    STOA_FREE(context, document->entities);
    STOA_FREE(context, document->children);
    STOA_FREE(context, document->prefab_texts);
    STOA_FREE(context, document->bases);
}

// Children that only name their parent come after those that it lists.
static stoa_status list_other_children(stoa_document *document) {
    for (uint32_t at = 0; at < document->entities.count; at++) {
        const stoa_document_entity *entity = &document->entities.items[at];
        if (entity->parent != 0 && !entity->is_listed) {
            STOA_TRY(STOA_RESERVE(document->schema->context, document->children, 1));
            document->children.items[document->children.count++] = at + 1;
        }
    }
    return STOA_OK;
}

// Each climb marks its way and stops at an earlier one's, so the whole search is linear.
static stoa_status check_no_cycle(stoa_document *document) {
    stoa_document_entity *entities = document->entities.items;
    for (uint32_t at = 0; at < document->children.count; at++) {
        uint32_t start = document->children.items[at];
        uint32_t number = start;
        while (number != 0 && entities[number - 1].mark == 0) {
            entities[number - 1].mark = start;
            number = entities[number - 1].parent;
        }
        if (number != 0 && entities[number - 1].mark == start) {
            document->current = number;
            return stoa_document_fail(document, entities[number - 1].parent_text,
                                      STOA_ERROR_DOCUMENT,
                                      "its parents are circular: they lead back to it. Make one of "
                                      "them a root.");
        }
    }
    return STOA_OK;
}

stoa_status stoa_document_read(stoa_document *document, stoa_document_format format,
                               const stoa_source *compact) {
    stoa_span text = {compact->bytes, compact->size};
    document->format = format;
    document->text = text;
    if (format == STOA_FORMAT_SCENE) {
        STOA_TRY(stoa_read_scene(document, text));
    } else if (format == STOA_FORMAT_PREFAB) {
        STOA_TRY(stoa_read_prefab(document, text));
    } else {
        STOA_TRY(stoa_read_save(document, text));
    }
    document->current = 0;
    STOA_TRY(list_other_children(document));
    return check_no_cycle(document);
}

uint32_t stoa_document_find(const stoa_document *document, uint64_t number, stoa_ref name) {
    if (name != 0) {
        return stoa_names_find(&document->names, name);
    }
    if (document->format == STOA_FORMAT_SAVE) {
        return stoa_find_id(document, number);
    }
    uint32_t first = 1;
    uint32_t size = document->entities.count;
    if (document->format == STOA_FORMAT_PREFAB) {
        first = document->entities.items[document->current - 1].prefab.file;
        size = document->entities.items[first - 1].prefab.size;
    }
    return number >= 1 && number <= size ? first - 1 + (uint32_t)number : 0;
}

static void describe_current(const stoa_document *document, char *place, size_t capacity) {
    uint32_t number = document->current;
    const stoa_document_entity *entity =
        number <= document->entities.count ? &document->entities.items[number - 1] : NULL;
    if (entity && entity->name != 0) {
        stoa_format(place, capacity, ", entity %u (\"%.60s\")", number,
                    stoa_text_of(document->schema, entity->name));
    } else if (entity && document->format == STOA_FORMAT_SAVE && entity->save.id != 0) {
        stoa_format(place, capacity, ", entity %u (id %llu)", number,
                    (unsigned long long)entity->save.id);
    } else if (number > 1 || document->format != STOA_FORMAT_PREFAB) {
        stoa_format(place, capacity, ", entity %u", number);
    }
}

stoa_status stoa_document_fail(const stoa_document *document, stoa_span part, stoa_status status,
                               const char *format, ...) {
    stoa_context *context = document->schema->context;
    char place[128] = "";
    if (document->current != 0) {
        describe_current(document, place, sizeof place);
    }
    char reason[sizeof context->error.message];
    va_list arguments;
    va_start(arguments, format);
    stoa_format_list(reason, sizeof reason, format, arguments);
    va_end(arguments);
    stoa_record_failure(context, status, "%.200s%s: %s", document->label, place, reason);
    stoa_pointer pointer = stoa_pointer_to(document->text, part);
    stoa_pointer_blame(&context->error, document->label, &pointer);
    return status;
}

stoa_status stoa_document_intern(stoa_document *document, stoa_type type, const void *content,
                                 uint32_t size, void *ref) {
    stoa_ref made;
    STOA_TRY(STOA_RESERVE(document->schema->context, document->held, 1));
    STOA_TRY(stoa_heap_make(document->schema, type, content, size, &made));
    document->held.items[document->held.count++] = made;
    memcpy(ref, &made, sizeof made);
    return STOA_OK;
}

// Compact text spells U+0000 as C0 80.
stoa_status stoa_document_intern_string(stoa_document *document, stoa_type type, const char *string,
                                        void *ref) {
    uint32_t size = 0;
    bool has_zero = false;
    for (; string[size] != '\0'; size++) {
        has_zero |= (uint8_t)string[size] == 0xC0;
    }
    if (!has_zero) {
        return stoa_document_intern(document, type, string, size, ref);
    }
    char *restored = stoa_arena_take(&document->arena, size);
    if (!restored) {
        return STOA_ERROR_LIMIT;
    }
    uint32_t kept = 0;
    for (uint32_t at = 0; at < size; at++) {
        bool is_zero = (uint8_t)string[at] == 0xC0;
        restored[kept++] = (char)(is_zero ? 0 : string[at]);
        at += is_zero;
    }
    return stoa_document_intern(document, type, restored, kept, ref);
}

stoa_status stoa_document_intern_span(stoa_document *document, stoa_span string, stoa_ref *ref) {
    *ref = 0;
    if (!stoa_span_starts(string, '"')) {
        return STOA_OK;
    }
    cJSON *node;
    STOA_TRY(stoa_tree_build(&document->arena, string.text, string.size, &node));
    return stoa_document_intern_string(document, STOA_STRING, node->valuestring, ref);
}

void stoa_document_forget(stoa_document *document) {
    while (document->held.count > 0) {
        stoa_heap_release(document->schema, document->held.items[--document->held.count]);
    }
    stoa_arena_reset(&document->arena);
}
