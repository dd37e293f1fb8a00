// Declares names, and resolves them to variables, params and components.
#include "kernel/lower/parser.h"

#include "schema/component.h"
#include "schema/type.h"

#include <string.h>

enum {
    MAX_SYMBOLS = 4096
};

// Finds the innermost symbol of a name, no further out than `first`.
static bool find_symbol(const stoa_parser *parser, const stoa_token *name, uint32_t first,
                        uint32_t *symbol) {
    for (uint32_t at = parser->symbols.count; at > first; at--) {
        const stoa_token *known = &parser->symbols.items[at - 1].name;
        if (known->size == name->size && memcmp(known->text, name->text, (size_t)name->size) == 0) {
            *symbol = at - 1;
            return true;
        }
    }
    return false;
}

bool stoa_sees_symbol(const stoa_parser *parser) {
    uint32_t symbol;
    return find_symbol(parser, &parser->lexer.token, 0, &symbol);
}

static bool is_taken(const stoa_parser *parser, const stoa_token *name) {
    uint32_t symbol;
    return stoa_is_reserved(name) || find_symbol(parser, name, parser->block_start, &symbol);
}

static stoa_status add_symbol(stoa_parser *parser, const stoa_symbol *symbol) {
    stoa_context *context = parser->program->context;
    if (parser->symbols.count == MAX_SYMBOLS) {
        return STOA_FAIL(context, STOA_ERROR_LIMIT,
                         "A kernel has at most %d names in scope. Split this one.", MAX_SYMBOLS);
    }
    STOA_TRY(STOA_RESERVE(context, parser->symbols, 1));
    parser->symbols.items[parser->symbols.count++] = *symbol;
    return STOA_OK;
}

stoa_status stoa_declare_variable(stoa_parser *parser, const stoa_symbol *symbol) {
    if (is_taken(parser, &symbol->name)) {
        return STOA_MISTAKE(&parser->lexer, &symbol->name,
                            "The name \"%.*s\" is taken. Choose another.",
                            STOA_TOKEN_TEXT(&symbol->name));
    }
    return add_symbol(parser, symbol);
}

static stoa_status declare_option(stoa_parser *parser, const char *name, stoa_symbol symbol) {
    name = name ? name : "";
    symbol.name = (stoa_token){.text = name, .size = (int)strlen(name)};
    if (!stoa_is_identifier(name) || is_taken(parser, &symbol.name)) {
        return STOA_FAIL(parser->program->context, STOA_ERROR_SHAPE,
                         "A kernel cannot call a component or a param \"%.*s\". Give each a "
                         "different name that a JavaScript variable could have.",
                         STOA_TOKEN_TEXT(&symbol.name));
    }
    return add_symbol(parser, &symbol);
}

static stoa_status declare_param(stoa_parser *parser, const stoa_field *param, uint32_t index) {
    stoa_program *program = parser->program;
    stoa_field_layout layout;
    STOA_TRY(stoa_types_check(parser->schema, param->type));
    if (!stoa_scalar_layout(stoa_type_of(parser->schema, param->type), &layout)) {
        return STOA_FAIL(program->context, STOA_ERROR_SHAPE,
                         "The param \"%.48s\" must be a number, a bool or an enum.",
                         param->name ? param->name : "");
    }
    stoa_instruction read = {.operation = STOA_OP_PARAM, .type = STOA_NUMBER_F64, .index = index};
    stoa_value value = stoa_build_convert(program, layout.type, stoa_build(program, read));
    stoa_symbol symbol = {.kind = STOA_SYMBOL_PARAM,
                          .operand = stoa_typed_operand(parser, param->type, value)};
    STOA_TRY(program->status);
    return declare_option(parser, param->name, symbol);
}

