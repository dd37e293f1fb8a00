// Parses, checks and lowers a kernel in one pass. The language has no loops, so no tree is needed:
// each variable and field just remembers the value it has at the place being parsed.
#ifndef STOA_PARSER_H
#define STOA_PARSER_H

#include "kernel/lower/arithmetic.h"
#include "kernel/run/effects.h"
#include "kernel/syntax/spelling.h"
#include "schema/schema.h"
#include "stoa/kernel.h"

typedef enum stoa_symbol_kind {
    STOA_SYMBOL_COMPONENT,
    STOA_SYMBOL_PARAM,
    STOA_SYMBOL_CONST,
    STOA_SYMBOL_LET
} stoa_symbol_kind;

typedef struct stoa_symbol {
    stoa_token name;
    stoa_symbol_kind kind;
    stoa_term term;       // of a component
    stoa_operand operand; // of anything else
} stoa_symbol;

// A string, or with a mask a choice between two earlier ones. They are numbered from 1.
typedef struct stoa_choice {
    stoa_token string; // of a choice, the first in it
    stoa_value mask;
    uint32_t if_true;
    uint32_t if_false;
    uint32_t depth;
    stoa_type numbered_for; // the enum that it met last,
    stoa_value numbered;    // and its value there
} stoa_choice;

typedef struct stoa_parser {
    stoa_lexer lexer;
    const stoa_schema *schema;
    stoa_program *program;
    stoa_effects *effects;
    STOA_ARRAY(stoa_symbol) symbols; // those in scope, outermost first
    STOA_ARRAY(stoa_choice) choices;
    STOA_ARRAY(stoa_operand) saved; // by the ifs being parsed
    uint32_t block_start;           // the first symbol of the innermost block
    uint32_t depth;
    uint32_t draws; // the calls of random() so far
} stoa_parser;

// Something that can be read, and perhaps assigned.
typedef struct stoa_place {
    stoa_token name;
    uint32_t symbol;
    uint32_t field; // if the symbol is a component
    stoa_type type; // of the field
} stoa_place;

typedef struct stoa_operator stoa_operator;

enum {
    STOA_ADVICE_SIZE = 256
};

// statement.c and branches.c

// Lowers the code into an empty program and an empty list of effects.
stoa_status stoa_parse(const stoa_schema *schema, const stoa_kernel_options *options,
                       stoa_program *program, stoa_effects *effects);
stoa_status stoa_parse_statement(stoa_parser *parser);
stoa_status stoa_parse_if(stoa_parser *parser);

// expression.c

stoa_status stoa_parse_expression(stoa_parser *parser, stoa_operand *result);
// The same, refusing a string.
stoa_status stoa_parse_number(stoa_parser *parser, stoa_operand *result);
// The operator within one such as += or ++, or else NULL.
const stoa_operator *stoa_compound_operator(const stoa_token *token);
// Replaces `left` with the result.
stoa_status stoa_apply_operator(stoa_parser *parser, const stoa_token *place,
                                const stoa_operator *binary, stoa_operand *left,
                                stoa_operand right);

// calls.c and actions.c

// Parses a constant, a call or a place.
stoa_status stoa_parse_named_value(stoa_parser *parser, stoa_operand *result);
bool stoa_sees_call(const stoa_parser *parser);
bool stoa_sees_effect_name(const stoa_parser *parser);
bool stoa_sees_effect(const stoa_parser *parser);
stoa_status stoa_parse_effect(stoa_parser *parser);
// What a field holds before the first statement.
stoa_value stoa_initial_value(const stoa_parser *parser, uint32_t field);
// What a built-in name is, for code that takes it for a variable. NULL for any other name.
const char *stoa_advise_built_in(const stoa_parser *parser);
void stoa_offer_built_ins(stoa_spelling *spelling);
void stoa_offer_effects(stoa_spelling *spelling);

// enums.c

stoa_status stoa_parse_string(stoa_parser *parser, stoa_operand *result);
stoa_status stoa_require_number(stoa_parser *parser, stoa_operand operand);
// Turns strings into numbers, so that two operands can be compared or can replace each other.
stoa_status stoa_reconcile(stoa_parser *parser, const stoa_token *place, stoa_operand *left,
                           stoa_operand *right);
// Selects between operands of any kind.
stoa_status stoa_choose(stoa_parser *parser, const stoa_token *place, stoa_value mask,
                        stoa_operand if_true, stoa_operand if_false, stoa_operand *result);

// names.c

// Declares the components and params, or a variable of the innermost block.
stoa_status stoa_declare_options(stoa_parser *parser, const stoa_kernel_options *options);
stoa_status stoa_declare_variable(stoa_parser *parser, const stoa_symbol *symbol);
bool stoa_sees_symbol(const stoa_parser *parser);
// Parses a variable, a param or a path to a field.
stoa_status stoa_parse_place(stoa_parser *parser, stoa_place *place);
stoa_operand stoa_place_read(const stoa_parser *parser, const stoa_place *place);
stoa_status stoa_place_write(stoa_parser *parser, const stoa_place *place, stoa_operand operand);

// fields.c

// Parses the path after a component's name.
stoa_status stoa_parse_field(stoa_parser *parser, stoa_component component, stoa_place *place);
stoa_status stoa_assign_field(stoa_parser *parser, const stoa_place *place, stoa_operand operand);
// Sets the size, type and sign. False unless it is a number, a bool or an enum.
bool stoa_scalar_layout(const stoa_type_info *type, stoa_field_layout *layout);
stoa_operand stoa_typed_operand(const stoa_parser *parser, stoa_type type, stoa_value value);
// The position of a record's field or an enum's name, or else how many there are.
uint32_t stoa_find_member(const stoa_parser *parser, const stoa_token *name,
                          const stoa_type_info *type);
// Writes the sentences that follow the news that there is no such member.
void stoa_advise_member(const stoa_parser *parser, const stoa_token *name,
                        const stoa_type_info *type, char advice[STOA_ADVICE_SIZE]);

// parser.c

// Whether it is a word of JavaScript's, and so no name.
bool stoa_is_reserved(const stoa_token *name);

// Whether the token after the next is this one.
bool stoa_parser_sees_next(const stoa_parser *parser, const char *text);

static inline bool stoa_parser_sees(const stoa_parser *parser, const char *text) {
    return stoa_token_is(&parser->lexer.token, text);
}

// Fails, saying what should have come in place of the next token.
STOA_COLD void stoa_parser_refuse_token(stoa_parser *parser, const char *wanted);
#define STOA_EXPECTED(parser, wanted) (stoa_parser_refuse_token(parser, wanted), STOA_ERROR_KERNEL)

// Steps over a symbol that must come next.
stoa_status stoa_parser_expect(stoa_parser *parser, const char *symbol);

// Adds one to `depth`, unless the stack could not take it. The caller subtracts it again.
stoa_status stoa_parser_descend(stoa_parser *parser);

#endif
