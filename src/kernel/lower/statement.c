// Parses blocks, declarations and assignments.
#include "kernel/lower/parser.h"

static bool sees_step(const stoa_parser *parser) {
    return stoa_parser_sees(parser, "++") || stoa_parser_sees(parser, "--");
}

static stoa_status assign(stoa_parser *parser, const stoa_place *place, const stoa_token *symbol,
                          stoa_operand operand) {
    const stoa_operator *compound = stoa_compound_operator(symbol);
    if (!compound) {
        return stoa_place_write(parser, place, operand);
    }
    stoa_operand result = stoa_place_read(parser, place);
    STOA_TRY(stoa_apply_operator(parser, symbol, compound, &result, operand));
    return stoa_place_write(parser, place, result);
}

static stoa_status parse_assignment(stoa_parser *parser) {
    stoa_place place;
    stoa_operand operand = {.literal = 1};
    bool prefixed = sees_step(parser);
    if (!prefixed) {
        STOA_TRY(stoa_parse_place(parser, &place));
    }
    stoa_token symbol = parser->lexer.token;
    bool steps = sees_step(parser);
    if (!stoa_compound_operator(&symbol) && !stoa_parser_sees(parser, "=")) {
        return STOA_EXPECTED(parser, "an assignment such as = or +=");
    }
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    if (prefixed) {
        STOA_TRY(stoa_parse_place(parser, &place));
    } else if (!steps) {
        STOA_TRY(stoa_parse_expression(parser, &operand));
    }
    return assign(parser, &place, &symbol, operand);
}

static stoa_status refuse_call(stoa_parser *parser) {
    stoa_token name = parser->lexer.token;
    stoa_operand unused;
    STOA_TRY(stoa_parse_named_value(parser, &unused));
    return STOA_MISTAKE(&parser->lexer, &name, "This does nothing. Assign its result.");
}

static stoa_status parse_declarations(stoa_parser *parser, stoa_symbol_kind kind) {
    do {
        STOA_TRY(stoa_lexer_advance(&parser->lexer));
        stoa_symbol symbol = {.name = parser->lexer.token, .kind = kind};
        if (symbol.name.kind != STOA_TOKEN_NAME) {
            return STOA_EXPECTED(parser, "a name");
        }
        STOA_TRY(stoa_lexer_advance(&parser->lexer));
        if (kind == STOA_SYMBOL_CONST || stoa_parser_sees(parser, "=")) {
            STOA_TRY(stoa_parser_expect(parser, "="));
            STOA_TRY(stoa_parse_expression(parser, &symbol.operand));
        }
        STOA_TRY(stoa_declare_variable(parser, &symbol));
    } while (stoa_parser_sees(parser, ","));
    return STOA_OK;
}

static bool at_block_end(const stoa_parser *parser) {
    return parser->lexer.token.kind == STOA_TOKEN_END || stoa_parser_sees(parser, "}");
}

static stoa_status parse_block(stoa_parser *parser) {
    STOA_TRY(stoa_parser_descend(parser));
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    uint32_t outer_start = parser->block_start;
    parser->block_start = parser->symbols.count;
    while (!at_block_end(parser)) {
        STOA_TRY(stoa_parse_statement(parser));
    }
    parser->symbols.count = parser->block_start;
    parser->block_start = outer_start;
    parser->depth--;
    return stoa_parser_expect(parser, "}");
}

// As in JavaScript, a line break or the end of a block can stand for the semicolon.
static stoa_status end_statement(stoa_parser *parser) {
    if (stoa_parser_sees(parser, ";")) {
        return stoa_lexer_advance(&parser->lexer);
    }
    if (parser->lexer.token.starts_line || at_block_end(parser)) {
        return STOA_OK;
    }
    return STOA_EXPECTED(parser, "an operator or \";\"");
}

stoa_status stoa_parse_statement(stoa_parser *parser) {
    if (stoa_parser_sees(parser, "if")) {
        return stoa_parse_if(parser);
    }
    if (stoa_parser_sees(parser, "{")) {
        return parse_block(parser);
    }
    const stoa_token *token = &parser->lexer.token;
    bool is_name = token->kind == STOA_TOKEN_NAME && !stoa_is_reserved(token);
    if (stoa_parser_sees(parser, "let")) {
        STOA_TRY(parse_declarations(parser, STOA_SYMBOL_LET));
    } else if (stoa_parser_sees(parser, "const")) {
        STOA_TRY(parse_declarations(parser, STOA_SYMBOL_CONST));
    } else if (stoa_sees_effect(parser)) {
        STOA_TRY(stoa_parse_effect(parser));
    } else if (is_name && stoa_sees_call(parser)) {
        return refuse_call(parser);
    } else if (is_name || sees_step(parser)) {
        STOA_TRY(parse_assignment(parser));
    } else if (!stoa_parser_sees(parser, ";")) {
        return STOA_EXPECTED(parser, "a statement");
    }
    STOA_TRY(parser->program->status);
    return end_statement(parser);
}

static stoa_status parse_kernel(stoa_parser *parser, const stoa_kernel_options *options) {
    STOA_TRY(stoa_declare_options(parser, options));
    STOA_TRY(stoa_lexer_start(&parser->lexer, parser->program->context,
                              options->code ? options->code : "",
                              options->code ? options->code_size : 0));
    while (parser->lexer.token.kind != STOA_TOKEN_END) {
        STOA_TRY(stoa_parse_statement(parser));
    }
    return STOA_OK;
}

stoa_status stoa_parse(const stoa_schema *schema, const stoa_kernel_options *options,
                       stoa_program *program, stoa_effects *effects) {
    if (options->code_size > STOA_MAX_KERNEL_SIZE) {
        return STOA_FAIL(program->context, STOA_ERROR_LIMIT,
                         "A kernel's code has at most %u bytes. Split this one.",
                         STOA_MAX_KERNEL_SIZE);
    }
    stoa_parser parser = {.schema = schema, .program = program, .effects = effects};
    stoa_status status = parse_kernel(&parser, options);
    STOA_FREE(program->context, parser.symbols);
    STOA_FREE(program->context, parser.choices);
    STOA_FREE(program->context, parser.saved);
    return status;
}
