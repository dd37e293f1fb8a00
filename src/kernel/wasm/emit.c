// Lays out the module, and its loops over strips and tables.
//
// One call from the host does a whole run: the module itself calls the core to begin and end it.
#include "kernel/wasm/emit.h"

#include "kernel/wasm/emitter.h"

enum {
    SECTION_TYPES = 1,
    SECTION_IMPORTS = 2,
    SECTION_FUNCTIONS = 3,
    SECTION_EXPORTS = 7,
    SECTION_CODE = 10,
    KIND_FUNCTION = 0,
    KIND_MEMORY = 2,
    LIMITS_SHARED = 3, // which needs a maximum
    MOST_PAGES = 65536
};

// In each, the result has the type of the parameters.
enum {
    SIGNATURE_KERNEL,    // i32
    SIGNATURE_REMAINDER, // f64, f64
    SIGNATURE_RECORD,    // four of i32
    SIGNATURE_VECTORS,   // v128, v128
    SIGNATURE_COUNT
};

static void write_table_loop(stoa_emitter *self, uint32_t first_task) {
    stoa_wasm *wasm = &self->wasm;
    stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_FIRST);
    stoa_wasm_set(wasm, STOA_LOCAL_ENTRY);
    stoa_wasm_i32_load(wasm, STOA_LOCAL_KERNEL, STOA_PLAN_END);
    stoa_wasm_set(wasm, STOA_LOCAL_PLAN_END);
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    stoa_wasm_get(wasm, STOA_LOCAL_ENTRY);
    stoa_wasm_get(wasm, STOA_LOCAL_PLAN_END);
    stoa_wasm_byte(wasm, STOA_WASM_I32_NE);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    self->blocks += 2;
    while (first_task < self->kernel->schedule.tasks.count) {
        first_task = stoa_emit_pass(self, first_task);
    }
    stoa_wasm_get(wasm, STOA_LOCAL_ENTRY);
    stoa_wasm_i32_with(wasm, STOA_WASM_I32_ADD,
                       stoa_plan_stride(self->program) * STOA_PLAN_WORD_SIZE);
    stoa_wasm_set(wasm, STOA_LOCAL_ENTRY);
    stoa_wasm_op(wasm, STOA_WASM_BR, 1);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_strip_loop(stoa_emitter *self, uint32_t first_task) {
    stoa_wasm *wasm = &self->wasm;
    stoa_wasm_op(wasm, STOA_WASM_BLOCK, STOA_WASM_TYPE_NONE);
    stoa_wasm_op(wasm, STOA_WASM_LOOP, STOA_WASM_TYPE_NONE);
    self->blocks = 1;
    write_table_loop(self, first_task);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_NEXT);
    stoa_wasm_op(wasm, STOA_WASM_BR_IF, 0);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_begin(stoa_wasm *wasm) {
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_PASS);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, STOA_LOCAL_PASSED);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    stoa_wasm_byte(wasm, STOA_WASM_ELSE);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_BEGIN);
    stoa_wasm_op(wasm, STOA_WASM_LOCAL_TEE, STOA_LOCAL_STATUS);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_NONE);
    stoa_wasm_get(wasm, STOA_LOCAL_STATUS);
    stoa_wasm_byte(wasm, STOA_WASM_RETURN);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

// Pushes the run's status.
static void write_end(stoa_wasm *wasm) {
    stoa_wasm_get(wasm, STOA_LOCAL_PASSED);
    stoa_wasm_op(wasm, STOA_WASM_IF, STOA_WASM_TYPE_I32);
    stoa_wasm_i32_const(wasm, STOA_OK);
    stoa_wasm_byte(wasm, STOA_WASM_ELSE);
    stoa_wasm_get(wasm, STOA_LOCAL_KERNEL);
    stoa_wasm_op(wasm, STOA_WASM_CALL, STOA_FUNCTION_END);
    stoa_wasm_byte(wasm, STOA_WASM_END);
}

static void write_run(stoa_emitter *self) {
    stoa_wasm *wasm = &self->wasm;
    uint32_t function = stoa_wasm_begin_sized(wasm);
    stoa_wasm_unsigned(wasm, 2); // groups of locals; the kernel is a parameter
    stoa_wasm_unsigned(wasm, stoa_search_locals(self, self->kernel->searches.count) - 1);
    stoa_wasm_byte(wasm, STOA_WASM_TYPE_I32);
    stoa_wasm_unsigned(wasm, 2 * self->kernel->schedule.register_count * stoa_group_count(self));
    stoa_wasm_byte(wasm, STOA_WASM_TYPE_V128);

    write_begin(wasm);
    uint32_t first_task = stoa_emit_tasks(self, 0);
    self->groups = stoa_group_count(self);
    (self->kernel->is_in_strips ? write_strip_loop : write_table_loop)(self, first_task);
    write_end(wasm);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_end_sized(wasm, function);
}

