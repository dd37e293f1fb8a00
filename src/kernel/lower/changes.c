// Lowers what goes to the log: writes to others, structural changes and events.
#include "kernel/lower/lowering.h"

#include "schema/value.h"
#include "world/command.h"

#include <string.h>

// Begins a site, whose template is zeros so far. Its arguments are worked out only if a lane is
// there.
static uint8_t *begin_site(stoa_lowering *self, stoa_site site, uint64_t size) {
    stoa_log *log = &self->kernel->log;
    if (log->sites.count == STOA_MAX_SITES) {
        stoa_program_exceed(self->program, STOA_MAX_SITES, "changes and writes to others");
    }
    site.start = log->templates.count;
    site.size = stoa_round_up((uint32_t)size, sizeof(uint64_t));
    site.first_argument = log->arguments.count;
    if (stoa_spend(self, size < UINT32_MAX ? (uint32_t)size / 8 : UINT32_MAX)) {
        self->program->status = STOA_RESERVE(self->program->context, log->templates, site.size + 1);
    }
    if (!STOA_GROW(self, log->sites)) {
        return NULL;
    }
    STOA_LAST(log->sites) = site;
    log->templates.count += site.size;
    self->is_logged = true;
    self->kernel->changes_state = true;
    stoa_program_enter(self->program, false);
    return memset(log->templates.items + site.start, 0, site.size);
}

static void add_argument(stoa_lowering *self, uint32_t offset, uint32_t size, stoa_value value) {
    stoa_log *log = &self->kernel->log;
    stoa_site *site = &STOA_LAST(log->sites);
    if (stoa_is_constant(self->program, value)) {
        memcpy(log->templates.items + site->start + offset,
               &self->program->instructions.items[value].constant, size);
    } else if (STOA_GROW(self, log->arguments)) {
        STOA_LAST(log->arguments) = (stoa_site_argument){offset, size};
        stoa_build_indexed(self->program, STOA_OP_PUT, stoa_value_type(self->program, value),
                           site->argument_count++, value, 0);
    }
}

static void end_site(stoa_lowering *self, stoa_value lanes) {
    stoa_build_indexed(self->program, STOA_OP_RECORD, STOA_NUMBER_I32,
                       self->kernel->log.sites.count - 1, lanes, 0);
    stoa_program_leave(self->program, lanes);
}

void stoa_defer_write(stoa_lowering *self, const stoa_reference *reference, stoa_site site,
                      stoa_value value) {
    const stoa_value *values = reference->values;
    stoa_value lanes = stoa_both(self, stoa_running(self), values[STOA_REFERENCE_VALID]);
    if (begin_site(self, site, sizeof(stoa_late_write))) {
        add_argument(self, offsetof(stoa_late_write, entity), sizeof(stoa_entity),
                     values[STOA_REFERENCE_HANDLE]);
        add_argument(self, offsetof(stoa_late_write, operand),
                     site.type == STOA_NUMBER_F64 ? sizeof(double) : sizeof(uint32_t), value);
        add_argument(self, offsetof(stoa_late_write, shift), sizeof(uint32_t),
                     values[STOA_REFERENCE_SHIFT]);
        end_site(self, lanes);
    }
}

static bool is_relation(const stoa_lowering *self, stoa_component component) {
    return stoa_component_of(self->schema, component)->is_relation;
}

// What a part holds. For any relation that is one link: see stoa_links_adapt().
static const stoa_type_info *type_of_part(const stoa_lowering *self, stoa_component component) {
    const stoa_type_info *layout = stoa_component_of(self->schema, component)->layout;
    return is_relation(self, component) ? stoa_link_type_of(self->schema, layout) : layout;
}

static void add_link_settings(stoa_lowering *self, stoa_reference place, const stoa_call *call) {
    const stoa_member *members = type_of_part(self, place.component)->members;
    stoa_check_count(self, call, 1, 1 + (members[1].type != STOA_TAG));
    for (uint32_t at = 0; at < 2; at++) {
        place.type = stoa_type_of(self->schema, members[at].type);
        place.offset = members[at].offset;
        stoa_add_settings(self, &place, stoa_argument(self, call, at), call->name);
    }
}

stoa_operand stoa_make_part(stoa_lowering *self, const stoa_call *call) {
    stoa_component component = stoa_as_component(self, call->callee, false);
    stoa_reference whole = stoa_reference_to(self, STOA_ROOT_RESOURCE, component);
    stoa_operand source = stoa_argument(self, call, 0);
    stoa_thing part = {
        .kind = STOA_THING_PART, .first = self->settings.count, .component = component};
    if (is_relation(self, component)) {
        add_link_settings(self, whole, call);
    } else {
        stoa_check_count(self, call, 0, whole.type->kind != STOA_KIND_TAG);
        stoa_add_settings(self, &whole, source, call->name);
    }
    part.count = self->settings.count - part.first;
    return whole.type->kind == STOA_KIND_TAG ? call->callee : stoa_add_thing(self, part);
}

// Puts a part's value at an offset in the template. What it leaves out has its default.
static void add_value(stoa_lowering *self, uint8_t *template, uint32_t offset, stoa_operand part,
                      stoa_component component) {
    stoa_value_set_defaults(self->schema, type_of_part(self, component), template + offset);
    stoa_thing thing = *stoa_thing_of(self, part);
    for (uint32_t at = 0; thing.kind == STOA_THING_PART && at < thing.count; at++) {
        const stoa_setting *setting = &self->settings.items[thing.first + at];
        add_argument(self, offset + setting->place.offset + setting->place.inner,
                     setting->place.type->size,
                     stoa_stored_value(self, setting->place.type, setting->operand));
    }
}

