// Parses expressions by precedence climbing. A pattern is parsed as the expression it looks like.
#include "kernel/syntax/parser.h"

// By stoa_operator, as in JavaScript.
static const uint8_t PRECEDENCE[STOA_REPLACE] = {0, 3, 3, 4, 5, 6, 7,  10, 10, 10, 8,  8,
                                                 8, 8, 9, 9, 9, 9, 11, 11, 12, 12, 12, 13};

static stoa_syntax parse_item(stoa_parser *parser) {
    if (!stoa_parser_sees(parser, "...")) {
        return stoa_parse_assignment(parser);
    }
    stoa_syntax spread = stoa_parser_take(parser, STOA_NODE_SPREAD);
    stoa_parser_attach(parser, spread, 0, stoa_parse_assignment(parser));
    return spread;
}

// property = "..." assignment | key ":" assignment | key "(" … | name ["=" assignment]
static stoa_syntax parse_property(stoa_parser *parser) {
    stoa_token_kind kind = parser->lexer.token.kind;
    if (stoa_parser_sees(parser, "...")) {
        return parse_item(parser);
    }
    if (kind != STOA_TOKEN_NAME && kind != STOA_TOKEN_STRING) {
        stoa_parser_want(parser, "a field's name");
    }
    stoa_syntax property = stoa_parser_add(parser, STOA_NODE_PROPERTY);
    if (kind == STOA_TOKEN_STRING || stoa_parser_sees_next(parser, ":")) {
        stoa_parser_advance(parser);
        stoa_parser_expect(parser, ":");
    }
    stoa_parser_attach(parser, property, 0, stoa_parse_assignment(parser));
    return property;
}

// Parses what is between commas up to `closer`, and steps over that.
static stoa_syntax parse_list(stoa_parser *parser, const char *closer) {
    stoa_node_list list = {0};
    while (stoa_parser_is_before(parser, closer)) {
        stoa_parser_append(parser, &list,
                           *closer == '}' ? parse_property(parser) : parse_item(parser));
        if (!stoa_parser_sees(parser, closer)) {
            stoa_parser_expect(parser, ",");
        }
    }
    stoa_parser_expect(parser, closer);
    return list.first;
}

static void parse_body(stoa_parser *parser, stoa_syntax function, stoa_syntax parameters) {
    stoa_syntax outer = parser->function;
    parser->function = function;
    stoa_parser_attach(parser, function, 0, parameters);
    for (stoa_syntax at = parameters; at != 0; at = stoa_parsed(parser, at)->next) {
        stoa_parser_declare(parser, at, STOA_NODE_VAR);
    }
    stoa_syntax body;
    if (stoa_parser_sees(parser, "{")) {
        body = stoa_parse_block(parser);
    } else {
        body = stoa_parser_add(parser, STOA_NODE_RETURN);
        stoa_parser_attach(parser, body, 0, stoa_parse_assignment(parser));
    }
    stoa_parser_attach(parser, function, 1, body);
    parser->function = outer;
}

void stoa_parse_function(stoa_parser *parser, stoa_syntax function) {
    stoa_parser_expect(parser, "(");
    stoa_syntax parameters = parse_list(parser, ")");
    if (!stoa_parser_sees(parser, "{")) {
        stoa_parser_expect(parser, "{");
    }
    parse_body(parser, function, parameters);
}

static stoa_syntax parse_arrow(stoa_parser *parser, stoa_syntax parameters) {
    stoa_syntax function = stoa_parser_take(parser, STOA_NODE_FUNCTION);
    parse_body(parser, function, parameters);
    return function;
}

// Adds `operand` to a chain, whose links so far are `links`.
static void link(stoa_parser *parser, stoa_syntax chain, stoa_node_list *links, stoa_syntax joint,
                 stoa_syntax operand) {
    stoa_parser_attach(parser, joint, 0, operand);
    stoa_parser_append(parser, links, joint);
    stoa_parser_attach(parser, chain, 1, links->first);
}

