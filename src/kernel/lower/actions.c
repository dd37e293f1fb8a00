// Parses the calls that have effects. Each is an assignment to its effect's scratch field, so
// branches treat it like any other.
#include "kernel/lower/parser.h"

#include "kernel/run/plan.h"
#include "kernel/syntax/spelling.h"
#include "schema/component.h"

#include <math.h>
#include <string.h>

typedef struct action {
    const char *name;
    stoa_effect_kind kind;
    uint32_t mark;
} action;

static const action ACTIONS[] = {
    {"sum", STOA_EFFECT_SUM, STOA_MARK_NONE},
    {"least", STOA_EFFECT_LEAST, STOA_MARK_NONE},
    {"most", STOA_EFFECT_MOST, STOA_MARK_NONE},
    {"collect", STOA_EFFECT_COLLECT, STOA_MARK_YES},
    {"despawn", STOA_EFFECT_DESPAWN, STOA_MARK_YES},
    {"add", STOA_EFFECT_TAG, STOA_MARK_YES},
    {"remove", STOA_EFFECT_TAG, STOA_MARK_REMOVE},
};

static const action *next_action(const stoa_parser *parser) {
    for (size_t at = 0; at < sizeof ACTIONS / sizeof *ACTIONS; at++) {
        if (stoa_parser_sees(parser, ACTIONS[at].name)) {
            return &ACTIONS[at];
        }
    }
    return NULL;
}

bool stoa_sees_effect_name(const stoa_parser *parser) {
    return next_action(parser) != NULL;
}

bool stoa_sees_effect(const stoa_parser *parser) {
    return next_action(parser) && stoa_parser_sees_next(parser, "(");
}

void stoa_offer_effects(stoa_spelling *spelling) {
    for (size_t at = 0; at < sizeof ACTIONS / sizeof *ACTIONS; at++) {
        stoa_spelling_offer(spelling, ACTIONS[at].name, strlen(ACTIONS[at].name));
    }
}

stoa_value stoa_initial_value(const stoa_parser *parser, uint32_t field) {
    const stoa_kernel_field *known = &parser->program->fields.items[field];
    if (known->layout.component != STOA_SCRATCH_COLUMN) {
        return known->loaded;
    }
    stoa_effect_kind kind = parser->effects->items[known->layout.leaf].kind;
    bool competes = kind == STOA_EFFECT_LEAST || kind == STOA_EFFECT_MOST;
    return stoa_build_constant(parser->program, known->layout.type, competes ? NAN : 0);
}

static stoa_status add_effect(stoa_parser *parser, stoa_effect *effect) {
    stoa_program *program = parser->program;
    stoa_effects *effects = parser->effects;
    if (effects->count == STOA_MAX_EFFECTS) {
        return STOA_FAIL(program->context, STOA_ERROR_LIMIT,
                         "A kernel has at most %d results and tags. Split this one.",
                         STOA_MAX_EFFECTS);
    }
    bool reduces = stoa_effect_is_reduction(effect->kind);
    uint32_t size = reduces ? sizeof(double) : sizeof(uint32_t);
    stoa_field_layout layout = {.component = STOA_SCRATCH_COLUMN,
                                .leaf = effects->count,
                                .stride = size,
                                .size = size,
                                .type = reduces ? STOA_NUMBER_F64 : STOA_NUMBER_I32};
    STOA_TRY(stoa_program_field(program, layout, &effect->field));
    STOA_TRY(STOA_RESERVE(program->context, *effects, 1));
    stoa_effect_reset(effect);
    effects->items[effects->count++] = *effect;
    program->fields.items[effect->field].current = stoa_initial_value(parser, effect->field);
    return program->status;
}

// Sets the field of `wanted`, which is that of an earlier call if they name the same thing.
static stoa_status find_effect(stoa_parser *parser, stoa_effect *wanted) {
    for (uint32_t at = 0; at < parser->effects->count; at++) {
        const stoa_effect *known = &parser->effects->items[at];
        if (known->tag != wanted->tag || strcmp(known->name, wanted->name) != 0) {
            continue;
        }
        if (known->kind != wanted->kind) {
            return STOA_MISTAKE(&parser->lexer, &parser->lexer.token,
                                "\"%s\" names another kind of result already. Choose a new name.",
                                wanted->name);
        }
        wanted->field = known->field;
        return STOA_OK;
    }
    return add_effect(parser, wanted);
}

static stoa_status read_name(stoa_parser *parser, stoa_effect *effect) {
    const stoa_token *string = &parser->lexer.token;
    if (string->kind != STOA_TOKEN_STRING) {
        return STOA_EXPECTED(parser, "a name in quotes");
    }
    stoa_token name = stoa_token_unquoted(string);
    if (name.size == 0 || name.size >= STOA_EFFECT_NAME_SIZE || stoa_token_is(&name, "__proto__")) {
        return STOA_MISTAKE(&parser->lexer, string,
                            "A result needs a name of 1 to %d bytes, other than __proto__.",
                            STOA_EFFECT_NAME_SIZE - 1);
    }
    memcpy(effect->name, name.text, (size_t)name.size);
    return STOA_OK;
}

