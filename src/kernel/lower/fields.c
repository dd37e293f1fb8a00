// Follows paths such as `body.points[2].x` to the fields of components, and stores to them.
#include "kernel/lower/parser.h"

#include "base/format.h"
#include "kernel/syntax/spelling.h"
#include "schema/heap.h"

#include <math.h>
#include <string.h>

// A part of a component, which a path has led to.
typedef struct part {
    stoa_type type;
    uint32_t offset;
    stoa_token name; // the last one in the path
} part;

bool stoa_scalar_layout(const stoa_type_info *type, stoa_field_layout *layout) {
    layout->size = type->size;
    layout->is_signed = type->kind == STOA_KIND_I8 || type->kind == STOA_KIND_I16;
    switch (type->kind) {
    case STOA_KIND_F32:
        layout->type = STOA_NUMBER_F32;
        return true;
    case STOA_KIND_F64:
        layout->type = STOA_NUMBER_F64;
        return true;
    case STOA_KIND_U32:
        layout->type = STOA_NUMBER_U32;
        return true;
    default:
        layout->type = STOA_NUMBER_I32;
        return (type->kind >= STOA_KIND_I8 && type->kind <= STOA_KIND_BOOL) ||
               type->kind == STOA_KIND_ENUM;
    }
}

stoa_operand stoa_typed_operand(const stoa_parser *parser, stoa_type type, stoa_value value) {
    stoa_kind kind = stoa_type_of(parser->schema, type)->kind;
    stoa_operand operand = {.value = value, .enum_type = kind == STOA_KIND_ENUM ? type : 0};
    if (kind == STOA_KIND_BOOL) {
        operand.value = stoa_arithmetic_truth(parser->program, operand);
        operand.is_mask = true;
    }
    return operand;
}

uint32_t stoa_find_member(const stoa_parser *parser, const stoa_token *name,
                          const stoa_type_info *type) {
    uint32_t at = 0;
    while (at < type->length &&
           !stoa_token_is(name, stoa_text_of(parser->schema, type->members[at].name))) {
        at++;
    }
    return at;
}

void stoa_advise_member(const stoa_parser *parser, const stoa_token *name,
                        const stoa_type_info *type, char advice[STOA_ADVICE_SIZE]) {
    stoa_spelling spelling = {.written = name};
    char list[STOA_ADVICE_SIZE - sizeof spelling.hint - 24] = "";
    size_t size = 0;
    for (uint32_t at = 0; at < type->length; at++) {
        const char *member = stoa_text_of(parser->schema, type->members[at].name);
        stoa_spelling_offer(&spelling, member, strlen(member));
        if (size < sizeof list) {
            size += stoa_format(list + size, sizeof list - size, "%s%s", at ? ", " : "", member);
        }
    }
    stoa_format(advice, STOA_ADVICE_SIZE, "%s Choose from: %s%s.", spelling.hint, list,
                size < sizeof list ? "" : "..");
}

static STOA_COLD stoa_status refuse_member(stoa_parser *parser, const stoa_type_info *record) {
    const stoa_token *name = &parser->lexer.token;
    char advice[STOA_ADVICE_SIZE];
    stoa_advise_member(parser, name, record, advice);
    return STOA_MISTAKE(&parser->lexer, name, "There is no field \"%.*s\" here.%s",
                        STOA_TOKEN_TEXT(name), advice);
}

// Steps over a dot, and stops on the name after it.
static stoa_status parse_dot(stoa_parser *parser, const char *wanted) {
    if (!stoa_parser_sees(parser, ".")) {
        return STOA_EXPECTED(parser, wanted);
    }
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    return parser->lexer.token.kind == STOA_TOKEN_NAME ? STOA_OK
                                                       : STOA_EXPECTED(parser, "a field's name");
}

static stoa_status parse_member(stoa_parser *parser, const stoa_type_info *record, part *reached) {
    STOA_TRY(parse_dot(parser, "\".\" and a field, as a record is not a number"));
    uint32_t at = stoa_find_member(parser, &parser->lexer.token, record);
    if (at == record->length) {
        return refuse_member(parser, record);
    }
    reached->type = record->members[at].type;
    reached->offset += record->members[at].offset;
    reached->name = parser->lexer.token;
    return stoa_lexer_advance(&parser->lexer);
}

