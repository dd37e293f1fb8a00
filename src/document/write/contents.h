// Decides what a document holds: which entities under which numbers, and which of their components.
#ifndef STOA_CONTENTS_H
#define STOA_CONTENTS_H

#include "world/world.h"

// Start with a zeroed one that has a world, and free it even after a failure.
typedef struct stoa_contents {
    stoa_world *world;
    bool skip_unsaveable;
    stoa_words slots;      // in the document's order
    stoa_words components; // all those to write, in order of name
    // Places in `slots`, plus one. An array is quicker for a whole world, and an index keeps the
    // cost of a few trees from growing with it.
    stoa_words number_array;
    stoa_index number_index;
    stoa_words lists;         // for each table, its part of `components`, then STOA_NO_COMPONENT
    stoa_index list_by_table; // where that starts, plus one
    stoa_index name_uses;     // of a scene: 1 for each Name, and also 2 for one that is repeated
} stoa_contents;

// Every entity in slot order, and the resources.
stoa_status stoa_contents_of_save(stoa_contents *contents);

// Some trees, or all for none, each entity before its children.
stoa_status stoa_contents_of_scene(stoa_contents *contents, const stoa_entity *roots,
                                   uint32_t count);

void stoa_contents_free(stoa_contents *contents);

// The number of an entity in the document, or 0.
static inline uint32_t stoa_contents_number(const stoa_contents *contents, uint32_t slot) {
    return slot < contents->number_array.count ? contents->number_array.items[slot]
                                               : stoa_index_find(&contents->number_index, slot);
}

// The Name of a listed entity if no other in the scene has it; else 0.
stoa_ref stoa_contents_name(const stoa_contents *contents, uint32_t slot);

#endif
