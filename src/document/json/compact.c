// The grammar of JSON, by recursive descent that STOA_MAX_DEPTH bounds.
#include "document/json/compact.h"

#include "base/copy.h"
#include "base/hash.h"
#include "base/index.h"
#include "base/unicode.h"
#include "document/json/scanner.h"

enum {
    // An object's first keys are compared one by one; the rest are found by hash.
    UNINDEXED_KEYS = 16
};

typedef struct key {
    const uint8_t *text; // in the output, with its quotes
    uint32_t size;
    uint32_t hash; // only of a key in the index
} key;

typedef struct parser {
    stoa_scanner scanner;
    STOA_ARRAY(key) keys; // of the objects that are open
    stoa_index key_by_hash;
} parser;

static stoa_status parse_value(parser *work, uint32_t depth);

static bool same_key(const key *left, const key *right) {
    return left->size == right->size && !stoa_bytes_differ(left->text, right->text, left->size);
}

static bool is_repeated(const parser *work, uint32_t first, const key *latest) {
    for (uint32_t at = first; at < work->keys.count && at < first + UNINDEXED_KEYS; at++) {
        if (same_key(&work->keys.items[at], latest)) {
            return true;
        }
    }
    uint32_t probe = 0;
    uint32_t found;
    while (work->keys.count > first + UNINDEXED_KEYS &&
           (found = stoa_index_next(&work->key_by_hash, latest->hash, &probe)) != 0) {
        if (found >= first && same_key(&work->keys.items[found], latest)) {
            return true;
        }
    }
    return false;
}

static stoa_status parse_key(parser *work, uint32_t first) {
    stoa_scanner *scanner = &work->scanner;
    const uint8_t *opening = scanner->at;
    if (stoa_scan_peek(scanner) != '"') {
        return stoa_scan_expect(scanner, "a key in double quotes");
    }
    key latest = {.text = scanner->to};
    STOA_TRY(stoa_scan_string(scanner));
    latest.size = (uint32_t)(scanner->to - latest.text);
    bool indexed = work->keys.count >= first + UNINDEXED_KEYS;
    latest.hash = indexed ? (uint32_t)stoa_hash(first, latest.text, latest.size) : 0;
    if (is_repeated(work, first, &latest)) {
        scanner->at = opening;
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "the key %.*s is in this object twice. Keep one.",
                              latest.size < 100 ? (int)latest.size : 100, latest.text);
    }
    STOA_TRY(STOA_RESERVE(scanner->context, work->keys, 1));
    if (indexed) {
        STOA_TRY(stoa_index_reserve(scanner->context, &work->key_by_hash, 1));
        stoa_index_insert(&work->key_by_hash, latest.hash, work->keys.count);
    }
    work->keys.items[work->keys.count++] = latest;

    STOA_TRY(stoa_scan_space(scanner));
    if (stoa_scan_peek(scanner) != ':') {
        return stoa_scan_expect(scanner, "`:`");
    }
    *scanner->to++ = *scanner->at++;
    return stoa_scan_space(scanner);
}

static void forget_keys(parser *work, uint32_t first) {
    for (uint32_t at = first + UNINDEXED_KEYS; at < work->keys.count; at++) {
        stoa_index_remove(&work->key_by_hash, work->keys.items[at].hash, at);
    }
    work->keys.count = first;
}

static stoa_status parse_container(parser *work, uint8_t closing, uint32_t depth) {
    stoa_scanner *scanner = &work->scanner;
    if (depth > STOA_MAX_DEPTH) {
        return stoa_scan_fail(scanner, STOA_ERROR_LIMIT,
                              "the document nests deeper than %u levels. Flatten it.",
                              STOA_MAX_DEPTH);
    }
    uint32_t first = work->keys.count;
    *scanner->to++ = *scanner->at++;
    STOA_TRY(stoa_scan_space(scanner));
    while (stoa_scan_peek(scanner) != closing) {
        if (closing == '}') {
            STOA_TRY(parse_key(work, first));
        }
        STOA_TRY(parse_value(work, depth));
        STOA_TRY(stoa_scan_space(scanner));
        if (stoa_scan_peek(scanner) == ',') {
            *scanner->to++ = *scanner->at++;
            STOA_TRY(stoa_scan_space(scanner));
        } else if (stoa_scan_peek(scanner) != closing) {
            return stoa_scan_expect(scanner, closing == '}' ? "`,` or `}`" : "`,` or `]`");
        }
    }
    scanner->to -= scanner->to[-1] == ',';
    *scanner->to++ = *scanner->at++;
    forget_keys(work, first);
    return STOA_OK;
}

static stoa_status parse_value(parser *work, uint32_t depth) {
    uint8_t next = stoa_scan_peek(&work->scanner);
    if (next == '{' || next == '[') {
        return parse_container(work, next == '{' ? '}' : ']', depth + 1);
    }
    if (next == '"') {
        return stoa_scan_string(&work->scanner);
    }
    if (next == '-' || (next >= '0' && next <= '9')) {
        return stoa_scan_number(&work->scanner);
    }
    return stoa_scan_word(&work->scanner);
}

static stoa_status parse_document(parser *work) {
    stoa_scanner *scanner = &work->scanner;
    STOA_TRY(stoa_scan_space(scanner));
    if (scanner->at == scanner->end) {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "the document is empty. Check that the file was saved.");
    }
    if (*scanner->at == '<') {
        return stoa_scan_fail(scanner, STOA_ERROR_PARSE,
                              "this is HTML or XML, not JSON. Check where it came from.");
    }
    STOA_TRY(parse_value(work, 0));
    STOA_TRY(stoa_scan_space(scanner));
    return scanner->at == scanner->end ? STOA_OK
                                       : stoa_scan_expect(scanner, "the end of the document");
}

static stoa_status compact_utf8(stoa_context *context, const char *label, const uint8_t *text,
                                uint32_t size, stoa_bytes *compact) {
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        size -= 3;
    }
    STOA_TRY(STOA_RESERVE(context, *compact, size + 1));
    parser work = {.scanner = {context, label, text, text, text + size, compact->items}};
    stoa_status status = parse_document(&work);
    compact->count = (uint32_t)(work.scanner.to - compact->items);
    STOA_FREE(context, work.keys);
    stoa_index_free(context, &work.key_by_hash);
    return status;
}

stoa_status stoa_json_compact(stoa_context *context, const stoa_source *text, stoa_bytes *compact) {
    const char *label = stoa_label_of(text);
    if (text->size > STOA_MAX_DOCUMENT_SIZE) {
        return STOA_FAIL(context, STOA_ERROR_LIMIT, "%.200s is larger than %u bytes. Split it.",
                         label, STOA_MAX_DOCUMENT_SIZE);
    }
    const uint8_t *bytes = text->size > 0 ? text->bytes : "";
    bool big_endian = text->size >= 2 && memcmp(bytes, "\xFE\xFF", 2) == 0;
    if (!big_endian && (text->size < 2 || memcmp(bytes, "\xFF\xFE", 2) != 0)) {
        return compact_utf8(context, label, bytes, text->size, compact);
    }
    stoa_bytes utf8 = {0};
    stoa_status status = stoa_utf8_from_utf16(context, bytes, text->size, big_endian, &utf8);
    if (status == STOA_OK) {
        status = compact_utf8(context, label, utf8.items, utf8.count, compact);
    }
    STOA_FREE(context, utf8);
    return status;
}
