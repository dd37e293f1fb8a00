// What the parts of the grammar share.
//
// After a failure the parser sees only the end of the code and adds no nodes, so the rules need no
// checks of their own. `status` keeps the first failure.
#ifndef STOA_PARSER_H
#define STOA_PARSER_H

#include "kernel/syntax/tree.h"

typedef struct stoa_parser {
    stoa_lexer lexer;
    stoa_tree *tree;
    stoa_status status;
    uint32_t depth;
    stoa_syntax block;    // the node that takes a let or a const
    stoa_syntax function; // and the one that takes a var
    bool is_handwritten;  // no minifier has been at it, so what is probably a slip is refused
} stoa_parser;

typedef struct stoa_node_list {
    stoa_syntax first;
    stoa_syntax last;
} stoa_node_list;

// The pointer lasts until a node is added.
static inline stoa_node *stoa_parsed(const stoa_parser *parser, stoa_syntax node) {
    return &parser->tree->nodes.items[node];
}

// Adds a node for the next token. The second also steps over that token.
stoa_syntax stoa_parser_add(stoa_parser *parser, stoa_node_kind kind);
stoa_syntax stoa_parser_take(stoa_parser *parser, stoa_node_kind kind);
void stoa_parser_attach(stoa_parser *parser, stoa_syntax node, uint32_t part, stoa_syntax child);
void stoa_parser_append(stoa_parser *parser, stoa_node_list *list, stoa_syntax node);

// Adds the names in a pattern to the scope in which that kind is declared.
void stoa_parser_declare(stoa_parser *parser, stoa_syntax pattern, stoa_node_kind kind);

void stoa_parser_advance(stoa_parser *parser);

// These are about the next token, if that is a name or a symbol.
bool stoa_parser_sees(const stoa_parser *parser, const char *text);
int stoa_parser_sees_among(const stoa_parser *parser, const char *words);
bool stoa_parser_accept(stoa_parser *parser, const char *text);
void stoa_parser_expect(stoa_parser *parser, const char *symbol);
bool stoa_parser_sees_name(const stoa_parser *parser);

// Whether the token after the next is this one.
bool stoa_parser_sees_next(const stoa_parser *parser, const char *text);

// Whether a list goes on, which ends at `closer` or with the code.
bool stoa_parser_is_before(const stoa_parser *parser, const char *closer);

STOA_COLD void stoa_parser_refuse(stoa_parser *parser, stoa_syntax node, const char *message);

// Fails, saying what should have come in place of the next token.
STOA_COLD void stoa_parser_want(stoa_parser *parser, const char *wanted);

// Adds one to `depth`, and fails if the stack could not take it. The caller subtracts it again.
void stoa_parser_descend(stoa_parser *parser);

// expressions.c
stoa_syntax stoa_parse_expression(stoa_parser *parser);
stoa_syntax stoa_parse_assignment(stoa_parser *parser);
stoa_syntax stoa_parse_primary(stoa_parser *parser);
// Parses from the parenthesis on.
void stoa_parse_function(stoa_parser *parser, stoa_syntax function);

// statements.c
stoa_syntax stoa_parse_block(stoa_parser *parser);
// Parses statements into a block, up to a closing brace or the end.
void stoa_parse_statements(stoa_parser *parser, stoa_syntax block);

#endif