static STOA_COLD stoa_status refuse_tag(stoa_parser *parser, const stoa_token *name) {
    stoa_spelling spelling = {.written = name};
    for (uint32_t at = 0; at < parser->schema->components.count; at++) {
        const stoa_component_info *info = stoa_component_of(parser->schema, at);
        if (info->layout->kind == STOA_KIND_TAG) {
            stoa_spelling_offer(&spelling, info->short_name, strlen(info->short_name));
        }
    }
    return STOA_MISTAKE(&parser->lexer, &parser->lexer.token, "This world has no tag \"%.*s\".%s",
                        STOA_TOKEN_TEXT(name),
                        spelling.hint[0] ? spelling.hint
                                         : " Register it, as in createWorld({ components }).");
}

static stoa_status read_tag(stoa_parser *parser, stoa_component *tag) {
    const stoa_token *token = &parser->lexer.token;
    if (token->kind != STOA_TOKEN_STRING && token->kind != STOA_TOKEN_NAME) {
        return STOA_EXPECTED(parser, "the name of a tag");
    }
    stoa_token name = token->kind == STOA_TOKEN_STRING ? stoa_token_unquoted(token) : *token;
    if (stoa_components_find(parser->schema, name.text, (uint32_t)name.size, false, tag) !=
        STOA_OK) {
        return STOA_MISTAKE(&parser->lexer, token,
                            "\"%.*s\" is the short name of several components. Put the full name "
                            "in quotes.",
                            STOA_TOKEN_TEXT(&name));
    }
    if (*tag == STOA_NO_COMPONENT) {
        return refuse_tag(parser, &name);
    }
    if (stoa_component_of(parser->schema, *tag)->layout->kind != STOA_KIND_TAG) {
        return STOA_MISTAKE(&parser->lexer, token,
                            "\"%.*s\" is not a tag. collect() the entities, and change them after "
                            "the run.",
                            STOA_TOKEN_TEXT(&name));
    }
    return STOA_OK;
}

// What a row brings to a reduction, when an earlier call has brought `before`.
static stoa_value accumulate(stoa_program *program, stoa_effect_kind kind, stoa_value before,
                             stoa_value number) {
    if (kind == STOA_EFFECT_SUM) {
        return stoa_build_binary(program, STOA_OP_ADD, before, number);
    }
    stoa_value less = stoa_build_binary(program, STOA_OP_LESS, number, before);
    stoa_value vacant = stoa_build_binary(program, STOA_OP_NOT_EQUAL, before, before);
    stoa_value wins = stoa_build_binary(program, STOA_OP_OR, less, vacant);
    return stoa_build_select(program, wins, number, before);
}

static stoa_status parse_contribution(stoa_parser *parser, const stoa_effect *effect) {
    stoa_program *program = parser->program;
    stoa_operand operand;
    STOA_TRY(stoa_parser_expect(parser, ","));
    STOA_TRY(stoa_parse_number(parser, &operand));
    stoa_value number = stoa_arithmetic_convert(program, STOA_NUMBER_F64, operand);
    if (effect->kind == STOA_EFFECT_MOST) {
        number = stoa_build_unary(program, STOA_OP_NEGATE, number);
    }
    stoa_value *current = &program->fields.items[effect->field].current;
    bool is_first = *current == stoa_initial_value(parser, effect->field);
    *current = is_first ? number : accumulate(program, effect->kind, *current, number);
    return program->status;
}

// Not inlined, to keep the frames of nested statements small.
__attribute__((noinline)) stoa_status stoa_parse_effect(stoa_parser *parser) {
    const action *called = next_action(parser);
    stoa_effect effect = {.kind = called->kind, .tag = STOA_NO_COMPONENT};
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    STOA_TRY(stoa_parser_expect(parser, "("));
    if (called->kind == STOA_EFFECT_TAG) {
        STOA_TRY(read_tag(parser, &effect.tag));
    } else if (called->kind != STOA_EFFECT_DESPAWN) {
        STOA_TRY(read_name(parser, &effect));
    }
    STOA_TRY(find_effect(parser, &effect));
    if (called->kind != STOA_EFFECT_DESPAWN) {
        STOA_TRY(stoa_lexer_advance(&parser->lexer));
    }
    if (stoa_effect_is_reduction(called->kind)) {
        STOA_TRY(parse_contribution(parser, &effect));
    } else {
        parser->program->fields.items[effect.field].current =
            stoa_build_constant(parser->program, STOA_NUMBER_I32, called->mark);
    }
    return stoa_parser_expect(parser, ")");
}
