// Words the failures of decoding.
#include "document/decode/decoder.h"

#include "base/format.h"
#include "document/json/digits.h"
#include "schema/heap.h"

#include <stdarg.h>
#include <string.h>

// Text that is cut short when it runs out of room.
typedef struct phrase {
    char text[160];
} phrase;

__attribute__((format(printf, 2, 3))) static void say(phrase *words, const char *format, ...) {
    size_t size = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    stoa_format_list(words->text + size, sizeof words->text - size, format, arguments);
    va_end(arguments);
}

static void say_path(phrase *words, const stoa_path *path) {
    if (!path->outer) {
        return;
    }
    say_path(words, path->outer);
    if (path->node->string) {
        say(words, ".%s", path->node->string);
    } else {
        say(words, "[%u]", path->index);
    }
}

stoa_pointer stoa_decoder_pointer(const stoa_decoder *decoder, const stoa_path *path) {
    bool is_inside = path && path->outer;
    stoa_pointer pointer = is_inside ? stoa_decoder_pointer(decoder, path->outer)
                                     : stoa_pointer_to(decoder->document->text, decoder->object);
    const char *key = is_inside ? path->node->string : decoder->member->string;
    if (key) {
        stoa_pointer_add_key(&pointer, key, strlen(key));
    } else if (is_inside) {
        stoa_pointer_add_index(&pointer, path->index);
    }
    return pointer;
}

static void blame_path(const stoa_decoder *decoder, const stoa_path *path) {
    stoa_pointer pointer = stoa_decoder_pointer(decoder, path);
    stoa_pointer_blame(&decoder->schema->context->error, decoder->document->label, &pointer);
}

stoa_status stoa_decoder_blame(const stoa_decoder *decoder, stoa_status status) {
    if (decoder->schema->context->error.pointer[0] == '\0') {
        blame_path(decoder, NULL);
    }
    return status;
}

stoa_status stoa_mismatch(const stoa_decoder *decoder, const stoa_path *path, const char *format,
                          ...) {
    phrase place = {0};
    say(&place, "%s", decoder->component_name);
    say_path(&place, path);
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    stoa_format_list(reason, sizeof reason, format, arguments);
    va_end(arguments);
    (void)stoa_document_fail(decoder->document, STOA_WHOLE, STOA_ERROR_SHAPE, "%s %s", place.text,
                             reason);
    stoa_schema *schema = decoder->schema;
    stoa_error *error = &schema->context->error;
    phrase field = {0};
    say(&field, "%s", stoa_component_of(schema, decoder->component)->name);
    say_path(&field, path);
    stoa_format(error->path, sizeof error->path, "%s", field.text);
    error->component = decoder->component;
    blame_path(decoder, path);
    return STOA_ERROR_SHAPE;
}

static void say_members(phrase *words, const stoa_schema *schema, const stoa_type_info *type) {
    for (uint32_t at = 0; at < type->length; at++) {
        say(words, "%s\"%s\"", at > 0 ? ", " : "", stoa_text_of(schema, type->members[at].name));
    }
}

static void say_type(phrase *words, const stoa_schema *schema, const stoa_type_info *type) {
    static const char *const descriptions[] = {
        [STOA_KIND_TAG] = "{} or true, as it is a tag",
        [STOA_KIND_F32] = "a number that fits an f32",
        [STOA_KIND_F64] = "a number that fits an f64",
        [STOA_KIND_I8] = "a whole number from -128 to 127",
        [STOA_KIND_U8] = "a whole number from 0 to 255",
        [STOA_KIND_I16] = "a whole number from -32768 to 32767",
        [STOA_KIND_U16] = "a whole number from 0 to 65535",
        [STOA_KIND_I32] = "a whole number from -2147483648 to 2147483647",
        [STOA_KIND_U32] = "a whole number from 0 to 4294967295",
        [STOA_KIND_BOOL] = "true or false",
        [STOA_KIND_ENTITY] = "the number or the name of an entity",
        [STOA_KIND_STRING] = "a string",
        [STOA_KIND_OBJECT] = "null, as a file cannot hold a host object",
        [STOA_KIND_JSON] = "JSON whose numbers fit an f64",
        [STOA_KIND_LIST] = "an array",
        [STOA_KIND_MAP] = "an object",
        [STOA_KIND_ENUM] = "one of ",
        [STOA_KIND_RECORD] = "an object with the fields ",
        [STOA_KIND_ARRAY] = "an array of ",
    };
    say(words, "%s", descriptions[type->kind]);
    if (type->kind == STOA_KIND_ARRAY) {
        say(words, "%u", type->length);
    } else if (type->kind == STOA_KIND_ENUM || type->kind == STOA_KIND_RECORD) {
        say_members(words, schema, type);
    }
}

static void say_node(phrase *words, const cJSON *node) {
    if (node->type == cJSON_Number) {
        char digits[STOA_LONGEST_NUMBER + 1];
        stoa_digits_as_text(digits, node->valuedouble);
        say(words, "%s", digits);
    } else if (node->type == cJSON_String) {
        say(words, "the string \"%.40s\"", node->valuestring);
    } else if (node->type == cJSON_Array) {
        say(words, "an array of %u", stoa_tree_length(node));
    } else if (node->type == cJSON_Object) {
        say(words, "an object");
    } else {
        say(words, "%s", node->type == cJSON_True ? "true" : "false");
    }
}

stoa_status stoa_mismatch_type(const stoa_decoder *decoder, const stoa_path *path,
                               stoa_type expected) {
    phrase wanted = {0};
    phrase found = {0};
    say_type(&wanted, decoder->schema, stoa_type_of(decoder->schema, expected));
    say_node(&found, path->node);
    return stoa_mismatch(decoder, path, "must be %s, but is %s.", wanted.text, found.text);
}

stoa_status stoa_mismatch_node(const stoa_decoder *decoder, const stoa_path *path,
                               const char *reason) {
    phrase found = {0};
    say_node(&found, path->node);
    return stoa_mismatch(decoder, path, "is %s, %s", found.text, reason);
}

stoa_status stoa_mismatch_field(const stoa_decoder *decoder, const stoa_path *path,
                                const stoa_type_info *record) {
    phrase fields = {0};
    say_members(&fields, decoder->schema, record);
    return stoa_mismatch(decoder, path,
                         "is not a field: there are %s. Correct it, or pass skipUnknown.",
                         record->length > 0 ? fields.text : "none");
}
