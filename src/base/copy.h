// Copies and comparisons for which a call to the C library costs more than the work.
#ifndef STOA_COPY_H
#define STOA_COPY_H

#include "base/context.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static STOA_INLINE void stoa_copy_cell(void *to, const void *from, uint32_t size) {
    // Without the hint the sizes become a table of jumps.
    if (__builtin_expect(size == 4, 1)) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else if (size == 1) {
        memcpy(to, from, 1);
    } else if (size == 2) {
        memcpy(to, from, 2);
    } else {
        memcpy(to, from, size);
    }
}

// Copies a multiple of four bytes. Wider loads would wait for the narrow stores that made them.
static inline void stoa_copy_words(void *to, const void *from, uint32_t size) {
    for (uint32_t at = 0; at < size; at += 4) {
        memcpy((uint8_t *)to + at, (const uint8_t *)from + at, 4);
    }
}

// The same for a multiple of eight.
static inline void stoa_copy_pairs(uint8_t *to, const uint8_t *from, uint32_t size) {
    for (uint32_t at = 0; at != size; at += 8) {
        memcpy(to + at, from + at, 4);
        memcpy(to + at + 4, from + at + 4, 4);
    }
}

// Copies a packed value.
static inline void stoa_copy_value(void *to, const void *from, uint32_t size) {
    stoa_copy_words(to, from, size & ~3U);
    for (uint32_t at = size & ~3U; at < size; at++) {
        ((uint8_t *)to)[at] = ((const uint8_t *)from)[at];
    }
}

// A build for size vectorises no loop by itself, so the hot ones use this.
typedef uint32_t stoa_vector __attribute__((vector_size(16)));

static inline void stoa_fill_words(uint8_t *to, uint32_t word, size_t count) {
    stoa_vector words = {word, word, word, word};
    const uint8_t *end = to + count * sizeof word;
    for (; (size_t)(end - to) >= 2 * sizeof words; to += 2 * sizeof words) {
        memcpy(to, &words, sizeof words);
        memcpy(to + sizeof words, &words, sizeof words);
    }
    for (; to < end; to += sizeof word) {
        memcpy(to, &word, sizeof word);
    }
}

// Wasm's memcmp goes a byte at a time.
static inline bool stoa_bytes_differ(const uint8_t *left, const uint8_t *right, size_t size) {
    stoa_vector differences = {0};
    for (; size >= sizeof differences; size -= sizeof differences) {
        stoa_vector ours;
        stoa_vector theirs;
        memcpy(&ours, left + size - sizeof ours, sizeof ours);
        memcpy(&theirs, right + size - sizeof theirs, sizeof theirs);
        differences |= ours ^ theirs;
    }
    uint32_t difference = differences[0] | differences[1] | differences[2] | differences[3];
    for (size_t at = 0; at < size; at++) {
        difference |= left[at] ^ right[at];
    }
    return difference != 0;
}

static inline bool stoa_cells_differ(const uint8_t *left, const uint8_t *right, uint32_t size) {
    if (size == 4) {
        return memcmp(left, right, 4) != 0;
    }
    return size == 8 ? memcmp(left, right, 8) != 0 : stoa_bytes_differ(left, right, size);
}

// A bit for each of up to 32 cells that differs between two arrays of them.
static inline uint32_t stoa_differing_cells(const uint8_t *left, const uint8_t *right,
                                            uint32_t size, uint32_t count) {
    stoa_vector found = {0};
    stoa_vector bits = {1, 2, 4, 8};
    uint32_t at = 0;
    for (; size == sizeof(uint32_t) && at + 4 <= count; at += 4, bits <<= 4) {
        stoa_vector ours;
        stoa_vector theirs;
        memcpy(&ours, left + (size_t)at * size, sizeof ours);
        memcpy(&theirs, right + (size_t)at * size, sizeof theirs);
        found |= (stoa_vector)(ours != theirs) & bits;
    }
    uint32_t cells = found[0] | found[1] | found[2] | found[3];
    size_t offset = (size_t)at * size;
    if (stoa_bytes_differ(left + offset, right + offset, (size_t)count * size - offset)) {
        for (; at < count; at++, offset += size) {
            cells |= (uint32_t)stoa_cells_differ(left + offset, right + offset, size) << at;
        }
    }
    return cells;
}

#endif
