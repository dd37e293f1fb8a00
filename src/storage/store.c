// Sets up and frees a store.
#include "storage/store.h"

#include "storage/journal.h"
#include "storage/keys.h"
#include "storage/link_index.h"
#include "storage/resources.h"
#include "storage/slots.h"
#include "storage/table.h"

stoa_status stoa_store_init(stoa_store *store, stoa_schema *schema, uint32_t world_id) {
    *store = (stoa_store){
        .context = schema->context,
        .schema = schema,
        .handle_base = stoa_handle_base(world_id),
        .first_vacant_table = 1,
    };
    STOA_TRY(STOA_EXTEND(store->context, store->records, 1));
    return STOA_EXTEND(store->context, store->tables, 1);
}

void stoa_store_free(stoa_store *store) {
    for (uint32_t id = 0; id < store->tables.count; id++) {
        stoa_table_free(store, store->tables.items[id]);
    }
    for (uint32_t slot = 1; slot < store->keys.count; slot++) {
        stoa_keys_unbind(store, slot);
    }
    stoa_resources_clear(store);
    stoa_journal_free(store);
    stoa_link_index_free(store);
    STOA_FREE(store->context, store->resources);
    STOA_FREE(store->context, store->tables);
    STOA_FREE(store->context, store->records);
    STOA_FREE(store->context, store->free_slots);
    STOA_FREE(store->context, store->links);
    STOA_FREE(store->context, store->matrices);
    STOA_FREE(store->context, store->keys);
    STOA_FREE(store->context, store->tracking);
    stoa_index_free(store->context, &store->table_by_key);
    stoa_index_free(store->context, &store->slot_by_key);
}
