// Types, variable-length values and components.
//
// A value crosses this interface "packed": laid out as the C struct with the same members, so a
// record of two STOA_F32 is a struct of two floats. Tables store each leaf in its own column.
#ifndef STOA_PUBLIC_COMPONENTS_H
#define STOA_PUBLIC_COMPONENTS_H

#include "world.h"

// The built-in ones included.
#define STOA_MAX_COMPONENTS 4097U
// The most bytes in the value of an entity or an event, and in an item of a list or a map.
#define STOA_MAX_VALUE_SIZE 65536U
// The most in any type. A component between the two sizes can only be a resource.
#define STOA_MAX_RESOURCE_SIZE 536870912U
#define STOA_MAX_ARRAY_LENGTH 67108864U
// How deeply types, JSON values and documents may nest.
#define STOA_MAX_DEPTH 512U

// A type in one world. Equal types have equal ids.
typedef uint32_t stoa_type;

// The types that every world has.
enum {
    STOA_TAG, // no value
    STOA_F32,
    STOA_F64,
    STOA_I8,
    STOA_U8,
    STOA_I16,
    STOA_U16,
    STOA_I32,
    STOA_U32,
    STOA_BOOL,   // one byte; anything but zero is true
    STOA_ENTITY, // a stoa_entity
    STOA_STRING, // a stoa_ref to UTF-8, in which lone surrogates are allowed
    STOA_OBJECT, // a stoa_ref that stands for something the host owns
    STOA_JSON,   // a stoa_ref to one of the five types below; 0 is null
    STOA_JSON_BOOL,
    STOA_JSON_NUMBER,
    STOA_JSON_STRING,
    STOA_JSON_ARRAY,  // a list of STOA_JSON
    STOA_JSON_OBJECT, // a map of STOA_JSON
};

// A field of a record.
typedef struct stoa_field {
    const char *name;
    stoa_type type;
} stoa_field;

// The number, bool or string type `base` with the packed `value` as its default.
stoa_status stoa_type_default(stoa_world *world, stoa_type base, const void *value,
                              stoa_type *type);

// One of `names`, stored as its index: one byte, or two past 256 names.
stoa_status stoa_type_enum(stoa_world *world, const char *const *names, uint32_t count,
                           stoa_type *type);

stoa_status stoa_type_record(stoa_world *world, const stoa_field *fields, uint32_t count,
                             stoa_type *type);

// `length` elements, kept together in one column. Only an array of numbers, or of such arrays, may
// pass STOA_MAX_VALUE_SIZE.
stoa_status stoa_type_array(stoa_world *world, stoa_type element, uint32_t length, stoa_type *type);

// Any number of elements, behind a stoa_ref.
stoa_status stoa_type_list(stoa_world *world, stoa_type element, stoa_type *type);

// Elements under string keys, behind a stoa_ref. Its items are records of a key and an element.
stoa_status stoa_type_map(stoa_world *world, stoa_type element, stoa_type *type);

// The packed size of a type; 0 for an unknown one.
uint32_t stoa_type_size(const stoa_world *world, stoa_type type);

// Where a record's field starts in the packed value.
uint32_t stoa_type_offset(const stoa_world *world, stoa_type record, uint32_t field);

// The type of the items of a list or a map.
stoa_type stoa_type_item(const stoa_world *world, stoa_type type);

// An immutable value of variable length. Equal values have equal refs, and 0 is the empty string,
// list or map. The world keeps a ref for as long as anything in it holds the ref.
typedef uint32_t stoa_ref;

// Makes the value of `type` whose content is `size` bytes: the text of a string, or the packed
// items of a list or a map. A map's items may come in any order and are sorted by key.
// The ref lives at least until stoa_release_temporaries().
stoa_status stoa_make(stoa_world *world, stoa_type type, const void *content, uint32_t size,
                      stoa_ref *ref);

// Makes a new, distinct STOA_OBJECT, which lives at least until stoa_release_temporaries().
stoa_status stoa_make_object(stoa_world *world, stoa_ref *ref);

// Keeps an existing ref at least until stoa_release_temporaries().
stoa_status stoa_hold(stoa_world *world, stoa_ref ref);

// Frees the refs made or held since the last call that nothing in the world holds.
void stoa_release_temporaries(stoa_world *world);

// Returns an object that the world has let go of, or 0. Its ref may then be issued again.
stoa_ref stoa_next_released_object(stoa_world *world);

// The content of a ref, followed by a zero byte; its size in bytes; and its type.
const void *stoa_ref_content(const stoa_world *world, stoa_ref ref);
uint32_t stoa_ref_size(const stoa_world *world, stoa_ref ref);
stoa_type stoa_ref_type(const stoa_world *world, stoa_ref ref);

// A component in one world.
typedef uint32_t stoa_component;

// The components that every world has.
enum {
    STOA_NAME,       // "stoa/Name": a string
    STOA_TRANSFORM,  // "stoa/Transform": a stoa_transform
    STOA_TRANSFORM2, // "stoa/Transform2": a stoa_transform2
    STOA_DISABLED,   // "stoa/Disabled": a tag, whose holders views skip
    STOA_BUILT_IN_COUNT
};

typedef struct stoa_transform {
    float position[3];
    float rotation[4]; // a quaternion: x, y, z, w
    float scale[3];
} stoa_transform;

typedef struct stoa_transform2 {
    float position[2];
    float rotation; // radians
    float scale[2];
} stoa_transform2;

typedef struct stoa_component_options {
    const char *const *aliases; // other names accepted in files
    uint32_t alias_count;
    uint32_t version; // 0 means 1
    bool transient;   // left out of saves, exports and checksums
} stoa_component_options;

// Registers a component, or finds it if the name has the same type already. The part of `name`
// after its last slash is the short name. `options` may be NULL; any that are given replace those
// of a component that is found, unless it is built in. For another type, see redefine.h.
stoa_status stoa_register(stoa_world *world, const char *name, stoa_type type,
                          const stoa_component_options *options, stoa_component *component);

// Finds a component by full name, else by short name.
stoa_status stoa_lookup(stoa_world *world, const char *name, stoa_component *component);

// The full and the short name of a component, or NULL. A component whose name ends in id, entity
// or meta has only its full name.
const char *stoa_component_name(const stoa_world *world, stoa_component component);
const char *stoa_component_short_name(const stoa_world *world, stoa_component component);

#endif
