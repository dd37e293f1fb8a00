// Measures names by edit distance, where swapping neighbours is one edit and case costs nothing.
#include "kernel/syntax/spelling.h"

#include "base/format.h"

static bool alike(char left, char right) {
    return (left | 0x20) == (right | 0x20);
}

static uint8_t smaller(int left, int right) {
    return (uint8_t)(left < right ? left : right);
}

static uint32_t distance_between(const char *left, size_t left_size, const char *right,
                                 size_t right_size) {
    // Between the prefixes of each size.
    uint8_t edits[STOA_MAX_SPELLING + 1][STOA_MAX_SPELLING + 1];
    for (size_t row = 0; row <= left_size; row++) {
        for (size_t column = 0; column <= right_size; column++) {
            if (row == 0 || column == 0) {
                edits[row][column] = (uint8_t)(row + column);
                continue;
            }
            int replaced = edits[row - 1][column - 1] + !alike(left[row - 1], right[column - 1]);
            int skipped = smaller(edits[row - 1][column], edits[row][column - 1]) + 1;
            edits[row][column] = smaller(replaced, skipped);
            if (row > 1 && column > 1 && alike(left[row - 1], right[column - 2]) &&
                alike(left[row - 2], right[column - 1])) {
                edits[row][column] = smaller(edits[row][column], edits[row - 2][column - 2] + 1);
            }
        }
    }
    return edits[left_size][right_size];
}

void stoa_spelling_offer(stoa_spelling *spelling, const char *name, size_t size) {
    size_t written_size = (size_t)spelling->written->size;
    if (size > STOA_MAX_SPELLING || written_size > STOA_MAX_SPELLING) {
        return;
    }
    uint32_t distance = distance_between(spelling->written->text, written_size, name, size);
    bool is_near = distance <= (written_size + 1) / 3;
    if (is_near && (spelling->hint[0] == '\0' || distance < spelling->distance)) {
        spelling->distance = distance;
        stoa_format(spelling->hint, sizeof spelling->hint, " Did you mean \"%.*s\"?", (int)size,
                    name);
    }
}
