// Parses if and else. Every row goes through both branches, and the condition then selects, for
// each variable and field, the value that one of them left.
#include "kernel/lower/parser.h"

// The variables' and fields' values at some place in the code, on the parser's stack of them.
typedef struct snapshot {
    uint32_t start;
    uint32_t field_count;
} snapshot;

static stoa_status take_snapshot(stoa_parser *parser, snapshot *taken) {
    const stoa_program *program = parser->program;
    *taken = (snapshot){parser->saved.count, program->fields.count};
    STOA_TRY(
        STOA_RESERVE(program->context, parser->saved, parser->symbols.count + taken->field_count));
    for (uint32_t at = 0; at < parser->symbols.count; at++) {
        parser->saved.items[parser->saved.count++] = parser->symbols.items[at].operand;
    }
    for (uint32_t at = 0; at < taken->field_count; at++) {
        parser->saved.items[parser->saved.count++] =
            (stoa_operand){.value = program->fields.items[at].current};
    }
    return STOA_OK;
}

static stoa_value saved_field(const stoa_parser *parser, snapshot taken, uint32_t field) {
    if (field >= taken.field_count) {
        return stoa_initial_value(parser, field);
    }
    return parser->saved.items[taken.start + parser->symbols.count + field].value;
}

static void restore(stoa_parser *parser, snapshot taken) {
    for (uint32_t at = 0; at < parser->symbols.count; at++) {
        parser->symbols.items[at].operand = parser->saved.items[taken.start + at];
    }
    for (uint32_t at = 0; at < parser->program->fields.count; at++) {
        parser->program->fields.items[at].current = saved_field(parser, taken, at);
    }
}

// Goes back to the snapshot's values in the rows where the mask is true.
static stoa_status merge(stoa_parser *parser, stoa_value mask, snapshot taken) {
    stoa_program *program = parser->program;
    for (uint32_t at = 0; at < parser->symbols.count; at++) {
        stoa_symbol *symbol = &parser->symbols.items[at];
        if (symbol->kind == STOA_SYMBOL_LET) {
            STOA_TRY(stoa_choose(parser, &symbol->name, mask, parser->saved.items[taken.start + at],
                                 symbol->operand, &symbol->operand));
        }
    }
    for (uint32_t at = 0; at < program->fields.count; at++) {
        stoa_kernel_field *field = &program->fields.items[at];
        field->current =
            stoa_build_select(program, mask, saved_field(parser, taken, at), field->current);
    }
    return program->status;
}

static stoa_status parse_branch(stoa_parser *parser) {
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    if (stoa_parser_sees(parser, "let") || stoa_parser_sees(parser, "const")) {
        return STOA_MISTAKE(&parser->lexer, &parser->lexer.token,
                            "A declaration cannot be a whole branch. Put it in braces.");
    }
    return stoa_parse_statement(parser);
}

stoa_status stoa_parse_if(stoa_parser *parser) {
    stoa_operand condition;
    STOA_TRY(stoa_parser_descend(parser));
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    STOA_TRY(stoa_parser_expect(parser, "("));
    STOA_TRY(stoa_parse_number(parser, &condition));
    if (!stoa_parser_sees(parser, ")")) {
        return STOA_EXPECTED(parser, "\")\"");
    }
    stoa_value mask = stoa_arithmetic_truth(parser->program, condition);
    snapshot before;
    snapshot if_true;
    STOA_TRY(take_snapshot(parser, &before));
    STOA_TRY(parse_branch(parser));
    STOA_TRY(take_snapshot(parser, &if_true));
    restore(parser, before);
    if (stoa_parser_sees(parser, "else")) {
        STOA_TRY(parse_branch(parser));
    }
    STOA_TRY(merge(parser, mask, if_true));
    parser->saved.count = before.start;
    parser->depth--;
    return STOA_OK;
}
