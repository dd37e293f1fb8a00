// The entities and resources of a save, decoded and waiting to enter a world as one change.
#ifndef STOA_ARRIVALS_H
#define STOA_ARRIVALS_H

#include "document/manifest.h"
#include "document/template.h"

typedef struct stoa_arriving_resource {
    stoa_component component;
    uint8_t *block; // prepared; NULL once installed
} stoa_arriving_resource;

// Templates serve as column storage here: their rows and values hold the world's own handles.
typedef struct stoa_arrivals {
    stoa_world *world;
    stoa_entity *handles; // by number in the manifest, less one; the world's list
    uint32_t fresh_count;
    stoa_template *fresh; // the entities that get a new slot
    // An edit for each whose key is in the world already. It owns its refs.
    stoa_bytes returning;
    STOA_ARRAY(stoa_arriving_resource) resources;
    STOA_ARRAY(stoa_part) parts; // room for the parts of such an edit
} stoa_arrivals;

// Settles every entity's handle, and issues none. Close the arrivals even if this fails.
stoa_status stoa_arrivals_open(stoa_world *world, const stoa_manifest *manifest,
                               stoa_arrivals *arrivals);
void stoa_arrivals_close(stoa_arrivals *arrivals);

// These copy parts, which have values and ascend by component.
stoa_status stoa_arrivals_add(stoa_arrivals *arrivals, uint32_t number, const stoa_part *parts,
                              uint32_t count);
stoa_status stoa_arrivals_add_resources(stoa_arrivals *arrivals, const stoa_part *parts,
                                        uint32_t count);

// Changes the world, wholly or not at all.
stoa_status stoa_arrivals_admit(stoa_arrivals *arrivals, const stoa_manifest *manifest);

#endif
