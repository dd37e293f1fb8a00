// Writing a world as JSON: the whole of it as a save, or some of its trees as a scene.
//
// The text comes in pieces, so a large world needs no buffer of its size. Open a writer, take
// pieces until one is empty, and close it. The world is frozen in between, and should be left
// alone. A writer may pass `max_bytes`, since a full world must still be able to save.
#ifndef STOA_PUBLIC_SAVES_H
#define STOA_PUBLIC_SAVES_H

#include "entities.h"

#define STOA_MAX_INDENT 10U

// A document that is being written. Its world frees one that outlives it.
typedef struct stoa_writer stoa_writer;

// Starts a save of every entity and resource. `indent` is the spaces for each level, or 0 for one
// line. Transient components are left out; so, with `skip_unsaveable`, are those that can hold host
// objects, which are otherwise a STOA_ERROR_UNSAVEABLE.
stoa_status stoa_write_save(stoa_world *world, uint32_t indent, bool skip_unsaveable,
                            stoa_writer **writer);

// Starts a scene of `roots` and everything under them, or of every entity if `count` is 0. An
// entity that is given twice, or lies under another of them, is written once. Links that lead
// outside the scene are left out.
stoa_status stoa_write_scene(stoa_world *world, const stoa_entity *roots, uint32_t count,
                             stoa_writer **writer);

// The next bytes of the text, as whole UTF-8 characters; none at its end. They last until the next
// call. After a failure the writer can only be closed.
stoa_status stoa_writer_next(stoa_world *world, stoa_writer *writer, stoa_list *piece);

// Frees a writer, finished or not, and ends its freeze.
stoa_status stoa_writer_close(stoa_world *world, stoa_writer *writer);

#endif
