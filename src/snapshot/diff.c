// A diff spells out one image in pieces of another: new bytes, then a run to copy, and so on.
//
// Most of an image is columns whose cells stay put, so the next run is first sought in line with
// the last. An index of the base's blocks finds it again after something has grown or shrunk.
#include "base/hash.h"
#include "snapshot/directory.h"
#include "snapshot/state.h"
#include "storage/resources.h"

#include <string.h>

// Shorter runs than these would cost more to describe than to repeat.
enum {
    LEAST_RUN = 8,
    BLOCK_SIZE = 32,
    BYTE_BITS = 7,
    MORE = 0x80
};

// The runs of a diff may add up to this many times its base, so a small one cannot ask for
// gigabytes.
enum {
    MOST_GROWTH = 4
};

// Each search of the index misses the cache, which for a grid that has all changed takes many
// seconds. So with this many bytes in large resources, only one block's worth of places in each
// period is sought.
enum {
    SPARSE_FROM = 1 << 22,
    SPARSE_PERIOD = 1024
};

typedef struct span {
    const uint8_t *bytes;
    uint32_t size;
} span;

// The part of an image that is equal for equal states.
static span state_of(const uint8_t *image, const stoa_wire_header *header) {
    return (span){image + sizeof *header, header->state_size};
}

static void put_number(stoa_wire_writer *writer, uint32_t number) {
    uint8_t bytes[5];
    size_t size = 0;
    for (; number >= MORE; number >>= BYTE_BITS) {
        bytes[size++] = (uint8_t)(number | MORE);
    }
    bytes[size++] = (uint8_t)number;
    stoa_wire_put(writer, bytes, size);
}

static uint32_t get_number(stoa_wire_reader *reader) {
    uint32_t number = 0;
    uint8_t byte = MORE;
    for (uint32_t shift = 0; (byte & MORE) && stoa_wire_expect(reader, shift < 32);
         shift += BYTE_BITS) {
        stoa_wire_get(reader, &byte, 1);
        number |= (uint32_t)(byte & ~MORE) << shift;
    }
    return number;
}

static uint32_t run_length(span base, uint32_t from, span target, uint32_t at) {
    uint32_t most = from < base.size ? base.size - from : 0;
    most = target.size - at < most ? target.size - at : most;
    uint32_t length = 0;
    while (length + 8 <= most &&
           memcmp(base.bytes + from + length, target.bytes + at + length, 8) == 0) {
        length += 8;
    }
    while (length < most && base.bytes[from + length] == target.bytes[at + length]) {
        length++;
    }
    return length;
}

static uint32_t block_key(const uint8_t *bytes) {
    return (uint32_t)stoa_hash(0, bytes, BLOCK_SIZE);
}

static stoa_status index_blocks(stoa_context *context, span base, stoa_index *blocks) {
    STOA_TRY(stoa_index_reserve(context, blocks, base.size / BLOCK_SIZE));
    for (uint32_t at = 0; at + BLOCK_SIZE <= base.size; at += BLOCK_SIZE) {
        uint32_t key = block_key(base.bytes + at);
        if (stoa_index_find(blocks, key) == 0) {
            stoa_index_insert(blocks, key, at + 1);
        }
    }
    return STOA_OK;
}

static void put_pieces(stoa_wire_writer *writer, span base, const stoa_index *blocks, span target,
                       uint32_t period) {
    uint32_t written = 0; // of the target
    uint32_t copied = 0;  // the end of the latest run in the base
    uint64_t total_copied = 0;
    for (uint32_t at = 0; at <= target.size;) {
        uint32_t from = copied + (at - written);
        uint32_t length = run_length(base, from, target, at);
        if (length < BLOCK_SIZE && (at & (period - 1)) < BLOCK_SIZE &&
            at + BLOCK_SIZE <= target.size) {
            uint32_t found = stoa_index_find(blocks, block_key(target.bytes + at)) - 1;
            uint32_t found_length = run_length(base, found, target, at);
            if (found_length >= BLOCK_SIZE) {
                from = found;
                length = found_length;
            }
        }
        // Past the ration of runs, the rest is spelt out.
        if (total_copied + length > (uint64_t)MOST_GROWTH * base.size) {
            length = 0;
            at = target.size;
        }
        if (length < LEAST_RUN && at < target.size) {
            at++;
            continue;
        }
        put_number(writer, at - written);
        stoa_wire_put(writer, target.bytes + written, at - written);
        put_number(writer, length > 0 ? from : 0);
        put_number(writer, length);
        total_copied += length;
        copied = from + length;
        written = at + length;
        at = length > 0 ? written : target.size + 1;
    }
}

static uint32_t search_period(const stoa_store *store) {
    uint64_t size = 0;
    for (stoa_component component = 0; component < store->resources.count; component++) {
        const stoa_type_info *layout = stoa_component_of(store->schema, component)->layout;
        size += stoa_resource_of(store, component) && stoa_type_is_large(layout) ? layout->size : 0;
    }
    return size >= SPARSE_FROM ? SPARSE_PERIOD : BLOCK_SIZE;
}

