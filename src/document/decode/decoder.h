// Decodes the "components" of a document's entities into the parts of one world.
#ifndef STOA_DECODER_H
#define STOA_DECODER_H

#include "document/decode/versions.h"
#include "document/json/pointer.h"
#include "document/json/tree.h"
#include "document/spawn/template.h"

// One decoder may serve several documents in turn.
typedef struct stoa_decoder {
    stoa_schema *schema;
    stoa_decode_options options;
    stoa_names meanings; // of the component names met so far
    stoa_names unknown;
    const char *unknown_label; // where the first of those is, unless they are skipped
    stoa_pointer unknown_pointer;
    uint32_t relations_met; // how many values of them

    stoa_document *document;
    stoa_versions versions;
    const stoa_entity *handles; // of its entities, by number less one; NULL for template handles
    stoa_part_list parts;       // of the latest entity
    stoa_part_list patched;     // those of them that its "patch" gives

    // The component being decoded, and its name in the file, for messages.
    stoa_span object; // that it is a member of
    const cJSON *member;
    stoa_component component;
    const char *component_name;
    bool is_foreign; // that name is the other engine's
    bool is_patch;
} stoa_decoder;

// `options` may be NULL.
stoa_decoder stoa_decoder_of(stoa_schema *schema, const stoa_decode_options *options);
void stoa_decoder_free(stoa_decoder *decoder);

// Replaces `parts`, whose values last until the next call. Unknown components are only noted.
stoa_status stoa_decode_components(stoa_decoder *decoder, stoa_span components);

// Adds to `parts` the values that a "patch" makes of them, or else of those in the spawn of a
// prefab's root, which must outlast them.
stoa_status stoa_decode_patch(stoa_decoder *decoder, stoa_span patch, const stoa_command *root);

// Adds a prepared block to `blocks` for each known resource. They are the caller's, even on
// failure.
stoa_status stoa_decode_resources(stoa_decoder *decoder, stoa_span resources, stoa_store *store,
                                  stoa_resource_blocks *blocks);

// Fails with the names of all the unknown components, if there were any that may not be skipped.
stoa_status stoa_decoder_check_known(stoa_decoder *decoder, const char *label);

// A node, and the way to it from the component.
typedef struct stoa_path {
    const struct stoa_path *outer; // NULL for the component itself
    const cJSON *node;
    uint32_t index; // in an array
} stoa_path;

// Overwrites the parts of `value` that the node gives. Start it from the type's defaults, or
// for a patch from the value to change.
stoa_status stoa_decode_value(stoa_decoder *decoder, stoa_type type, const stoa_path *path,
                              uint8_t *value);

// The number of the entity that a name or a whole number means; 0 for none.
stoa_status stoa_decode_reference(stoa_decoder *decoder, const cJSON *node, uint32_t *number);

// Checks the targets in a value of a relation that has been decoded.
stoa_status stoa_decode_check_links(stoa_decoder *decoder, const stoa_path *path);

// The pointer to the component being decoded, and on along a path in it, which may be NULL.
STOA_COLD stoa_pointer stoa_decoder_pointer(const stoa_decoder *decoder, const stoa_path *path);

// Gives a failure the place of the component being decoded, unless it has one. Returns `status`.
STOA_COLD stoa_status stoa_decoder_blame(const stoa_decoder *decoder, stoa_status status);

// These record a STOA_ERROR_SHAPE that says where a value is wrong and why, and return it.
STOA_COLD stoa_status stoa_mismatch(const stoa_decoder *decoder, const stoa_path *path,
                                    const char *format, ...) __attribute__((format(printf, 3, 4)));
STOA_COLD stoa_status stoa_mismatch_type(const stoa_decoder *decoder, const stoa_path *path,
                                         stoa_type expected);
STOA_COLD stoa_status stoa_mismatch_node(const stoa_decoder *decoder, const stoa_path *path,
                                         const char *reason);
STOA_COLD stoa_status stoa_mismatch_field(const stoa_decoder *decoder, const stoa_path *path,
                                          const stoa_type_info *record);

#endif
