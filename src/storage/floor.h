// Finds a table's lowest slot, by keeping a floor that no slot in it lies below but for one stray.
#ifndef STOA_FLOOR_H
#define STOA_FLOOR_H

#include "storage/table.h"

// For a slot below the floor that has come to a table.
void stoa_table_note_stray(const stoa_store *store, stoa_table *table, uint32_t slot);

// The lowest slot in a table that has rows. It raises the floor to where it finds one, so that it
// need not look there again.
uint32_t stoa_table_lowest(const stoa_store *store, stoa_table *table);

#endif