static stoa_status parse_index(stoa_parser *parser, const stoa_type_info *array, part *reached) {
    if (!stoa_parser_sees(parser, "[")) {
        return STOA_EXPECTED(parser, "an index such as [0], as an array is not a number");
    }
    STOA_TRY(stoa_lexer_advance(&parser->lexer));
    stoa_token start = parser->lexer.token;
    stoa_operand index;
    STOA_TRY(stoa_parse_number(parser, &index));
    bool in_range = index.literal >= 0 && index.literal < array->length;
    if (index.value != 0 || !in_range || index.literal != trunc(index.literal)) {
        return STOA_MISTAKE(&parser->lexer, &start,
                            "An index must be a constant, here a whole number from 0 to %u.",
                            array->length - 1);
    }
    reached->type = array->element;
    reached->offset += (uint32_t)index.literal * stoa_type_of(parser->schema, array->element)->size;
    return stoa_parser_expect(parser, "]");
}

// A component that is no record has one field, `value`, which an array's index may do without.
static stoa_status parse_value(stoa_parser *parser, stoa_kind kind, part *reached) {
    if (kind == STOA_KIND_RECORD || (kind == STOA_KIND_ARRAY && stoa_parser_sees(parser, "["))) {
        return STOA_OK;
    }
    STOA_TRY(parse_dot(parser, "\".value\""));
    if (!stoa_parser_sees(parser, "value")) {
        return STOA_EXPECTED(parser, "\"value\", the only field of a bare scalar");
    }
    reached->name = parser->lexer.token;
    return stoa_lexer_advance(&parser->lexer);
}

stoa_status stoa_parse_field(stoa_parser *parser, stoa_component component, stoa_place *place) {
    const stoa_component_info *info = stoa_component_of(parser->schema, component);
    const stoa_type_info *type = info->layout;
    if (type->kind == STOA_KIND_TAG) {
        return STOA_MISTAKE(&parser->lexer, &place->name,
                            "\"%.*s\" is a tag, so it has no fields. Use it in `filter`.",
                            STOA_TOKEN_TEXT(&place->name));
    }
    part reached = {.type = info->type, .name = place->name};
    STOA_TRY(parse_value(parser, type->kind, &reached));
    while (type->kind == STOA_KIND_RECORD || type->kind == STOA_KIND_ARRAY) {
        STOA_TRY(type->kind == STOA_KIND_RECORD ? parse_member(parser, type, &reached)
                                                : parse_index(parser, type, &reached));
        type = stoa_type_of(parser->schema, reached.type);
    }
    stoa_field_layout layout = {.component = component};
    if (!stoa_scalar_layout(type, &layout)) {
        return STOA_MISTAKE(&parser->lexer, &reached.name,
                            "\"%.*s\" is not a number, a bool or an enum. Use it in a view.",
                            STOA_TOKEN_TEXT(&reached.name));
    }
    const stoa_leaf *leaf = info->leaves.items;
    for (; leaf->offset + leaf->size <= reached.offset; leaf++) {
        layout.leaf++;
    }
    layout.stride = leaf->size;
    layout.offset = reached.offset - leaf->offset;
    place->type = reached.type;
    return stoa_program_field(parser->program, layout, &place->field);
}

// An enum must never come to hold a position that has no name.
static stoa_status check_enum(stoa_parser *parser, const stoa_place *place, stoa_operand *operand) {
    stoa_operand held = stoa_place_read(parser, place);
    STOA_TRY(stoa_reconcile(parser, &place->name, &held, operand));
    if (operand->enum_type == 0) {
        return STOA_MISTAKE(&parser->lexer, &place->name,
                            "This field is an enum. Give it one of its names, in quotes.");
    }
    return STOA_OK;
}

stoa_status stoa_assign_field(stoa_parser *parser, const stoa_place *place, stoa_operand operand) {
    stoa_program *program = parser->program;
    stoa_kind kind = stoa_type_of(parser->schema, place->type)->kind;
    STOA_TRY(kind == STOA_KIND_ENUM ? check_enum(parser, place, &operand)
                                    : stoa_require_number(parser, operand));
    stoa_kernel_field *field = &program->fields.items[place->field];
    if (kind == STOA_KIND_BOOL) {
        operand = (stoa_operand){.value = stoa_arithmetic_truth(program, operand), .is_mask = true};
    }
    field->current = kind == STOA_KIND_BOOL || kind == STOA_KIND_ENUM
                         ? stoa_arithmetic_convert(program, STOA_NUMBER_I32, operand)
                         : stoa_arithmetic_narrow(program, &field->layout, operand);
    field->assigned = true;
    return program->status;
}
