// Splits a kernel's source into tokens, and reports mistakes at their place in it.
#ifndef STOA_LEXER_H
#define STOA_LEXER_H

#include "base/context.h"

typedef enum stoa_token_kind {
    STOA_TOKEN_END,
    STOA_TOKEN_NAME,
    STOA_TOKEN_NUMBER,
    STOA_TOKEN_STRING, // its text includes the quotes
    STOA_TOKEN_SYMBOL
} stoa_token_kind;

typedef struct stoa_token {
    stoa_token_kind kind;
    const char *text; // inside the source
    int size;
    bool starts_line;
    double number;
} stoa_token;

typedef struct stoa_lexer {
    stoa_context *context;
    const char *source;
    const char *end;
    stoa_token token; // the next one to be parsed
} stoa_lexer;

// Reads the first token.
stoa_status stoa_lexer_start(stoa_lexer *lexer, stoa_context *context, const char *source,
                             uint32_t size);
stoa_status stoa_lexer_advance(stoa_lexer *lexer);

bool stoa_token_is(const stoa_token *token, const char *text);

// What is between the quotes of a string, as a token of its own.
static inline stoa_token stoa_token_unquoted(const stoa_token *string) {
    return (stoa_token){.text = string->text + 1, .size = string->size - 2};
}

// Whether `text` is one whole name token.
bool stoa_is_identifier(const char *text);

// Adds the line and column of `place` to the latest failure, and shows that line in its message.
STOA_COLD void stoa_lexer_point_at(const stoa_lexer *lexer, const char *place);

// Records a mistake at a token and yields STOA_ERROR_KERNEL.
#define STOA_MISTAKE(lexer, token, ...)                                                            \
    (stoa_record_failure((lexer)->context, STOA_ERROR_KERNEL, __VA_ARGS__),                        \
     stoa_lexer_point_at(lexer, (token)->text), STOA_ERROR_KERNEL)

// The arguments that print a token with "%.*s", cut short so that the message has room for more.
#define STOA_TOKEN_TEXT(token) ((token)->size < 48 ? (token)->size : 48), (token)->text

#endif
