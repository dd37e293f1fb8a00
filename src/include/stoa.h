// Stoa's C interface: an archetype entity component system with no globals and no callbacks.
//
// A call that can fail returns a stoa_status, leaves the world as it was, and describes the
// failure in stoa_last_error(). Results come back through the last parameter. A world belongs to
// one thread at a time. Each header below is one chapter of the manual.
#ifndef STOA_H
#define STOA_H

#include "stoa/world.h"

#include "stoa/batches.h"
#include "stoa/components.h"
#include "stoa/documents.h"
#include "stoa/entities.h"
#include "stoa/kernel.h"
#include "stoa/prefabs.h"
#include "stoa/queries.h"
#include "stoa/redefine.h"
#include "stoa/relations.h"
#include "stoa/saves.h"
#include "stoa/snapshots.h"
#include "stoa/spatial.h"
#include "stoa/systems.h"
#include "stoa/transforms.h"
#include "stoa/watchers.h"

#endif
