// The steps that every part of the grammar shares.
#include "kernel/lower/parser.h"

#include "base/format.h"

#include <string.h>

// JavaScript that kernels lack or keep to one place. Each token has a space on both sides.
static const struct {
    const char *tokens;
    const char *advice;
} OUTSIDE[] = {
    {" for while do ", "A kernel has no loops: its code runs once for each entity. Write the steps "
                       "out, or use a view."},
    {" function => class async await yield ",
     "A kernel has no functions. Name shared values with const."},
    {" return break continue switch case throw try catch ",
     "A kernel branches with if and else only."},
    {" var ", "Declare variables with let or const."},
    {" new this null undefined typeof delete void import export ?? ` ",
     "A kernel has numbers, bools and enums only."},
    {" [ { ", "A kernel has no arrays or objects but the fields of its components."},
    {" ** **= ", "Use pow(base, exponent)."},
    {" = ", "An assignment is a statement of its own. To compare, use ==."},
    {" ++ -- ", "In a kernel this is a statement of its own."},
    {" let const if else true false ", ""},
};

static const char *advice_on(const stoa_token *token) {
    char spaced[16];
    if (token->size == 0 || token->size > (int)sizeof spaced - 3) {
        return NULL;
    }
    stoa_format(spaced, sizeof spaced, " %.*s ", token->size, token->text);
    for (size_t at = 0; at < sizeof OUTSIDE / sizeof *OUTSIDE; at++) {
        if (strstr(OUTSIDE[at].tokens, spaced)) {
            return OUTSIDE[at].advice;
        }
    }
    return NULL;
}

bool stoa_is_reserved(const stoa_token *name) {
    return advice_on(name) != NULL;
}

bool stoa_parser_sees_next(const stoa_parser *parser, const char *text) {
    // A mistake in that token is reported when the parser gets there.
    stoa_lexer ahead = parser->lexer;
    return stoa_lexer_advance(&ahead) == STOA_OK && stoa_token_is(&ahead.token, text);
}

void stoa_parser_refuse_token(stoa_parser *parser, const char *wanted) {
    stoa_lexer *lexer = &parser->lexer;
    const stoa_token *token = &lexer->token;
    if (token->kind == STOA_TOKEN_END) {
        (void)STOA_MISTAKE(lexer, token, "Expected %s, but the code ends here.", wanted);
        return;
    }
    // The parameters of an arrow function look like parentheses until the arrow.
    const char *advice = stoa_parser_sees_next(parser, "=>")
                             ? advice_on(&(stoa_token){.text = "=>", .size = 2})
                             : advice_on(token);
    advice = advice ? advice : "";
    (void)STOA_MISTAKE(lexer, token, "Expected %s, but found \"%.*s\".%s%s", wanted,
                       STOA_TOKEN_TEXT(token), *advice ? " " : "", advice);
}

stoa_status stoa_parser_expect(stoa_parser *parser, const char *symbol) {
    if (!stoa_parser_sees(parser, symbol)) {
        char quoted[8];
        stoa_format(quoted, sizeof quoted, "\"%s\"", symbol);
        return STOA_EXPECTED(parser, quoted);
    }
    return stoa_lexer_advance(&parser->lexer);
}

stoa_status stoa_parser_descend(stoa_parser *parser) {
    if (++parser->depth <= STOA_MAX_KERNEL_DEPTH) {
        return STOA_OK;
    }
    stoa_record_failure(parser->lexer.context, STOA_ERROR_LIMIT,
                        "Code nests at most %u deep. Give inner parts names with const.",
                        STOA_MAX_KERNEL_DEPTH);
    stoa_lexer_point_at(&parser->lexer, parser->lexer.token.text);
    return STOA_ERROR_LIMIT;
}
