// The public calls that turn text into compact documents, and the outline of a scene.
#include "base/unicode.h"
#include "document/json/compact.h"
#include "document/json/printer.h"
#include "document/read/document.h"
#include "world/world.h"

static void print_span(stoa_printer *printer, stoa_span value, const char *absent) {
    if (value.size > 0) {
        stoa_print_raw(printer, value.text, value.size);
    } else {
        stoa_print_word(printer, absent);
    }
}

static bool lacks_versions(stoa_span prefab) {
    static const char wanted[] = "\"versions\"";
    if (!stoa_span_starts(prefab, '{') || prefab.size == 2) {
        return false;
    }
    stoa_span key;
    stoa_span value;
    while (stoa_span_next_member(&prefab, &key, &value)) {
        if (key.size == sizeof wanted - 1 && stoa_equal_ignoring_case(wanted, key.text, key.size)) {
            return false;
        }
    }
    return true;
}

// An inline prefab becomes a document of its own, so it takes the scene's versions with it.
static void print_prefabs(stoa_printer *printer, stoa_span prefabs, stoa_span versions) {
    if (versions.size == 0 || prefabs.size == 0) {
        print_span(printer, prefabs, "null");
        return;
    }
    stoa_print_open(printer, NULL, '{');
    stoa_span name;
    stoa_span prefab;
    while (stoa_span_next_member(&prefabs, &name, &prefab)) {
        stoa_print_raw(printer, name.text, name.size + 1); // with its colon
        if (lacks_versions(prefab)) {
            stoa_print_open(printer, NULL, '{');
            stoa_print_name(printer, "versions");
            stoa_print_raw(printer, versions.text, versions.size);
            stoa_print_raw(printer, prefab.text + 1, prefab.size - 2);
            stoa_print_close(printer, '}');
        } else {
            stoa_print_raw(printer, prefab.text, prefab.size);
        }
    }
    stoa_print_close(printer, '}');
}

static void print_uses(stoa_printer *printer, const char *key, const stoa_document *document) {
    stoa_print_open(printer, key, '[');
    for (uint32_t at = 0; at < document->prefab_texts.count; at++) {
        print_span(printer, document->prefab_texts.items[at], "");
    }
    stoa_print_close(printer, ']');
}

// See stoa_parsed.
static void print_outline(stoa_printer *printer, const stoa_document *scene) {
    stoa_print_open(printer, NULL, '{');
    stoa_print_name(printer, "name");
    print_span(printer, scene->members[STOA_KEY_NAME], "null");
    stoa_print_name(printer, "properties");
    print_span(printer, scene->members[STOA_KEY_PROPERTIES], "null");
    stoa_print_name(printer, "prefabs");
    print_prefabs(printer, scene->members[STOA_KEY_PREFABS], scene->members[STOA_KEY_VERSIONS]);
    print_uses(printer, "uses", scene);
    stoa_print_open(printer, "names", '[');
    for (uint32_t at = 0; at < scene->entities.count; at++) {
        print_span(printer, scene->entities.items[at].scene.name_text, "\"\"");
    }
    stoa_print_close(printer, ']');
    stoa_print_open(printer, "parents", '[');
    for (uint32_t at = 0; at < scene->entities.count; at++) {
        stoa_print_integer(printer, scene->entities.items[at].parent);
    }
    stoa_print_close(printer, ']');
    if (scene->members[STOA_KEY_SIBLINGS].size > 0) {
        stoa_print_open(printer, "children", '[');
        for (uint32_t at = 0; at < scene->children.count; at++) {
            stoa_print_integer(printer, scene->children.items[at]);
        }
        stoa_print_close(printer, ']');
    }
    stoa_print_close(printer, '}');
}

static stoa_status parse(stoa_world *world, const stoa_source *text, stoa_document_format format,
                         stoa_parsed *parsed) {
    stoa_document document = stoa_document_of(&world->schema, text);
    stoa_printer outline = {.context = &world->context};
    stoa_bytes bytes = {0};
    *parsed = (stoa_parsed){0};
    stoa_status status = stoa_json_compact(&world->context, text, &bytes);
    uint32_t size = bytes.count;
    if (status == STOA_OK) {
        status = stoa_document_read(&document, format, &(stoa_source){NULL, bytes.items, size});
    }
    if (status == STOA_OK && format == STOA_FORMAT_SCENE) {
        print_outline(&outline, &document);
        status = outline.status;
    } else if (status == STOA_OK && document.prefab_texts.count > 0) {
        print_uses(&outline, NULL, &document);
        status = outline.status;
    }
    stoa_document_close(&document);
    if (status == STOA_OK && outline.text.count > 0) {
        status = stoa_bytes_append(&world->context, &bytes, outline.text.items, outline.text.count);
    }
    STOA_FREE(&world->context, outline.text);
    if (status != STOA_OK) {
        STOA_FREE(&world->context, bytes);
        return status;
    }
    *parsed = (stoa_parsed){{bytes.items, size}, {bytes.items + size, bytes.count - size}};
    // The buffer becomes the world's list, which saves a copy.
    STOA_FREE(&world->context, world->list);
    world->list = bytes;
    world->list.count = 0;
    return STOA_OK;
}

stoa_status stoa_parse_scene(stoa_world *world, const stoa_source *text, stoa_parsed *parsed) {
    return parse(world, text, STOA_FORMAT_SCENE, parsed);
}

stoa_status stoa_parse_prefab(stoa_world *world, const stoa_source *text, stoa_parsed *parsed) {
    return parse(world, text, STOA_FORMAT_PREFAB, parsed);
}

stoa_status stoa_parse_save(stoa_world *world, const stoa_source *text, stoa_parsed *parsed) {
    return parse(world, text, STOA_FORMAT_SAVE, parsed);
}
