// Strings, which stand for the names of enums. A string gets its number only when it meets an enum,
// so a choice between strings is kept as a tree until then.
#include "kernel/lower/parser.h"

#include "kernel/syntax/spelling.h"
#include "schema/heap.h"

#include <string.h>

enum {
    MAX_CHOICES = 4096
};

static stoa_status add_choice(stoa_parser *parser, stoa_choice choice, stoa_operand *result) {
    stoa_context *context = parser->program->context;
    if (parser->choices.count == MAX_CHOICES || choice.depth > STOA_MAX_KERNEL_DEPTH) {
        return STOA_FAIL(context, STOA_ERROR_LIMIT,
                         "A kernel has at most %d strings, in choices %u deep. Split this one.",
                         MAX_CHOICES, STOA_MAX_KERNEL_DEPTH);
    }
    STOA_TRY(STOA_RESERVE(context, parser->choices, 1));
    parser->choices.items[parser->choices.count++] = choice;
    *result = (stoa_operand){.choice = parser->choices.count};
    return STOA_OK;
}

static stoa_choice *choice_of(const stoa_parser *parser, uint32_t choice) {
    return &parser->choices.items[choice - 1];
}

stoa_status stoa_parse_string(stoa_parser *parser, stoa_operand *result) {
    STOA_TRY(add_choice(parser, (stoa_choice){.string = parser->lexer.token}, result));
    return stoa_lexer_advance(&parser->lexer);
}

stoa_status stoa_require_number(stoa_parser *parser, stoa_operand operand) {
    if (operand.choice == 0) {
        return STOA_OK;
    }
    const stoa_token *string = &choice_of(parser, operand.choice)->string;
    return STOA_MISTAKE(
        &parser->lexer, string,
        "%.*s is not a number. Assign it to an enum, or compare it with one by == or !=.",
        STOA_TOKEN_TEXT(string));
}

static STOA_COLD stoa_status refuse_name(stoa_parser *parser, const stoa_token *string,
                                         const stoa_type_info *type) {
    stoa_token name = stoa_token_unquoted(string);
    char advice[STOA_ADVICE_SIZE];
    stoa_advise_member(parser, &name, type, advice);
    return STOA_MISTAKE(&parser->lexer, string, "The enum has no name %.*s.%s",
                        STOA_TOKEN_TEXT(string), advice);
}

// Without an enum, any numbering will do in which only equal strings are equal.
static uint32_t first_mention(const stoa_parser *parser, const stoa_token *string) {
    for (uint32_t at = 0;; at++) {
        const stoa_token *known = &parser->choices.items[at].string;
        if (known->size == string->size &&
            memcmp(known->text + 1, string->text + 1, (size_t)string->size - 2) == 0) {
            return at;
        }
    }
}

static stoa_status number_string(stoa_parser *parser, const stoa_token *string, stoa_type enum_type,
                                 uint32_t *position) {
    if (enum_type == 0) {
        *position = first_mention(parser, string);
        return STOA_OK;
    }
    const stoa_type_info *type = stoa_type_of(parser->schema, enum_type);
    stoa_token name = stoa_token_unquoted(string);
    *position = stoa_find_member(parser, &name, type);
    return *position < type->length ? STOA_OK : refuse_name(parser, string, type);
}

static stoa_status number_choice(stoa_parser *parser, stoa_choice *choice, stoa_type enum_type) {
    if (choice->numbered != 0 && choice->numbered_for == enum_type) {
        return STOA_OK;
    }
    stoa_program *program = parser->program;
    if (choice->mask == 0) {
        uint32_t position;
        STOA_TRY(number_string(parser, &choice->string, enum_type, &position));
        choice->numbered = stoa_build_constant(program, STOA_NUMBER_I32, position);
    } else {
        stoa_choice *if_true = choice_of(parser, choice->if_true);
        stoa_choice *if_false = choice_of(parser, choice->if_false);
        STOA_TRY(number_choice(parser, if_true, enum_type));
        STOA_TRY(number_choice(parser, if_false, enum_type));
        choice->numbered =
            stoa_build_select(program, choice->mask, if_true->numbered, if_false->numbered);
    }
    choice->numbered_for = enum_type;
    return program->status;
}

static stoa_status number_operand(stoa_parser *parser, stoa_operand *operand, stoa_type enum_type) {
    if (operand->choice != 0) {
        stoa_choice *choice = choice_of(parser, operand->choice);
        STOA_TRY(number_choice(parser, choice, enum_type));
        *operand = (stoa_operand){.value = choice->numbered, .enum_type = enum_type};
    }
    return STOA_OK;
}

stoa_status stoa_reconcile(stoa_parser *parser, const stoa_token *place, stoa_operand *left,
                           stoa_operand *right) {
    stoa_type enum_type = left->enum_type != 0 ? left->enum_type : right->enum_type;
    if (right->enum_type != 0 && stoa_type_of(parser->schema, enum_type)->shape !=
                                     stoa_type_of(parser->schema, right->enum_type)->shape) {
        return STOA_MISTAKE(&parser->lexer, place,
                            "These are different enums. Use their names, as in a == 'name'.");
    }
    if (enum_type == 0 && (left->choice == 0 || right->choice == 0)) {
        STOA_TRY(stoa_require_number(parser, *left));
        return stoa_require_number(parser, *right);
    }
    STOA_TRY(number_operand(parser, left, enum_type));
    return number_operand(parser, right, enum_type);
}

stoa_status stoa_choose(stoa_parser *parser, const stoa_token *place, stoa_value mask,
                        stoa_operand if_true, stoa_operand if_false, stoa_operand *result) {
    if (if_true.choice == 0 || if_false.choice == 0) {
        STOA_TRY(stoa_reconcile(parser, place, &if_true, &if_false));
        *result = stoa_arithmetic_select(parser->program, mask, if_true, if_false);
        result->enum_type = if_true.enum_type != 0 ? if_false.enum_type : 0;
        return parser->program->status;
    }
    STOA_TRY(parser->program->status);
    if (if_true.choice == if_false.choice) {
        *result = if_true;
        return STOA_OK;
    }
    const stoa_choice *first = choice_of(parser, if_true.choice);
    const stoa_choice *second = choice_of(parser, if_false.choice);
    stoa_choice choice = {
        .string = first->string,
        .mask = mask,
        .if_true = if_true.choice,
        .if_false = if_false.choice,
        .depth = (first->depth > second->depth ? first->depth : second->depth) + 1,
    };
    return add_choice(parser, choice, result);
}
