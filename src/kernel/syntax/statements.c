// Parses statements, and notes in each scope the names that it declares.
#include "kernel/syntax/parser.h"

typedef enum keyword {
    CONST,
    LET,
    VAR,
    FUNCTION,
    BRACE,
    IF,
    FOR,
    WHILE,
    DO,
    SWITCH,
    BREAK,
    CONTINUE,
    RETURN,
    NO_KEYWORD
} keyword;

static keyword next_keyword(const stoa_parser *parser) {
    int found = stoa_parser_sees_among(
        parser, "const let var function { if for while do switch break continue return ");
    return found < 0 ? NO_KEYWORD : (keyword)found;
}

static void parse_statement(stoa_parser *parser, stoa_node_list *list);

// As in JavaScript, a line break or the end of a block can stand for the semicolon.
static bool sees_end(const stoa_parser *parser) {
    return parser->lexer.token.starts_line || stoa_parser_sees(parser, ";") ||
           !stoa_parser_is_before(parser, "}");
}

static void end_statement(stoa_parser *parser) {
    if (!sees_end(parser)) {
        stoa_parser_want(parser, "an operator or \";\"");
    }
    stoa_parser_accept(parser, ";");
}

static stoa_syntax parse_pattern(stoa_parser *parser, keyword kind) {
    if (parser->lexer.token.kind == STOA_TOKEN_NAME) {
        // A reserved word is refused with the other names that are taken.
        stoa_syntax name = stoa_parser_take(parser, STOA_NODE_NAME);
        stoa_parser_declare(parser, name, (stoa_node_kind)(STOA_NODE_CONST + kind));
        return name;
    }
    if (stoa_parser_sees_among(parser, "{ [ ") < 0) {
        stoa_parser_want(parser, "a name");
    }
    stoa_parser_descend(parser);
    stoa_syntax pattern = stoa_parse_primary(parser);
    parser->depth--;
    stoa_parser_declare(parser, pattern, (stoa_node_kind)(STOA_NODE_CONST + kind));
    return pattern;
}

// declarations = pattern ["=" assignment] {"," pattern ["=" assignment]}, after the first pattern
static void parse_declarations(stoa_parser *parser, keyword kind, stoa_syntax pattern,
                               stoa_node_list *list) {
    for (;;) {
        // A var that is given no value keeps the one that it has.
        if (kind != VAR || stoa_parser_sees(parser, "=")) {
            stoa_syntax declaration = stoa_parser_add(parser, STOA_NODE_DECLARATION);
            stoa_parser_attach(parser, declaration, 0, pattern);
            if (kind == CONST || stoa_parser_sees(parser, "=")) {
                stoa_parser_expect(parser, "=");
                stoa_parser_attach(parser, declaration, 1, stoa_parse_assignment(parser));
            }
            stoa_parser_append(parser, list, declaration);
        }
        if (!stoa_parser_accept(parser, ",")) {
            return;
        }
        pattern = parse_pattern(parser, kind);
    }
}

// The one statement after an if, a loop or a label.
static stoa_syntax parse_branch(stoa_parser *parser) {
    if (next_keyword(parser) <= FUNCTION && next_keyword(parser) != VAR) {
        stoa_parser_refuse(parser, 0, "A declaration cannot be a whole branch. Put it in braces.");
    }
    stoa_node_list list = {0};
    parse_statement(parser, &list);
    if (list.first == list.last) {
        return list.first;
    }
    stoa_syntax block = stoa_parser_add(parser, STOA_NODE_BLOCK);
    stoa_parser_attach(parser, block, 0, list.first);
    return block;
}

static stoa_syntax parse_condition(stoa_parser *parser) {
    stoa_parser_expect(parser, "(");
    bool is_deliberate = stoa_parser_sees(parser, "(") || !parser->is_handwritten;
    stoa_syntax condition = stoa_parse_expression(parser);
    const stoa_node *node = stoa_parsed(parser, condition);
    if (!is_deliberate && node->kind == STOA_NODE_ASSIGN && node->operation == STOA_REPLACE) {
        stoa_parser_refuse(parser, condition,
                           "This assigns. To compare, use ==; to assign, add parentheses.");
    }
    stoa_parser_expect(parser, ")");
    return condition;
}