static stoa_status write_diff(stoa_world *world, span base, span target) {
    stoa_index blocks = {0};
    stoa_wire_writer writer = stoa_wire_start(&world->schema, &world->list);
    writer.version = ((const stoa_wire_header *)(const void *)target.bytes)->version;
    if (writer.status == STOA_OK) {
        writer.status = index_blocks(&world->context, base, &blocks);
    }
    if (writer.status == STOA_OK) {
        put_pieces(&writer, base, &blocks, target, search_period(&world->store));
    }
    stoa_index_free(&world->context, &blocks);
    stoa_wire_finish(&writer, STOA_WIRE_DIFF, base.size, stoa_hash(0, base.bytes, base.size));
    STOA_TRY(writer.status);
    stoa_seal(world->list.items, world->list.count);
    return STOA_OK;
}

// The list may keep the room of a whole snapshot, and a large world has no memory for one more.
static stoa_bytes take_list(stoa_world *world) {
    stoa_bytes list = world->list;
    world->list = (stoa_bytes){0};
    return list;
}

// Writes the world's image without its objects, which never travel in a diff.
static stoa_status write_own_image(stoa_world *world, const stoa_component_set *known,
                                   stoa_bytes *image) {
    stoa_words objects;
    stoa_status status = stoa_state_write(world, known, image, &objects);
    STOA_FREE(&world->context, objects);
    return status;
}

stoa_status stoa_diff(stoa_world *world, const stoa_image *base, stoa_list *diff) {
    STOA_TRY(stoa_state_allow(world, "diff", false));
    stoa_wire_header header;
    stoa_wire_reader reader = stoa_wire_open(&world->schema, base, STOA_WIRE_IMAGE, false, &header);
    if (!stoa_wire_expect(&reader, header.state_size <= (size_t)(reader.end - reader.next))) {
        return reader.status;
    }
    // A receiver has the components of the base, so their names would only add to the size.
    stoa_component_set known = {0};
    stoa_directory_read(reader, header.state_size, &known);
    stoa_bytes target = take_list(world);
    world->context.overdraft++;
    stoa_status status = write_own_image(world, &known, &target);
    if (status == STOA_OK) {
        status = write_diff(world, state_of(base->bytes.items, &header),
                            (span){target.items, target.count});
    }
    world->context.overdraft--;
    STOA_FREE(&world->context, target);
    *diff = (stoa_list){world->list.items, world->list.count};
    return status;
}

static void get_pieces(stoa_wire_reader *reader, span base, stoa_bytes *target) {
    stoa_context *context = reader->schema->context;
    uint64_t total_copied = 0;
    while (reader->status == STOA_OK && reader->next < reader->end) {
        uint32_t size = get_number(reader);
        if (stoa_wire_expect(reader, size <= (size_t)(reader->end - reader->next))) {
            stoa_wire_try(reader, stoa_bytes_append(context, target, reader->next, size));
            reader->next += size;
        }
        uint32_t from = get_number(reader);
        uint32_t length = get_number(reader);
        total_copied += length;
        if (stoa_wire_expect(reader, (uint64_t)from + length <= base.size &&
                                         total_copied <= (uint64_t)MOST_GROWTH * base.size)) {
            stoa_wire_try(reader, stoa_bytes_append(context, target, base.bytes + from, length));
        }
    }
}

static stoa_status rebuild(stoa_world *world, stoa_list diff, stoa_bytes *own, stoa_bytes *target) {
    stoa_wire_header header;
    stoa_wire_reader reader =
        stoa_wire_open(&world->schema, &(stoa_image){.bytes = diff}, STOA_WIRE_DIFF, true, &header);
    STOA_TRY(reader.status);
    STOA_TRY(write_own_image(world, NULL, own));
    span base = state_of(own->items, (const void *)own->items);
    if (base.size != header.state_size || stoa_hash(0, base.bytes, base.size) != header.base) {
        return STOA_FAIL(&world->context, STOA_ERROR_STATE,
                         "The world is not in the state that the diff was made from. Restore that "
                         "snapshot first, or send a whole one.");
    }
    // That is nearly always enough, and doubling a large image could exhaust the memory.
    STOA_TRY(STOA_RESERVE(&world->context, *target, (uint64_t)own->count + diff.count));
    get_pieces(&reader, base, target);
    return reader.status;
}

stoa_status stoa_apply_diff(stoa_world *world, const void *diff, uint32_t size) {
    STOA_TRY(stoa_state_allow(world, "applyDiff", true));
    stoa_bytes own = diff == world->list.items ? (stoa_bytes){0} : take_list(world);
    stoa_bytes target = {0};
    world->context.overdraft++;
    stoa_status status = rebuild(world, (stoa_list){diff, size}, &own, &target);
    world->context.overdraft--;
    STOA_FREE(&world->context, own);
    if (status == STOA_OK) {
        status = stoa_restore(world, &(stoa_image){.bytes = {target.items, target.count}}, false);
    }
    STOA_FREE(&world->context, target);
    return status;
}
