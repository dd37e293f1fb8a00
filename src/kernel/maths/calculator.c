// Expands a call whose arguments are params, and evaluates its instructions in order.
#include "kernel/maths/calculator.h"

#include "kernel/program/evaluate.h"

STOA_COLD stoa_status stoa_calculator_init(stoa_calculator *calculator, stoa_context *context,
                                           const stoa_function *function, stoa_number_type type,
                                           uint32_t count) {
    stoa_program *program = &calculator->program;
    *calculator = (stoa_calculator){0};
    STOA_TRY(stoa_program_init(program, context));
    stoa_value arguments[STOA_MAX_ARGUMENTS] = {0};
    for (uint32_t at = 0; at < count; at++) {
        stoa_instruction param = {.operation = STOA_OP_PARAM, .type = STOA_NUMBER_F64, .index = at};
        arguments[at] = stoa_build_convert(program, type, stoa_build(program, param));
    }
    stoa_value result = stoa_maths_call(program, function, arguments, count);
    calculator->result = stoa_build_convert(program, STOA_NUMBER_F64, result);
    STOA_TRY(program->status);
    return STOA_EXTEND(context, calculator->numbers, program->instructions.count);
}

void stoa_calculator_free(stoa_calculator *calculator) {
    STOA_FREE(calculator->program.context, calculator->numbers);
    stoa_program_free(&calculator->program);
}

double stoa_calculate(stoa_calculator *calculator, const double *arguments) {
    const stoa_program *program = &calculator->program;
    stoa_number *numbers = calculator->numbers.items;
    for (stoa_value value = 1; value <= calculator->result; value++) {
        const stoa_instruction *instruction = &program->instructions.items[value];
        const stoa_value *operands = instruction->operands;
        if (instruction->operation == STOA_OP_CONSTANT) {
            numbers[value] = instruction->constant;
        } else if (instruction->operation == STOA_OP_PARAM) {
            numbers[value].f64 = arguments[instruction->index];
        } else {
            stoa_number given[] = {numbers[operands[0]], numbers[operands[1]],
                                   numbers[operands[2]]};
            numbers[value] = stoa_evaluate(program, instruction, given);
        }
    }
    return numbers[calculator->result].f64;
}