stoa_status stoa_declare_options(stoa_parser *parser, const stoa_kernel_options *options) {
    for (uint32_t at = 0; at < options->each_count; at++) {
        stoa_term term = options->each[at].term;
        if (term.kind != STOA_TERM_WRITE && term.kind != STOA_TERM_READ) {
            return STOA_FAIL(parser->program->context, STOA_ERROR_SHAPE,
                             "A kernel's `each` takes a component or read(component). Put other "
                             "terms in `filter`.");
        }
        STOA_TRY(stoa_components_check(parser->schema, term.component));
        stoa_symbol symbol = {.kind = STOA_SYMBOL_COMPONENT, .term = term};
        STOA_TRY(declare_option(parser, options->each[at].name, symbol));
    }
    for (uint32_t at = 0; at < options->param_count; at++) {
        STOA_TRY(declare_param(parser, &options->params[at], at));
    }
    return STOA_OK;
}

static STOA_COLD stoa_status refuse_name(stoa_parser *parser, const stoa_token *name) {
    if (stoa_is_reserved(name) || stoa_parser_sees_next(parser, "=>")) {
        return STOA_EXPECTED(parser, "a variable or a field");
    }
    const char *advice = stoa_advise_built_in(parser);
    if (advice) {
        return STOA_MISTAKE(&parser->lexer, name, "\"%.*s\" is %s.", STOA_TOKEN_TEXT(name), advice);
    }
    stoa_spelling spelling = {.written = name};
    for (uint32_t at = parser->symbols.count; at > 0; at--) {
        const stoa_token *known = &parser->symbols.items[at - 1].name;
        stoa_spelling_offer(&spelling, known->text, (size_t)known->size);
    }
    stoa_offer_built_ins(&spelling);
    return STOA_MISTAKE(&parser->lexer, name,
                        "\"%.*s\" is not defined.%s Name it in `each` or `params`, or declare it "
                        "with let or const.",
                        STOA_TOKEN_TEXT(name), spelling.hint);
}

stoa_status stoa_parse_place(stoa_parser *parser, stoa_place *place) {
    stoa_lexer *lexer = &parser->lexer;
    *place = (stoa_place){.name = lexer->token};
    if (place->name.kind != STOA_TOKEN_NAME) {
        return STOA_EXPECTED(parser, "a variable or a field");
    }
    if (!find_symbol(parser, &place->name, 0, &place->symbol)) {
        return refuse_name(parser, &place->name);
    }
    STOA_TRY(stoa_lexer_advance(lexer));
    const stoa_symbol *symbol = &parser->symbols.items[place->symbol];
    if (symbol->kind == STOA_SYMBOL_COMPONENT) {
        return stoa_parse_field(parser, symbol->term.component, place);
    }
    return STOA_OK;
}

stoa_operand stoa_place_read(const stoa_parser *parser, const stoa_place *place) {
    const stoa_symbol *symbol = &parser->symbols.items[place->symbol];
    if (symbol->kind == STOA_SYMBOL_COMPONENT) {
        return stoa_typed_operand(parser, place->type,
                                  parser->program->fields.items[place->field].current);
    }
    return symbol->operand;
}

stoa_status stoa_place_write(stoa_parser *parser, const stoa_place *place, stoa_operand operand) {
    stoa_symbol *symbol = &parser->symbols.items[place->symbol];
    if (symbol->kind == STOA_SYMBOL_LET) {
        symbol->operand = operand;
        return STOA_OK;
    }
    if (symbol->kind != STOA_SYMBOL_COMPONENT) {
        return STOA_MISTAKE(
            &parser->lexer, &place->name, "\"%.*s\" is a %s, so it cannot be assigned. Use a let.",
            STOA_TOKEN_TEXT(&place->name), symbol->kind == STOA_SYMBOL_PARAM ? "param" : "const");
    }
    if (symbol->term.kind == STOA_TERM_READ) {
        return STOA_MISTAKE(&parser->lexer, &place->name,
                            "\"%.*s\" is read-only. Drop its read() in `each` to assign to it.",
                            STOA_TOKEN_TEXT(&place->name));
    }
    return stoa_assign_field(parser, place, operand);
}
