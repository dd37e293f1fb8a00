// The readers of the three formats, and the rules for objects that they share.
#ifndef STOA_FORMATS_H
#define STOA_FORMATS_H

#include "document/read/document.h"

// These fill a document's entities and their parents.
stoa_status stoa_read_scene(stoa_document *scene, stoa_span text);
stoa_status stoa_read_prefab(stoa_document *prefab, stoa_span text);
stoa_status stoa_read_save(stoa_document *save, stoa_span text);

// The number of the entity that has an id in a save, or 0.
uint32_t stoa_find_id(const stoa_document *save, uint64_t id);

// What an object of a format may hold.
typedef struct stoa_object_rules {
    const char *noun;    // "a scene"
    const char *listing; // the members, as a message lists them
    uint32_t keys;       // a bit for each stoa_key
    bool needs_version;
} stoa_object_rules;

// Fills `values` by stoa_key, and checks any "version". Keys match in any case. Others are a
// failure, unless they start with `$`.
stoa_status stoa_read_object(stoa_document *document, stoa_span object,
                             const stoa_object_rules *rules, stoa_span *values);

// Appends an entity of a scene or a save, makes it current, and reads its object.
stoa_status stoa_read_entity(stoa_document *document, stoa_span object,
                             const stoa_object_rules *rules, stoa_span *values);

// Gives the current entity the name or the key in a span, unless that is empty.
stoa_status stoa_read_name(stoa_document *document, stoa_span text);

// Notes the "prefab" and the "patch" among the members of the current entity, which is the last.
stoa_status stoa_read_base(stoa_document *document, const stoa_span *values);

#endif