static stoa_syntax parse_if(stoa_parser *parser) {
    stoa_syntax node = stoa_parser_take(parser, STOA_NODE_IF);
    stoa_parser_attach(parser, node, 0, parse_condition(parser));
    stoa_parser_attach(parser, node, 1, parse_branch(parser));
    if (stoa_parser_accept(parser, "else")) {
        stoa_parser_attach(parser, node, 2, parse_branch(parser));
    }
    return node;
}

// The expression before a symbol, if there is one.
static stoa_syntax parse_clause(stoa_parser *parser, const char *closer) {
    stoa_syntax clause = stoa_parser_sees(parser, closer) ? 0 : stoa_parse_expression(parser);
    stoa_parser_expect(parser, closer);
    return clause;
}

// A counting loop becomes a block of its first clause and the loop itself.
static stoa_syntax parse_for(stoa_parser *parser) {
    stoa_syntax scope = stoa_parser_add(parser, STOA_NODE_BLOCK);
    stoa_syntax outer = parser->block;
    stoa_syntax loop = stoa_parser_take(parser, STOA_NODE_LOOP);
    parser->block = scope;
    stoa_parser_expect(parser, "(");
    keyword kind = next_keyword(parser);
    stoa_syntax first = 0;
    if (kind <= VAR) {
        stoa_parser_advance(parser);
        first = parse_pattern(parser, kind);
    } else if (!stoa_parser_sees(parser, ";")) {
        first = stoa_parse_expression(parser);
    }
    if (stoa_parser_accept(parser, "of")) {
        stoa_parsed(parser, scope)->kind = STOA_NODE_EACH;
        stoa_parser_attach(parser, scope, 0, first);
        stoa_parser_attach(parser, scope, 2, stoa_parse_assignment(parser));
        stoa_parser_expect(parser, ")");
        loop = scope;
    } else {
        stoa_node_list list = {0};
        if (stoa_parser_sees(parser, "in")) {
            stoa_parser_want(parser, "\"of\"");
        } else if (kind <= VAR) {
            parse_declarations(parser, kind, first, &list);
        } else {
            stoa_parser_append(parser, &list, first);
        }
        stoa_parser_expect(parser, ";");
        stoa_parser_attach(parser, loop, 0, parse_clause(parser, ";"));
        stoa_parser_attach(parser, loop, 2, parse_clause(parser, ")"));
        stoa_parser_append(parser, &list, loop);
        stoa_parser_attach(parser, scope, 0, list.first);
    }
    stoa_parser_attach(parser, loop, 1, parse_branch(parser));
    parser->block = outer;
    return scope;
}

static stoa_syntax parse_while(stoa_parser *parser, bool tests_first) {
    stoa_syntax loop = stoa_parser_take(parser, STOA_NODE_LOOP);
    if (tests_first) {
        stoa_parser_attach(parser, loop, 0, parse_condition(parser));
    }
    stoa_parser_attach(parser, loop, 1, parse_branch(parser));
    if (!tests_first) {
        stoa_parser_expect(parser, "while");
        stoa_parser_attach(parser, loop, 0, parse_condition(parser));
        stoa_parser_accept(parser, ";");
    }
    return loop;
}

// case = ("case" expression | "default") ":" {statement}
static stoa_syntax parse_case(stoa_parser *parser) {
    stoa_syntax node = stoa_parser_add(parser, STOA_NODE_CASE);
    if (!stoa_parser_accept(parser, "default")) {
        stoa_parser_expect(parser, "case");
        stoa_parser_attach(parser, node, 1, stoa_parse_expression(parser));
    }
    stoa_parser_expect(parser, ":");
    stoa_node_list list = {0};
    while (stoa_parser_is_before(parser, "}") &&
           stoa_parser_sees_among(parser, "case default ") < 0) {
        parse_statement(parser, &list);
    }
    stoa_parser_attach(parser, node, 0, list.first);
    return node;
}

