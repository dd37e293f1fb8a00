// The names of the components in an image. Values do not say how long they are, so without these a
// reader could tell nothing of what lies past the first component that it lacks.
//
// They lead the list of waiting systems, each after a NUL, which no system has in its name. So a
// reader that knows of no directory passes over it, and an image need not have one.
#ifndef STOA_DIRECTORY_H
#define STOA_DIRECTORY_H

#include "snapshot/wire.h"

// What stands before an entry, where a system has a 1.
#define STOA_DIRECTORY_MARK 2U

// Writes an entry for each component that the writer has met, but for those in `known`, which may
// be NULL.
void stoa_directory_write(stoa_wire_writer *writer, const stoa_component_set *known);

// These take an image's reader as stoa_wire_open() left it. The first adds the components that the
// world has to a set. The second widens a STOA_ERROR_UNKNOWN_COMPONENT to all that it lacks.
void stoa_directory_read(stoa_wire_reader reader, uint32_t state_size, stoa_component_set *known);
STOA_COLD stoa_status stoa_directory_blame(stoa_wire_reader reader, uint32_t state_size);

#endif
