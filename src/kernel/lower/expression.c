// Parses expressions by precedence climbing. They have no effects, so both sides of a choice are
// always computed.
#include "kernel/lower/parser.h"

#include <string.h>

typedef enum operator_family {
    ARITHMETIC,
    BITS,
    EQUALITY,
    ORDER,
    REVERSED_ORDER,
    LOGIC
} operator_family;

struct stoa_operator {
    char symbol[4];
    uint8_t precedence; // as in JavaScript
    uint8_t family;
    uint8_t operation; // for BITS, a stoa_bit_operator
};

static const stoa_operator OPERATORS[] = {
    {"||", 3, LOGIC, STOA_OP_OR},
    {"&&", 4, LOGIC, STOA_OP_AND},
    {"|", 5, BITS, STOA_BITS_OR},
    {"^", 6, BITS, STOA_BITS_XOR},
    {"&", 7, BITS, STOA_BITS_AND},
    {"==", 8, EQUALITY, STOA_OP_EQUAL},
    {"===", 8, EQUALITY, STOA_OP_EQUAL},
    {"!=", 8, EQUALITY, STOA_OP_NOT_EQUAL},
    {"!==", 8, EQUALITY, STOA_OP_NOT_EQUAL},
    {"<", 9, ORDER, STOA_OP_LESS},
    {"<=", 9, ORDER, STOA_OP_LESS_EQUAL},
    {">", 9, REVERSED_ORDER, STOA_OP_LESS},
    {">=", 9, REVERSED_ORDER, STOA_OP_LESS_EQUAL},
    {"<<", 10, BITS, STOA_BITS_LEFT},
    {">>", 10, BITS, STOA_BITS_RIGHT},
    {">>>", 10, BITS, STOA_BITS_RIGHT_UNSIGNED},
    {"+", 11, ARITHMETIC, STOA_OP_ADD},
    {"-", 11, ARITHMETIC, STOA_OP_SUBTRACT},
    {"*", 12, ARITHMETIC, STOA_OP_MULTIPLY},
    {"/", 12, ARITHMETIC, STOA_OP_DIVIDE},
    {"%", 12, ARITHMETIC, STOA_OP_REMAINDER},
};

static const stoa_operator *find_operator(const stoa_token *token) {
    for (size_t at = 0; at < sizeof OPERATORS / sizeof *OPERATORS; at++) {
        if (stoa_token_is(token, OPERATORS[at].symbol)) {
            return &OPERATORS[at];
        }
    }
    return NULL;
}

const stoa_operator *stoa_compound_operator(const stoa_token *token) {
    bool steps = stoa_token_is(token, "++") || stoa_token_is(token, "--");
    if (token->kind != STOA_TOKEN_SYMBOL || find_operator(token) ||
        (!steps && token->text[token->size - 1] != '=')) {
        return NULL;
    }
    return find_operator(&(stoa_token){.text = token->text, .size = token->size - 1});
}

// As in JavaScript, && and || give one of their operands.
static stoa_operand apply_logic(stoa_program *program, stoa_operation operation, stoa_operand left,
                                stoa_operand right) {
    if (left.is_mask && right.is_mask) {
        stoa_value mask = stoa_build_binary(program, operation, left.value, right.value);
        return (stoa_operand){.value = mask, .is_mask = true};
    }
    stoa_value truth = stoa_arithmetic_truth(program, left);
    return operation == STOA_OP_AND ? stoa_arithmetic_select(program, truth, right, left)
                                    : stoa_arithmetic_select(program, truth, left, right);
}

stoa_status stoa_apply_operator(stoa_parser *parser, const stoa_token *place,
                                const stoa_operator *binary, stoa_operand *left,
                                stoa_operand right) {
    stoa_program *program = parser->program;
    if (binary->family == EQUALITY) {
        STOA_TRY(stoa_reconcile(parser, place, left, &right));
    }
    STOA_TRY(stoa_require_number(parser, *left));
    STOA_TRY(stoa_require_number(parser, right));
    switch (binary->family) {
    case ARITHMETIC:
        *left = stoa_arithmetic_binary(program, binary->operation, *left, right);
        break;
    case BITS:
        *left = stoa_arithmetic_bits(program, binary->operation, *left, right);
        break;
    case LOGIC:
        *left = apply_logic(program, binary->operation, *left, right);
        break;
    case REVERSED_ORDER:
        *left = stoa_arithmetic_compare(program, binary->operation, right, *left);
        break;
    default:
        *left = stoa_arithmetic_compare(program, binary->operation, *left, right);
    }
    return program->status;
}

