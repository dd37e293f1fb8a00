// What a host needs of a batch, beyond the public calls.
#ifndef STOA_BATCH_H
#define STOA_BATCH_H

#include "stoa/batches.h"
#include "storage/store.h"

// The table that has the batch's rows; NULL if they are queued.
stoa_table *stoa_batch_table(const stoa_batch *batch);

#endif