static stoa_part_head head_of(stoa_lowering *self, stoa_operand part, bool removes) {
    stoa_part_mode mode =
        stoa_is_thing(self, part, STOA_THING_PART) ? STOA_PART_VALUE : STOA_PART_BARE;
    stoa_component component = stoa_as_component(self, part, false);
    stoa_part_head head = {.word = stoa_part_head_of(self->kernel->world, component,
                                                     removes ? STOA_PART_REMOVE : mode)};
    if (head.mode == STOA_PART_VALUE && is_relation(self, component)) {
        head.blocks = type_of_part(self, component)->size / sizeof(stoa_command_part);
    } else if (is_relation(self, component) && (mode == STOA_PART_VALUE) == removes) {
        stoa_refuse(self, stoa_start_of(self, part.origin),
                    removes ? "A kernel removes all of a relation's links. Write remove(%.*s)."
                            : "A relation needs a target. Write %.*s(target).");
    }
    return head;
}

static void add_event(stoa_lowering *self, stoa_operand part) {
    stoa_value lanes = stoa_running(self);
    stoa_component component = stoa_as_component(self, part, false);
    if (is_relation(self, component)) {
        stoa_refuse(self, stoa_start_of(self, part.origin), "A relation cannot be an event.");
    }
    uint8_t *template =
        begin_site(self, (stoa_site){.kind = STOA_SITE_EVENT, .layout = {.component = component}},
                   stoa_component_of(self->schema, component)->layout->size);
    if (template) {
        add_value(self, template, 0, part, component);
        end_site(self, lanes);
    }
}

static void add_command(stoa_lowering *self, stoa_built_in change, stoa_value entity,
                        const stoa_call *parts) {
    bool removes = change == STOA_CALL_REMOVE;
    uint64_t size = sizeof(stoa_command);
    for (uint32_t at = 0; at < parts->count; at++) {
        size += sizeof(stoa_command_part) +
                stoa_part_size(head_of(self, stoa_argument(self, parts, at), removes));
    }
    stoa_command command = {.size = (uint32_t)size, .operation = STOA_OPERATION_EDIT_IF_ALIVE};
    stoa_site site = {.kind = STOA_SITE_COMMAND};
    if (change == STOA_CALL_SPAWN) {
        command.operation = STOA_OPERATION_SPAWN;
    } else if (change == STOA_CALL_DESPAWN) {
        command.operation = STOA_OPERATION_DESPAWN;
        site.kind = self->program->is_serial ? STOA_SITE_IMMEDIATE : site.kind;
    }
    stoa_value lanes = stoa_running(self);
    uint8_t *template = begin_site(self, site, size);
    if (!template) {
        return;
    }
    memcpy(template, &command, sizeof command);
    add_argument(self, offsetof(stoa_command, entity), sizeof(stoa_entity), entity);
    uint32_t offset = sizeof command;
    for (uint32_t at = 0; at < parts->count && !stoa_has_failed(self); at++) {
        stoa_operand part = stoa_argument(self, parts, at);
        stoa_part_head head = head_of(self, part, removes);
        memcpy(template + offset, &head, sizeof head);
        offset += sizeof(stoa_command_part);
        if (head.mode == STOA_PART_VALUE) {
            add_value(self, template, offset, part, head.component);
        }
        offset += stoa_part_size(head);
    }
    end_site(self, lanes);
}

// Gives whether a change to the running entity could be made a mark, which costs less.
static bool add_mark(stoa_lowering *self, stoa_built_in change, const stoa_call *parts) {
    stoa_component tag = STOA_NO_COMPONENT;
    if (change != STOA_CALL_DESPAWN) {
        tag = parts->count == 1 ? stoa_as_component(self, stoa_argument(self, parts, 0), false) : 0;
        if (stoa_component_of(self->schema, tag)->layout->kind != STOA_KIND_TAG) {
            return false;
        }
    }
    stoa_lower_mark(self, change == STOA_CALL_DESPAWN ? STOA_EFFECT_DESPAWN : STOA_EFFECT_TAG, tag,
                    change == STOA_CALL_REMOVE ? STOA_MARK_REMOVE : STOA_MARK_YES);
    self->kernel->changes_state = true;
    return true;
}

void stoa_lower_change(stoa_lowering *self, stoa_built_in change, const stoa_call *call) {
    stoa_operand first = stoa_argument(self, call, 0);
    bool is_edit = change == STOA_CALL_ADD || change == STOA_CALL_REMOVE;
    stoa_check_count(self, call, change == STOA_CALL_EMIT,
                     is_edit || change == STOA_CALL_SPAWN ? UINT32_MAX : 1);
    if (change == STOA_CALL_EMIT) {
        add_event(self, first);
        return;
    }
    if (change == STOA_CALL_SPAWN) {
        add_command(self, change, 0, call);
        return;
    }
    bool names_entity = call->count > 0 && (!is_edit || first.kind != STOA_OPERAND_THING);
    stoa_call parts = *call;
    parts.first += names_entity;
    parts.count -= names_entity;
    if (is_edit && parts.count == 0 && !call->was_spread) {
        stoa_refuse(self, call->name, "%.*s() needs a component.");
    }
    if (names_entity || self->is_logged || !add_mark(self, change, &parts)) {
        add_command(self, change, names_entity ? stoa_as_handle(self, first) : stoa_self(self),
                    &parts);
    }
}
