// The door into storage for commands. See command.h for their form, and insert.h for the other
// door.
//
// Streams are trusted to be well formed, with components that exist and sound refs, which they
// borrow. Handles and the running system's access are checked here. Streams are written to.
#ifndef STOA_SUBMIT_H
#define STOA_SUBMIT_H

#include "world/command.h"

// Applies one command, or queues it during a walk or a freeze. A failure changes nothing.
stoa_status stoa_submit(stoa_world *world, stoa_command *command);

// The same for one that has been checked and has its room, so that it cannot fail.
void stoa_submit_planned(stoa_world *world, stoa_command *command);

// The same for each command of a stream, until one fails. `done` counts those before it.
stoa_status stoa_submit_each(stoa_world *world, void *stream, uint32_t size, uint32_t *done);

// The same for `count` copies of a spawn, and lists their handles.
stoa_status stoa_submit_copies(stoa_world *world, stoa_command *spawn, uint32_t count,
                               stoa_list *entities);

// The same for an edit of every entity of a view.
stoa_status stoa_submit_to_view(stoa_world *world, const stoa_view *view, stoa_command *edit);

// Applies and empties the queue. After a failure the spawns and edits that remain are dropped, and
// despawns happen all the same.
stoa_status stoa_submit_queued(stoa_world *world);

// Records that a spawn's handle is not reserved, and returns STOA_ERROR_DEAD_ENTITY.
STOA_COLD stoa_status stoa_submit_refuse_unreserved(stoa_world *world);

#endif