// Only an arrow after it tells a list of parameters from an expression with commas.
static stoa_syntax parse_parenthesis(stoa_parser *parser) {
    stoa_parser_advance(parser);
    stoa_syntax first = parse_list(parser, ")");
    if (stoa_parser_sees(parser, "=>")) {
        return parse_arrow(parser, first);
    }
    if (first == 0) {
        stoa_parser_expect(parser, "=>");
    }
    stoa_syntax operand = stoa_parsed(parser, first)->next;
    if (operand == 0) {
        return first;
    }
    stoa_syntax chain = stoa_parser_add(parser, STOA_NODE_CHAIN);
    stoa_node_list links = {0};
    stoa_parser_attach(parser, chain, 0, first);
    for (; operand != 0 && parser->status == STOA_OK;
         operand = stoa_parsed(parser, operand)->next) {
        link(parser, chain, &links, stoa_parser_add(parser, STOA_NODE_LINK), operand);
    }
    return chain;
}

// primary = number | string | name | "(" … ")" | object | array | function
stoa_syntax stoa_parse_primary(stoa_parser *parser) {
    stoa_syntax node = 0;
    if (parser->lexer.token.kind == STOA_TOKEN_NUMBER) {
        double number = parser->lexer.number;
        node = stoa_parser_take(parser, STOA_NODE_NUMBER);
        stoa_parsed(parser, node)->number = number;
    } else if (parser->lexer.token.kind == STOA_TOKEN_STRING) {
        node = stoa_parser_take(parser, STOA_NODE_STRING);
    } else if (stoa_parser_sees(parser, "(")) {
        node = parse_parenthesis(parser);
    } else if (stoa_parser_sees_among(parser, "{ [ ") >= 0) {
        bool is_object = stoa_parser_sees(parser, "{");
        node = stoa_parser_take(parser, is_object ? STOA_NODE_OBJECT : STOA_NODE_ARRAY);
        stoa_parser_attach(parser, node, 0, parse_list(parser, is_object ? "}" : "]"));
    } else if (stoa_parser_accept(parser, "function")) {
        node = stoa_parser_sees_name(parser) ? stoa_parser_take(parser, STOA_NODE_FUNCTION)
                                             : stoa_parser_add(parser, STOA_NODE_FUNCTION);
        stoa_parse_function(parser, node);
    } else if (stoa_parser_sees_name(parser) ||
               stoa_parser_sees_among(parser, "true false undefined null ") >= 0) {
        node = stoa_parser_take(parser, STOA_NODE_NAME);
        node = stoa_parser_sees(parser, "=>") ? parse_arrow(parser, node) : node;
    } else {
        stoa_parser_want(parser, "a value");
    }
    return node;
}

// A lone argument may be any word, since a tag may be called "new" or "switch".
static stoa_syntax parse_arguments(stoa_parser *parser) {
    if (parser->lexer.token.kind != STOA_TOKEN_NAME || !stoa_parser_sees_next(parser, ")")) {
        return parse_list(parser, ")");
    }
    stoa_syntax name = stoa_parser_take(parser, STOA_NODE_NAME);
    stoa_parser_advance(parser);
    return name;
}

static stoa_syntax parse_suffix(stoa_parser *parser) {
    stoa_syntax node;
    if (stoa_parser_sees(parser, "(")) {
        node = stoa_parser_take(parser, STOA_NODE_CALL);
        stoa_parser_attach(parser, node, 1, parse_arguments(parser));
    } else if (stoa_parser_sees(parser, "[")) {
        node = stoa_parser_take(parser, STOA_NODE_INDEX);
        stoa_parser_attach(parser, node, 1, stoa_parse_expression(parser));
        stoa_parser_expect(parser, "]");
    } else {
        stoa_parser_accept(parser, ".");
        if (parser->lexer.token.kind != STOA_TOKEN_NAME) {
            stoa_parser_want(parser, "a field's name");
        }
        node = stoa_parser_take(parser, STOA_NODE_MEMBER);
    }
    return node;
}

static stoa_syntax take_step(stoa_parser *parser) {
    uint8_t operation = stoa_parser_sees(parser, "++") ? STOA_PLUS : STOA_MINUS;
    stoa_syntax step = stoa_parser_take(parser, STOA_NODE_STEP);
    stoa_parsed(parser, step)->operation = operation;
    return step;
}

// postfix = primary {["?."] ("." name | "[" expression "]" | "(" arguments ")")} ["++" | "--"]
static stoa_syntax parse_postfix(stoa_parser *parser) {
    stoa_syntax node = stoa_parse_primary(parser);
    bool is_optional = false;
    while (stoa_parser_sees_among(parser, ". ( [ ?. ") >= 0) {
        is_optional |= stoa_parser_accept(parser, "?.");
        stoa_syntax suffix = parse_suffix(parser);
        stoa_parser_attach(parser, suffix, 0, node);
        stoa_parsed(parser, suffix)->is_optional = is_optional;
        node = suffix;
    }
    if (stoa_parser_sees_among(parser, "++ -- ") < 0 || parser->lexer.token.starts_line) {
        return node;
    }
    stoa_syntax step = take_step(parser);
    stoa_parser_attach(parser, step, 0, node);
    stoa_parsed(parser, step)->is_postfix = true;
    return step;
}