static stoa_status parse_primary(stoa_parser *parser, stoa_operand *result) {
    const stoa_token *token = &parser->lexer.token;
    if (token->kind == STOA_TOKEN_NUMBER) {
        *result = (stoa_operand){.literal = token->number};
        return stoa_lexer_advance(&parser->lexer);
    }
    if (token->kind == STOA_TOKEN_STRING) {
        return stoa_parse_string(parser, result);
    }
    if (token->kind == STOA_TOKEN_NAME) {
        return stoa_parse_named_value(parser, result);
    }
    if (!stoa_parser_sees(parser, "(")) {
        return STOA_EXPECTED(parser, "a value");
    }
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    STOA_TRY(stoa_parse_expression(parser, result));
    return stoa_parser_expect(parser, ")");
}

static stoa_operand apply_prefix(stoa_program *program, char symbol, stoa_operand operand) {
    switch (symbol) {
    case '-':
        return stoa_arithmetic_negate(program, operand);
    case '!':
        return stoa_arithmetic_not(program, operand);
    case '~':
        return stoa_arithmetic_bits(program, STOA_BITS_XOR, operand, (stoa_operand){.literal = -1});
    default:
        return operand;
    }
}

static stoa_status parse_unary(stoa_parser *parser, stoa_operand *result) {
    STOA_TRY(stoa_parser_descend(parser));
    const stoa_token *token = &parser->lexer.token;
    if (token->size == 1 && strchr("+-!~", *token->text)) {
        char symbol = *token->text;
        STOA_TRY(stoa_lexer_advance(&parser->lexer));
        STOA_TRY(parse_unary(parser, result));
        STOA_TRY(stoa_require_number(parser, *result));
        *result = apply_prefix(parser->program, symbol, *result);
    } else {
        STOA_TRY(parse_primary(parser, result));
    }
    parser->depth--;
    return parser->program->status;
}

// Parses operands joined by operators that bind more tightly than `precedence`.
static stoa_status parse_binary(stoa_parser *parser, uint32_t precedence, stoa_operand *result) {
    STOA_TRY(parse_unary(parser, result));
    const stoa_operator *binary;
    while ((binary = find_operator(&parser->lexer.token)) != NULL &&
           binary->precedence > precedence) {
        stoa_token place = parser->lexer.token;
        stoa_operand right;
        STOA_TRY(stoa_lexer_advance(&parser->lexer));
        // Each level of precedence takes stack, so a ladder of them counts as nesting.
        bool climbs = binary->family != ARITHMETIC;
        parser->depth += climbs;
        STOA_TRY(parse_binary(parser, binary->precedence, &right));
        parser->depth -= climbs;
        STOA_TRY(stoa_apply_operator(parser, &place, binary, result, right));
    }
    return STOA_OK;
}

stoa_status stoa_parse_expression(stoa_parser *parser, stoa_operand *result) {
    STOA_TRY(parse_binary(parser, 0, result));
    if (!stoa_parser_sees(parser, "?")) {
        return STOA_OK;
    }
    stoa_token place = parser->lexer.token;
    STOA_TRY(stoa_require_number(parser, *result));
    stoa_value mask = stoa_arithmetic_truth(parser->program, *result);
    stoa_operand if_true;
    stoa_operand if_false;
    STOA_TRY(stoa_parser_descend(parser));
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    STOA_TRY(stoa_parse_expression(parser, &if_true));
    STOA_TRY(stoa_parser_expect(parser, ":"));
    STOA_TRY(stoa_parse_expression(parser, &if_false));
    parser->depth--;
    return stoa_choose(parser, &place, mask, if_true, if_false, result);
}

stoa_status stoa_parse_number(stoa_parser *parser, stoa_operand *result) {
    STOA_TRY(stoa_parse_expression(parser, result));
    return stoa_require_number(parser, *result);
}
