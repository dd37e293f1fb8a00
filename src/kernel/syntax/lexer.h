// Splits a kernel's source into tokens.
#ifndef STOA_LEXER_H
#define STOA_LEXER_H

#include "kernel/syntax/source.h"

typedef enum stoa_token_kind {
    STOA_TOKEN_END,
    STOA_TOKEN_NAME,
    STOA_TOKEN_NUMBER,
    STOA_TOKEN_STRING,
    STOA_TOKEN_SYMBOL
} stoa_token_kind;

typedef struct stoa_token {
    const char *place; // inside the source
    const char *text;  // without quotes, and with escapes undone
    int size;
    uint8_t kind;
    bool starts_line;
} stoa_token;

typedef struct stoa_lexer {
    stoa_context *context;
    const stoa_source *source;
    const char *rest; // of the source, after the token
    stoa_token token; // the next one to be parsed
    double number;    // its value, if it is one
} stoa_lexer;

// Reads the first token.
stoa_status stoa_lexer_start(stoa_lexer *lexer, stoa_context *context, const stoa_source *source);
stoa_status stoa_lexer_advance(stoa_lexer *lexer);

// A token that stands nowhere in a source.
stoa_token stoa_token_of(const char *text);

bool stoa_token_is(const stoa_token *token, const char *text);
bool stoa_tokens_match(const stoa_token *left, const stoa_token *right);

// The position of a token among some words, each followed by one space, or else -1.
int stoa_token_among(const stoa_token *token, const char *words);

// Whether `text` is one whole name token.
bool stoa_is_identifier(const char *text);

// The arguments that print a token with "%.*s", cut short so that the message has room for more.
#define STOA_TOKEN_TEXT(token) ((token)->size < 48 ? (token)->size : 48), (token)->text

#endif
