// Scenes, prefabs and saves: JSON documents of entities to spawn as a unit.
//
// A document takes three steps. Parsing checks syntax and structure, and gives a compact form that
// belongs to no world. Decoding checks that against one world's components, and gives a template.
// Instantiating copies the template's columns into the world, as often as wanted. A save is used
// once, so loading it is one step.
#ifndef STOA_PUBLIC_DOCUMENTS_H
#define STOA_PUBLIC_DOCUMENTS_H

#include "entities.h"

#define STOA_MAX_DOCUMENT_SIZE 536870912U

// The bytes of a document, and what to call it in messages.
typedef struct stoa_source {
    const char *label; // a path or a URL; NULL for none
    const void *bytes;
    uint32_t size;
} stoa_source;

// Both lists are bytes of JSON, except that in strings U+0000 is the bytes C0 80 and a lone
// surrogate has its three-byte form. They last as any list does: copy what you keep.
typedef struct stoa_parsed {
    stoa_list compact;
    // Of a scene: its "name", "properties" and "prefabs" as written, or null; the prefab names that
    // it "uses"; and the "names" (empty for none) and "parents" of its entities. If it has
    // "$siblings", then also all its "children", in attach order.
    // Of a prefab: an array of the names or URLs of the prefabs that it nests; empty for none.
    stoa_list outline;
} stoa_parsed;

// The text is UTF-8, or UTF-16 with a byte order mark, and may have comments and trailing commas.
// The world only lends its memory and its error.
stoa_status stoa_parse_scene(stoa_world *world, const stoa_source *text, stoa_parsed *parsed);
stoa_status stoa_parse_prefab(stoa_world *world, const stoa_source *text, stoa_parsed *parsed);
stoa_status stoa_parse_save(stoa_world *world, const stoa_source *text, stoa_parsed *parsed);

// Entities that are ready to spawn in one world, which frees any that outlive it.
typedef struct stoa_template stoa_template;

// A compact prefab, under the name that a scene or another prefab knows it by.
typedef struct stoa_named_prefab {
    stoa_ref name; // a string
    stoa_source source;
    const stoa_template *ready; // a prefab to use instead of `source`, unless it is NULL
} stoa_named_prefab;

typedef struct stoa_decode_options {
    // Every prefab that the document uses, those that a scene lists itself and those nested in
    // others included. The first of a name wins. One that contains itself is STOA_ERROR_DOCUMENT.
    const stoa_named_prefab *prefabs;
    uint32_t prefab_count;
    bool skip_unknown; // leave out unknown components and fields instead of failing
    bool migrated;     // the values of older versions have been rewritten: see stoa_find_outdated()
} stoa_decode_options;

// These take the compact form. `options` may be NULL. A scene's entities come first in its
// template, then the children of their prefabs. A prefab's are numbered from 1, each before its
// children, and its entity fields hold those numbers. A child with a "version" is a file of its
// own, in which they count from that child. A node with a "prefab" counts once, and the children of
// that prefab come last in the template, as in a scene.
stoa_status stoa_decode_scene(stoa_world *world, const stoa_source *compact,
                              const stoa_decode_options *options, stoa_template **result);
stoa_status stoa_decode_prefab(stoa_world *world, const stoa_source *compact,
                               const stoa_decode_options *options, stoa_template **result);

// Adds the text of a save to the world, all or nothing, and lists its entities in the file's order.
// One whose key is here already keeps its handle, and takes the file's components and parent.
// `options` may be NULL.
stoa_status stoa_load(stoa_world *world, const stoa_source *text,
                      const stoa_decode_options *options, stoa_list *entities);

// A value in a compact document that was written in an older version of its component.
typedef struct stoa_outdated {
    uint32_t start; // in bytes
    uint32_t size;
    stoa_component component;
    uint32_t version;
    uint32_t entity; // its number in the document; 0 for a resource; perhaps with STOA_IN_PATCH
} stoa_outdated;

// Marks a value of a "patch", which has only some of its fields.
#define STOA_IN_PATCH 0x40000000U

// Decoding or loading such a value is a STOA_ERROR_DOCUMENT that names the component. This lists
// them, for any of the formats, so that the caller can rewrite each and pass `migrated`.
// A value under an alias that several components share is listed once for each, whatever its
// version. Replace its member with one for each, under the full name.
stoa_status stoa_find_outdated(stoa_world *world, const stoa_source *compact, stoa_list *values);

// False once another component is registered, as the document's names may then mean other things.
bool stoa_template_is_current(const stoa_world *world, const stoa_template *source);

// NULL is ignored.
void stoa_template_destroy(stoa_world *world, stoa_template *source);

// Where the roots of an instance go.
typedef struct stoa_placement {
    stoa_entity parent;
    double offset[3]; // added to the position of each root's Transform or Transform2
} stoa_placement;

// Spawns a template's entities, all or none, and lists them in its order. `placement` may be NULL.
stoa_status stoa_instantiate(stoa_world *world, stoa_template *source,
                             const stoa_placement *placement, stoa_list *entities);

#endif