// unary = ("++" | "--" | "+" | "-" | "!" | "~" | "void") unary | postfix
static stoa_syntax parse_unary(stoa_parser *parser) {
    stoa_parser_descend(parser);
    int prefix = stoa_parser_sees_among(parser, "++ -- + - ! ~ void ");
    stoa_syntax node;
    if (prefix < 0) {
        node = parse_postfix(parser);
    } else {
        node = prefix < 2 ? take_step(parser) : stoa_parser_take(parser, STOA_NODE_UNARY);
        stoa_parser_attach(parser, node, 0, parse_unary(parser));
    }
    parser->depth--;
    return node;
}

// Parses operands joined by operators that bind more tightly than `precedence`.
static stoa_syntax parse_binary(stoa_parser *parser, uint32_t precedence) {
    stoa_syntax first = parse_unary(parser);
    stoa_syntax chain = 0;
    stoa_node_list links = {0};
    int operation;
    while ((operation = stoa_parser_sees_among(parser, STOA_OPERATORS)) >= 0 &&
           PRECEDENCE[operation] > precedence) {
        chain = chain != 0 ? chain : stoa_parser_add(parser, STOA_NODE_CHAIN);
        stoa_parser_attach(parser, chain, 0, first);
        stoa_syntax joint = stoa_parser_take(parser, STOA_NODE_LINK);
        stoa_parsed(parser, joint)->operation = (uint8_t)operation;
        // Each level of precedence takes stack, so a ladder of them counts as nesting.
        bool climbs = operation < STOA_PLUS || operation == STOA_POWER;
        parser->depth += climbs;
        link(parser, chain, &links, joint,
             parse_binary(parser, PRECEDENCE[operation] - (operation == STOA_POWER)));
        parser->depth -= climbs;
    }
    return chain != 0 ? chain : first;
}

// The operator of the assignment that comes next, or else -1. A comparison would have been taken.
static int assigning_operator(const stoa_parser *parser) {
    stoa_token symbol = parser->lexer.token;
    if (symbol.kind != STOA_TOKEN_SYMBOL || symbol.text[--symbol.size] != '=') {
        return -1;
    }
    return symbol.size == 0 ? STOA_REPLACE : stoa_token_among(&symbol, STOA_OPERATORS);
}

// assignment = binary ["?" assignment ":" assignment | ("=" | "+=" | …) assignment]
stoa_syntax stoa_parse_assignment(stoa_parser *parser) {
    stoa_syntax left = parse_binary(parser, 0);
    int operation = assigning_operator(parser);
    if (operation < 0 && !stoa_parser_sees(parser, "?")) {
        return left;
    }
    stoa_syntax node =
        stoa_parser_take(parser, operation < 0 ? STOA_NODE_CHOICE : STOA_NODE_ASSIGN);
    stoa_parsed(parser, node)->operation = (uint8_t)operation;
    stoa_parser_attach(parser, node, 0, left);
    stoa_parser_descend(parser);
    stoa_parser_attach(parser, node, 1, stoa_parse_assignment(parser));
    if (operation < 0) {
        stoa_parser_expect(parser, ":");
        stoa_parser_attach(parser, node, 2, stoa_parse_assignment(parser));
    }
    parser->depth--;
    return node;
}

// expression = assignment {"," assignment}
stoa_syntax stoa_parse_expression(stoa_parser *parser) {
    stoa_syntax first = stoa_parse_assignment(parser);
    if (!stoa_parser_sees(parser, ",")) {
        return first;
    }
    stoa_syntax chain = stoa_parser_add(parser, STOA_NODE_CHAIN);
    stoa_node_list links = {0};
    stoa_parser_attach(parser, chain, 0, first);
    while (stoa_parser_sees(parser, ",")) {
        stoa_syntax joint = stoa_parser_take(parser, STOA_NODE_LINK);
        link(parser, chain, &links, joint, stoa_parse_assignment(parser));
    }
    return chain;
}
