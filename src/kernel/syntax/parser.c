// The steps that every part of the grammar shares, and the way in.
#include "kernel/syntax/parser.h"

#include "base/format.h"
#include "stoa/kernel.h"

#include <string.h>

// JavaScript's words. The first group is what kernels lack, and the last are values.
static const char RESERVED[] = "class async await yield throw try catch new this typeof delete "
                               "import export for while do function return break continue switch "
                               "case var let const if else void null undefined true false ";
enum {
    LACKED_WORDS = 13
};

bool stoa_is_reserved(const stoa_token *name) {
    return stoa_token_among(name, RESERVED) >= 0;
}

static void fail(stoa_parser *parser, stoa_status status) {
    if (status != STOA_OK) {
        parser->status = status;
        parser->lexer.token = (stoa_token){.text = ""};
    }
}

void stoa_parser_advance(stoa_parser *parser) {
    if (parser->status == STOA_OK) {
        fail(parser, stoa_lexer_advance(&parser->lexer));
    }
}

stoa_syntax stoa_parser_add(stoa_parser *parser, stoa_node_kind kind) {
    stoa_tree *tree = parser->tree;
    if (parser->status == STOA_OK) {
        fail(parser, STOA_RESERVE(tree->context, tree->nodes, 1));
    }
    if (parser->status != STOA_OK) {
        return 0;
    }
    tree->nodes.items[tree->nodes.count] =
        (stoa_node){.token = parser->lexer.token, .kind = (uint8_t)kind};
    return tree->nodes.count++;
}

stoa_syntax stoa_parser_take(stoa_parser *parser, stoa_node_kind kind) {
    stoa_syntax node = stoa_parser_add(parser, kind);
    stoa_parser_advance(parser);
    return node;
}

void stoa_parser_attach(stoa_parser *parser, stoa_syntax node, uint32_t part, stoa_syntax child) {
    stoa_parsed(parser, node)->parts[part] = child;
}

void stoa_parser_append(stoa_parser *parser, stoa_node_list *list, stoa_syntax node) {
    if (node == 0) {
        return;
    }
    if (list->first == 0) {
        list->first = node;
    } else {
        stoa_parsed(parser, list->last)->next = node;
    }
    list->last = node;
}

void stoa_parser_declare(stoa_parser *parser, stoa_syntax pattern, stoa_node_kind kind) {
    if (parser->status != STOA_OK) {
        return;
    }
    stoa_node node = *stoa_parsed(parser, pattern);
    if (node.kind == STOA_NODE_OBJECT || node.kind == STOA_NODE_ARRAY) {
        for (stoa_syntax item = node.parts[0]; item != 0; item = stoa_parsed(parser, item)->next) {
            stoa_parser_declare(parser, item, kind);
        }
    } else if (node.kind == STOA_NODE_PROPERTY ||
               (node.kind == STOA_NODE_ASSIGN && node.operation == STOA_REPLACE)) {
        stoa_parser_declare(parser, node.parts[0], kind);
    } else if (node.kind != STOA_NODE_NAME && kind != STOA_NODE_HOISTED) {
        stoa_parser_refuse(parser, pattern, "Expected a name, or names in braces.");
    } else {
        stoa_syntax name = stoa_parser_add(parser, kind);
        stoa_node *scope =
            stoa_parsed(parser, kind == STOA_NODE_VAR ? parser->function : parser->block);
        stoa_node *declared = stoa_parsed(parser, name);
        declared->token = node.token;
        declared->parts[0] = pattern;
        declared->next = scope->parts[STOA_DECLARED_NAMES];
        scope->parts[STOA_DECLARED_NAMES] = name;
    }
}

bool stoa_parser_sees(const stoa_parser *parser, const char *text) {
    const stoa_token *token = &parser->lexer.token;
    return token->kind != STOA_TOKEN_STRING && stoa_token_is(token, text);
}

int stoa_parser_sees_among(const stoa_parser *parser, const char *words) {
    const stoa_token *token = &parser->lexer.token;
    return token->kind != STOA_TOKEN_STRING ? stoa_token_among(token, words) : -1;
}

bool stoa_parser_sees_name(const stoa_parser *parser) {
    const stoa_token *token = &parser->lexer.token;
    return token->kind == STOA_TOKEN_NAME && !stoa_is_reserved(token);
}

bool stoa_parser_accept(stoa_parser *parser, const char *text) {
    bool is_there = stoa_parser_sees(parser, text);
    if (is_there) {
        stoa_parser_advance(parser);
    }
    return is_there;
}

void stoa_parser_expect(stoa_parser *parser, const char *symbol) {
    if (!stoa_parser_accept(parser, symbol)) {
        char quoted[12];
        stoa_format(quoted, sizeof quoted, "\"%s\"", symbol);
        stoa_parser_want(parser, quoted);
    }
}

bool stoa_parser_sees_next(const stoa_parser *parser, const char *text) {
    // A mistake in that token is reported when the parser gets there.
    stoa_parser ahead = *parser;
    stoa_parser_advance(&ahead);
    return stoa_parser_sees(&ahead, text);
}

bool stoa_parser_is_before(const stoa_parser *parser, const char *closer) {
    return parser->lexer.token.kind != STOA_TOKEN_END && !stoa_parser_sees(parser, closer);
}