static void write_remainder(stoa_wasm *wasm) {
    uint32_t function = stoa_wasm_begin_sized(wasm);
    stoa_wasm_unsigned(wasm, 1); // one group, of two locals
    stoa_wasm_unsigned(wasm, 2);
    stoa_wasm_byte(wasm, STOA_WASM_TYPE_V128);
    stoa_emit_remainder(wasm, 0, 1, 2);
    stoa_wasm_byte(wasm, STOA_WASM_END);
    stoa_wasm_end_sized(wasm, function);
}

static uint32_t begin_section(stoa_wasm *wasm, uint8_t section, uint32_t item_count) {
    stoa_wasm_byte(wasm, section);
    uint32_t start = stoa_wasm_begin_sized(wasm);
    stoa_wasm_unsigned(wasm, item_count);
    return start;
}

static void write_signature(stoa_wasm *wasm, uint8_t type, uint32_t parameter_count) {
    stoa_wasm_op(wasm, STOA_WASM_TYPE_FUNCTION, parameter_count);
    for (uint32_t at = 0; at < parameter_count; at++) {
        stoa_wasm_byte(wasm, type);
    }
    stoa_wasm_unsigned(wasm, 1);
    stoa_wasm_byte(wasm, type);
}

static void write_import(stoa_wasm *wasm, const char *name, uint8_t kind, uint32_t detail) {
    stoa_wasm_name(wasm, "core");
    stoa_wasm_name(wasm, name);
    stoa_wasm_op(wasm, kind, detail);
}

static void write_declarations(stoa_wasm *wasm, const stoa_kernel *kernel, uint32_t import_count) {
    static const uint8_t preamble[] = {0, 'a', 's', 'm', 1, 0, 0, 0};
    stoa_wasm_bytes(wasm, preamble, sizeof preamble);

    uint32_t section = begin_section(wasm, SECTION_TYPES, SIGNATURE_COUNT);
    write_signature(wasm, STOA_WASM_TYPE_I32, 1);
    write_signature(wasm, STOA_WASM_TYPE_F64, 2);
    write_signature(wasm, STOA_WASM_TYPE_I32, 4);
    write_signature(wasm, STOA_WASM_TYPE_V128, 2);
    stoa_wasm_end_sized(wasm, section);

    section = begin_section(wasm, SECTION_IMPORTS, import_count + 1);
    write_import(wasm, "kernel_pass", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_begin", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_next", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_end", KIND_FUNCTION, SIGNATURE_KERNEL);
    write_import(wasm, "kernel_remainder", KIND_FUNCTION, SIGNATURE_REMAINDER);
    if (kernel->log.sites.count > 0) {
        write_import(wasm, "kernel_record", KIND_FUNCTION, SIGNATURE_RECORD);
    }
    if (kernel->searches.count > 0) {
        write_import(wasm, "kernel_search", KIND_FUNCTION, SIGNATURE_RECORD);
    }
    bool is_shared = kernel->world->threads.count > 0;
    write_import(wasm, "memory", KIND_MEMORY, is_shared ? LIMITS_SHARED : 0);
    stoa_wasm_unsigned(wasm, 0); // no minimum
    if (is_shared) {
        stoa_wasm_unsigned(wasm, MOST_PAGES);
    }
    stoa_wasm_end_sized(wasm, section);

    section = begin_section(wasm, SECTION_FUNCTIONS, 2);
    stoa_wasm_unsigned(wasm, SIGNATURE_KERNEL);
    stoa_wasm_unsigned(wasm, SIGNATURE_VECTORS);
    stoa_wasm_end_sized(wasm, section);

    section = begin_section(wasm, SECTION_EXPORTS, 1);
    stoa_wasm_name(wasm, "run");
    stoa_wasm_op(wasm, KIND_FUNCTION, import_count);
    stoa_wasm_end_sized(wasm, section);
}

stoa_status stoa_emit_module(stoa_kernel *kernel) {
    stoa_emitter self = {.wasm = {.context = kernel->program.context},
                         .kernel = kernel,
                         .program = &kernel->program,
                         .import_count = STOA_FUNCTION_RECORD + (kernel->log.sites.count > 0) +
                                         (kernel->searches.count > 0),
                         .groups = 1};
    write_declarations(&self.wasm, kernel, self.import_count);
    uint32_t section = begin_section(&self.wasm, SECTION_CODE, 2);
    write_run(&self);
    write_remainder(&self.wasm);
    stoa_wasm_end_sized(&self.wasm, section);
    kernel->module = self.wasm.bytes;
    return self.wasm.status;
}
