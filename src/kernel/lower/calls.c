// Parses the names that are built in: constants, and calls that give a value.
#include "kernel/lower/parser.h"

#include "base/format.h"
#include "kernel/syntax/spelling.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double number;
} CONSTANTS[] = {
    {"PI", STOA_PI}, {"true", 1}, {"false", 0}, {"Infinity", INFINITY}, {"NaN", NAN},
};

void stoa_offer_built_ins(stoa_spelling *spelling) {
    for (size_t at = 0; at < sizeof CONSTANTS / sizeof *CONSTANTS; at++) {
        stoa_spelling_offer(spelling, CONSTANTS[at].name, strlen(CONSTANTS[at].name));
    }
}

static STOA_COLD stoa_status refuse_function(stoa_parser *parser) {
    const stoa_token *name = &parser->lexer.token;
    stoa_spelling spelling = {.written = name};
    if (!stoa_parser_sees_next(parser, "(")) {
        stoa_offer_built_ins(&spelling);
        return STOA_MISTAKE(&parser->lexer, name,
                            "Kernels have no \"%.*s\".%s Write the number, or pass it as a param.",
                            STOA_TOKEN_TEXT(name), spelling.hint);
    }
    char list[STOA_ADVICE_SIZE];
    size_t size = 0;
    for (uint32_t at = 0; stoa_maths_at(at); at++) {
        const char *known = stoa_maths_at(at)->name;
        stoa_spelling_offer(&spelling, known, strlen(known));
        size += stoa_format(list + size, sizeof list - size, "%s, ", known);
    }
    stoa_spelling_offer(&spelling, "random", strlen("random"));
    stoa_offer_effects(&spelling);
    return STOA_MISTAKE(&parser->lexer, name, "Kernels have no \"%.*s\".%s Choose from: %srandom.",
                        STOA_TOKEN_TEXT(name), spelling.hint, list);
}

static stoa_status parse_arguments(stoa_parser *parser, stoa_operand *arguments, uint32_t *count) {
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    STOA_TRY(stoa_parser_expect(parser, "("));
    for (*count = 0; !stoa_parser_sees(parser, ")"); ++*count) {
        // Those beyond the most that any function takes are only counted.
        STOA_TRY(stoa_parse_number(parser, &arguments[*count < STOA_MAX_ARGUMENTS ? *count : 0]));
        if (!stoa_parser_sees(parser, ")")) {
            STOA_TRY(stoa_parser_expect(parser, ","));
        }
    }
    return stoa_lexer_advance(&parser->lexer);
}

static STOA_COLD stoa_status refuse_count(stoa_parser *parser, const stoa_token *name,
                                          uint32_t least, uint32_t most, uint32_t count) {
    if (least == most) {
        return STOA_MISTAKE(&parser->lexer, name, "%.*s() takes %u argument%s, not %u.",
                            STOA_TOKEN_TEXT(name), least, least == 1 ? "" : "s", count);
    }
    return STOA_MISTAKE(&parser->lexer, name, "%.*s() takes %u to %u arguments, not %u.",
                        STOA_TOKEN_TEXT(name), least, most, count);
}

// Not inlined, so that only nested calls pay for the arguments' room on the stack.
__attribute__((noinline)) static stoa_status parse_call(stoa_parser *parser, stoa_operand *result) {
    stoa_token name = parser->lexer.token;
    const stoa_function *function = stoa_maths_find(name.text, (size_t)name.size);
    if (stoa_sees_effect(parser)) {
        return STOA_MISTAKE(&parser->lexer, &name,
                            "%.*s() gives no value. Make it a statement, under an if if need be.",
                            STOA_TOKEN_TEXT(&name));
    }
    if (!function && !stoa_token_is(&name, "random")) {
        return refuse_function(parser);
    }
    stoa_operand arguments[STOA_MAX_ARGUMENTS];
    uint32_t count;
    STOA_TRY(parse_arguments(parser, arguments, &count));
    uint32_t least = function ? function->least_arguments : 0;
    uint32_t most = function ? function->most_arguments : 0;
    if (count < least || count > most) {
        return refuse_count(parser, &name, least, most, count);
    }
    if (function) {
        *result = stoa_arithmetic_call(parser->program, function, arguments, count);
    } else {
        *result = (stoa_operand){.value = stoa_maths_random(parser->program, parser->draws++)};
    }
    return parser->program->status;
}

bool stoa_sees_call(const stoa_parser *parser) {
    if (stoa_is_reserved(&parser->lexer.token)) {
        return false;
    }
    return stoa_parser_sees_next(parser, "(") ||
           (stoa_parser_sees(parser, "Math") && !stoa_sees_symbol(parser));
}

static bool read_constant(const stoa_parser *parser, stoa_operand *result) {
    for (size_t at = 0; at < sizeof CONSTANTS / sizeof *CONSTANTS; at++) {
        if (stoa_parser_sees(parser, CONSTANTS[at].name)) {
            *result = (stoa_operand){.literal = CONSTANTS[at].number};
            return true;
        }
    }
    return false;
}

STOA_COLD const char *stoa_advise_built_in(const stoa_parser *parser) {
    const stoa_token *name = &parser->lexer.token;
    stoa_operand unused;
    if (read_constant(parser, &unused)) {
        return "a constant, so it cannot be assigned. Use a let";
    }
    bool is_function = stoa_maths_find(name->text, (size_t)name->size) ||
                       stoa_token_is(name, "random") || stoa_sees_effect_name(parser);
    return is_function ? "a function. Call it with (), or declare the name with let or const"
                       : NULL;
}

stoa_status stoa_parse_named_value(stoa_parser *parser, stoa_operand *result) {
    bool built_in = stoa_sees_call(parser);
    if (built_in && stoa_parser_sees(parser, "Math")) {
        STOA_TRY(stoa_lexer_advance(&parser->lexer));
        STOA_TRY(stoa_parser_expect(parser, "."));
    }
    if ((built_in || !stoa_sees_symbol(parser)) && read_constant(parser, result)) {
        return stoa_lexer_advance(&parser->lexer);
    }
    if (built_in) {
        return parse_call(parser, result);
    }
    stoa_place place;
    STOA_TRY(stoa_parse_place(parser, &place));
    *result = stoa_place_read(parser, &place);
    return STOA_OK;
}
