// The structure of a scene, a prefab or a save: who is in it and under whom, whatever the world.
//
// All three are read into the same list of entities, numbered from 1 in the order of the text.
// Components stay text until they are decoded.
#ifndef STOA_DOCUMENT_H
#define STOA_DOCUMENT_H

#include "document/json/arena.h"
#include "document/json/span.h"
#include "document/read/names.h"
#include "stoa/documents.h"

// The latest version of all three formats. Each only adds to the one before.
#define STOA_FORMAT_VERSION 2U

typedef enum stoa_document_format {
    STOA_FORMAT_SCENE,
    STOA_FORMAT_PREFAB,
    STOA_FORMAT_SAVE
} stoa_document_format;

// The members that the objects of the formats have, the commonest first.
typedef enum stoa_key {
    STOA_KEY_ID,
    STOA_KEY_COMPONENTS,
    STOA_KEY_PARENT,
    STOA_KEY_CHILDREN,
    STOA_KEY_NAME,
    STOA_KEY_KEY,
    STOA_KEY_PREFAB,
    STOA_KEY_PATCH,
    STOA_KEY_VERSION,
    STOA_KEY_VERSIONS,
    STOA_KEY_ENTITIES,
    STOA_KEY_RESOURCES,
    STOA_KEY_PROPERTIES,
    STOA_KEY_PREFABS,
    STOA_KEY_SIBLINGS,
    STOA_KEY_COUNT
} stoa_key;

typedef struct stoa_document_entity {
    stoa_span components;
    stoa_span parent_text;
    uint32_t parent; // a number; 0 for none
    stoa_ref name;   // or key, in a save; borrowed from `names`; 0 for none
    uint32_t mark;   // of the search for cycles, and then for repeated links
    bool is_listed;  // in its parent's "children" in a save, or in a scene's "$siblings"
    union {
        struct {
            stoa_span name_text;
        } scene;
        struct {
            stoa_span versions; // its own, or else its parent's
            uint32_t file;      // the nearest entity at or above it that is a file's root
            uint32_t size;      // of its tree
        } prefab;
        struct {
            uint64_t id;
            stoa_span children;
        } save;
    };
} stoa_document_entity;

// The prefab that an entity of a scene or of another prefab starts from.
typedef struct stoa_document_base {
    uint32_t prefab; // a number in `prefab_names`; 0 for none
    stoa_span patch;
} stoa_document_base;

typedef struct stoa_document {
    stoa_schema *schema;
    const char *label;
    stoa_document_format format;
    stoa_span text;
    stoa_span members[STOA_KEY_COUNT];         // of a scene or a save as a whole
    STOA_ARRAY(stoa_document_entity) entities; // by number, less one
    stoa_words children;                       // all that have a parent, in attach order
    stoa_names names;                          // of entities, with their numbers

    uint32_t current; // the entity that messages name, or 0
    stoa_arena arena; // for its trees and decoded values
    stoa_words held;  // the refs that those values borrow

    stoa_names prefab_names;              // that it uses, numbered from 1
    STOA_ARRAY(stoa_span) prefab_texts;   // the same, as written
    STOA_ARRAY(stoa_document_base) bases; // by number, less one, up to the last that has one

    // Most saves count their ids up by one, and those need no index.
    uint32_t counted;        // how many of the first entities do so
    stoa_index number_by_id; // of the others
} stoa_document;

// A document with nothing read yet. Close it whatever happens next.
stoa_document stoa_document_of(stoa_schema *schema, const stoa_source *source);
void stoa_document_close(stoa_document *document);

// Reads compact text, and checks everything but the components.
stoa_status stoa_document_read(stoa_document *document, stoa_document_format format,
                               const stoa_source *compact);

// Makes an entity the current one.
static inline stoa_document_entity *stoa_document_visit(stoa_document *document, uint32_t number) {
    document->current = number;
    return &document->entities.items[number - 1];
}

// The entity that the current one means by a name, or else by a number or an id; 0 for none.
uint32_t stoa_document_find(const stoa_document *document, uint64_t number, stoa_ref name);

// Records a failure in a part of the text, whose message is the file, the current entity and then
// this. Returns `status`.
STOA_COLD stoa_status stoa_document_fail(const stoa_document *document, stoa_span part,
                                         stoa_status status, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// The part, for a failure that has none or whose caller will say which.
#define STOA_WHOLE ((stoa_span){0})

// These intern some content, a string or key of a tree, and the string in a span (0 if it holds
// none). Each writes a ref that lasts until stoa_document_forget().
stoa_status stoa_document_intern(stoa_document *document, stoa_type type, const void *content,
                                 uint32_t size, void *ref);
stoa_status stoa_document_intern_string(stoa_document *document, stoa_type type, const char *string,
                                        void *ref);
stoa_status stoa_document_intern_span(stoa_document *document, stoa_span string, stoa_ref *ref);

// Lets go of those refs, and of all that is in the arena.
void stoa_document_forget(stoa_document *document);

#endif