static stoa_syntax parse_switch(stoa_parser *parser) {
    stoa_syntax node = stoa_parser_take(parser, STOA_NODE_SWITCH);
    stoa_parser_attach(parser, node, 1, parse_condition(parser));
    stoa_parser_expect(parser, "{");
    stoa_syntax outer = parser->block;
    parser->block = node;
    stoa_node_list cases = {0};
    while (stoa_parser_is_before(parser, "}")) {
        stoa_parser_append(parser, &cases, parse_case(parser));
    }
    stoa_parser_attach(parser, node, 0, cases.first);
    parser->block = outer;
    stoa_parser_expect(parser, "}");
    return node;
}

// exit = ("break" | "continue") [name] | "return" [expression]
static stoa_syntax parse_exit(stoa_parser *parser, keyword kind) {
    stoa_syntax node = stoa_parser_take(parser, (stoa_node_kind)(STOA_NODE_BREAK + kind - BREAK));
    if (!sees_end(parser) && (kind == RETURN || stoa_parser_sees_name(parser))) {
        stoa_parser_attach(parser, node, 0,
                           kind == RETURN ? stoa_parse_expression(parser)
                                          : stoa_parser_take(parser, STOA_NODE_NAME));
    }
    end_statement(parser);
    return node;
}

static stoa_syntax parse_compound(stoa_parser *parser, keyword kind) {
    if (kind == IF) {
        return parse_if(parser);
    }
    if (kind == FOR) {
        return parse_for(parser);
    }
    if (kind == SWITCH) {
        return parse_switch(parser);
    }
    if (kind != NO_KEYWORD) {
        return parse_while(parser, kind == WHILE);
    }
    stoa_syntax label = stoa_parser_take(parser, STOA_NODE_LABEL);
    stoa_parser_advance(parser);
    stoa_parser_attach(parser, label, 0, parse_branch(parser));
    return label;
}

// Appends nothing for an empty statement or a function, and one node for each declaration.
static void parse_statement(stoa_parser *parser, stoa_node_list *list) {
    keyword kind = next_keyword(parser);
    bool is_label = stoa_parser_sees_name(parser) && stoa_parser_sees_next(parser, ":");
    if (kind <= VAR) {
        stoa_parser_advance(parser);
        parse_declarations(parser, kind, parse_pattern(parser, kind), list);
        end_statement(parser);
    } else if (kind == FUNCTION) {
        stoa_parser_advance(parser);
        if (!stoa_parser_sees_name(parser)) {
            stoa_parser_want(parser, "a name");
        }
        stoa_syntax function = stoa_parser_take(parser, STOA_NODE_FUNCTION);
        stoa_parser_declare(parser, function, STOA_NODE_HOISTED);
        stoa_parser_descend(parser);
        stoa_parse_function(parser, function);
        parser->depth--;
    } else if (kind == BRACE) {
        stoa_parser_append(parser, list, stoa_parse_block(parser));
    } else if (kind <= SWITCH || is_label) {
        stoa_parser_descend(parser);
        stoa_parser_append(parser, list, parse_compound(parser, kind));
        parser->depth--;
    } else if (kind <= RETURN) {
        stoa_parser_append(parser, list, parse_exit(parser, kind));
    } else if (!stoa_parser_accept(parser, ";")) {
        stoa_parser_append(parser, list, stoa_parse_expression(parser));
        end_statement(parser);
    }
}

void stoa_parse_statements(stoa_parser *parser, stoa_syntax block) {
    stoa_syntax outer = parser->block;
    parser->block = block;
    stoa_node_list list = {0};
    while (stoa_parser_is_before(parser, "}")) {
        parse_statement(parser, &list);
    }
    stoa_parser_attach(parser, block, 0, list.first);
    parser->block = outer;
}

stoa_syntax stoa_parse_block(stoa_parser *parser) {
    stoa_parser_descend(parser);
    stoa_syntax block = stoa_parser_take(parser, STOA_NODE_BLOCK);
    stoa_parse_statements(parser, block);
    stoa_parser_expect(parser, "}");
    parser->depth--;
    return block;
}
