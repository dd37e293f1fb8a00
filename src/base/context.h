// The one way to allocate and the one way to fail.
#ifndef STOA_CONTEXT_H
#define STOA_CONTEXT_H

#include "stoa/world.h"

typedef struct stoa_context {
    stoa_allocator allocator;
    size_t bytes;
    size_t max_bytes;
    // While above zero `max_bytes` is waived, for work that ends up freeing memory.
    uint32_t overdraft;
    // The size of a buffer that only carries results out, and never counts towards `max_bytes`.
    const uint32_t *waived;
    stoa_error error;
    char *names;
    size_t names_capacity;
} stoa_context;

// Returns from the calling function if `call` fails.
#define STOA_TRY(call)                                                                             \
    do {                                                                                           \
        stoa_status tried_ = (call);                                                               \
        if (tried_ != STOA_OK) {                                                                   \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

// Keeps a rare path out of the hot function that calls it.
#define STOA_COLD __attribute__((cold, noinline))

// For the few paths where a call, or the frame that an inlined callee needs, is much of the cost.
#define STOA_INLINE inline __attribute__((always_inline))
#define STOA_APART __attribute__((noinline))

void stoa_context_init(stoa_context *context, const stoa_allocator *allocator, size_t max_bytes);
void stoa_context_free(stoa_context *context);

// These return NULL after recording a STOA_ERROR_LIMIT. Sizes are 64-bit so that a product of two
// counts cannot wrap on wasm32. Blocks are aligned to 8 bytes unless said otherwise.
void *stoa_allocate(stoa_context *context, uint64_t size);
void *stoa_allocate_zeroed(stoa_context *context, uint64_t size);
void *stoa_allocate_aligned(stoa_context *context, uint64_t size, size_t alignment);

// `size` is the one the block was allocated with. NULL is ignored.
void stoa_release(stoa_context *context, void *block, uint64_t size);

// Replaces the latest failure. Arguments may point into its message.
STOA_COLD void stoa_record_failure(stoa_context *context, stoa_status status, const char *format,
                                   ...) __attribute__((format(printf, 3, 4)));

// Records a failure and yields its status. A macro, so that compilers see which status it is.
#define STOA_FAIL(context, status, ...) (stoa_record_failure(context, status, __VA_ARGS__), status)

// Adds to the names of the latest failure, unless it is there already.
stoa_status stoa_blame(stoa_context *context, const char *name, size_t size);

static inline uint32_t stoa_round_up(uint32_t size, uint32_t power_of_two) {
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