static void fail_at(stoa_parser *parser, const stoa_token *token) {
    stoa_source_point_at(parser->tree->context, parser->lexer.source, token->place);
    fail(parser, parser->tree->context->error.status);
}

void stoa_parser_refuse(stoa_parser *parser, stoa_syntax node, const char *message) {
    if (parser->status == STOA_OK) {
        stoa_record_failure(parser->tree->context, STOA_ERROR_KERNEL, "%s", message);
        fail_at(parser, node != 0 ? &stoa_parsed(parser, node)->token : &parser->lexer.token);
    }
}

void stoa_parser_want(stoa_parser *parser, const char *wanted) {
    if (parser->status != STOA_OK) {
        return;
    }
    stoa_context *context = parser->tree->context;
    const stoa_token *token = &parser->lexer.token;
    if (token->kind == STOA_TOKEN_END) {
        stoa_record_failure(context, STOA_ERROR_KERNEL, "Expected %s, but the code ends here.",
                            wanted);
    } else {
        bool is_lacked = (uint32_t)stoa_parser_sees_among(parser, RESERVED) < LACKED_WORDS;
        stoa_record_failure(context, STOA_ERROR_KERNEL, "Expected %s, but found \"%.*s\".%s",
                            wanted, STOA_TOKEN_TEXT(token),
                            is_lacked ? " Kernels lack that part of JavaScript." : "");
    }
    fail_at(parser, token);
}

void stoa_parser_descend(stoa_parser *parser) {
    // The assignment that makes a statement is not counted.
    if (++parser->depth > STOA_MAX_KERNEL_DEPTH + 1 && parser->status == STOA_OK) {
        stoa_record_failure(parser->tree->context, STOA_ERROR_LIMIT,
                            "Code nests at most %u deep. Give inner parts names with const.",
                            STOA_MAX_KERNEL_DEPTH);
        fail_at(parser, &parser->lexer.token);
    }
}

// The source of a method, as in `code({ p }) {}`, has no keyword.
static stoa_syntax parse_whole_function(stoa_parser *parser) {
    stoa_syntax function;
    if (stoa_parser_sees_name(parser) && stoa_parser_sees_next(parser, "(")) {
        function = stoa_parser_take(parser, STOA_NODE_FUNCTION);
        stoa_parsed(parser, function)->token.kind = STOA_TOKEN_SYMBOL;
        stoa_parse_function(parser, function);
    } else {
        function = stoa_parse_assignment(parser);
    }
    if (stoa_parsed(parser, function)->kind != STOA_NODE_FUNCTION) {
        stoa_parser_refuse(parser, function, "Expected a function.");
    }
    return function;
}

static stoa_syntax parse_bare_statements(stoa_parser *parser) {
    parser->is_handwritten = true;
    parser->function = stoa_parser_add(parser, STOA_NODE_FUNCTION);
    stoa_parsed(parser, parser->function)->token.kind = STOA_TOKEN_SYMBOL;
    stoa_syntax body = stoa_parser_add(parser, STOA_NODE_BLOCK);
    stoa_parse_statements(parser, body);
    stoa_parser_attach(parser, parser->function, 1, body);
    return parser->function;
}

stoa_status stoa_tree_parse(stoa_tree *tree, const char *code, uint32_t size, const char *name,
                            bool is_function, stoa_syntax *function) {
    size = code ? size : 0;
    code = code ? code : "";
    STOA_TRY(STOA_EXTEND(tree->context, tree->nodes, 1));
    STOA_TRY(STOA_RESERVE(tree->context, tree->sources, 1));
    stoa_source *source = &tree->sources.items[tree->sources.count++];
    *source = (stoa_source){code, code + size, name, NULL};
    if (memchr(code, '\\', size)) {
        source->unescaped = stoa_allocate(tree->context, size);
        STOA_TRY(source->unescaped ? STOA_OK : STOA_ERROR_LIMIT);
    }
    stoa_parser parser = {.tree = tree};
    fail(&parser, stoa_lexer_start(&parser.lexer, tree->context, source));
    *function = is_function ? parse_whole_function(&parser) : parse_bare_statements(&parser);
    if (parser.lexer.token.kind != STOA_TOKEN_END) {
        stoa_parser_want(&parser, is_function ? "the end of the function" : "a statement");
    }
    return parser.status;
}

void stoa_tree_free(stoa_tree *tree) {
    for (uint32_t at = 0; at < tree->sources.count; at++) {
        const stoa_source *source = &tree->sources.items[at];
        stoa_release(tree->context, source->unescaped, (uint64_t)(source->end - source->start));
    }
    STOA_FREE(tree->context, tree->sources);
    STOA_FREE(tree->context, tree->nodes);
}

void stoa_tree_point_at(const stoa_tree *tree, const stoa_token *token) {
    for (uint32_t at = 0; at < tree->sources.count; at++) {
        const stoa_source *source = &tree->sources.items[at];
        uintptr_t distance = (uintptr_t)token->place - (uintptr_t)source->start;
        if (distance < (uintptr_t)(source->end - source->start)) {
            stoa_source_point_at(tree->context, source, token->place);
            return;
        }
    }
}
