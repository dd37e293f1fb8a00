// The life of a spatial index: checking its options, and freeing it.
#include "spatial/index.h"

#include "schema/heap.h"

static const stoa_member *member_named(const stoa_schema *schema, const stoa_type_info *type,
                                       const char *name) {
    for (uint32_t at = 0; type->kind == STOA_KIND_RECORD && at < type->length; at++) {
        if (strcmp(stoa_text_of(schema, type->members[at].name), name) == 0) {
            return &type->members[at];
        }
    }
    return NULL;
}

static stoa_status find_position(stoa_world *world, stoa_spatial *index, stoa_component component) {
    const stoa_schema *schema = &world->schema;
    STOA_TRY(stoa_components_check_small(schema, component));
    const stoa_component_info *info = stoa_component_of(schema, component);
    const stoa_type_info *type = info->layout;
    // A transform's position comes first, so offsets in it are those in the whole.
    if (component == STOA_TRANSFORM || component == STOA_TRANSFORM2) {
        type = stoa_type_of(schema, type->members[0].type);
    }
    stoa_position_fields *position = &index->position;
    position->component = component;
    STOA_TRY(stoa_world_depend(world, &index->owned, component));
    for (uint32_t axis = 0; axis < STOA_AXES; axis++) {
        const char name[] = {(char)('x' + axis), '\0'};
        const stoa_member *member = member_named(schema, type, name);
        stoa_kind kind = member ? stoa_type_of(schema, member->type)->kind : STOA_KIND_TAG;
        if (!member && axis == 2) {
            break;
        }
        if (kind != STOA_KIND_F32 && kind != STOA_KIND_F64) {
            return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                             "\"%s\" cannot be a position: it has no field %s of t.f32 or t.f64.",
                             info->name, name);
        }
        while (info->leaves.items[position->leaves[axis]].offset != member->offset) {
            position->leaves[axis]++;
        }
        position->dimensions++;
        index->is_wide |= kind == STOA_KIND_F64;
    }
    return STOA_OK;
}

static stoa_status read_distances(stoa_world *world, stoa_spatial *index,
                                  const stoa_spatial_options *options) {
    if (!(options->radius > 0 && isfinite(options->radius))) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         "The radius of an index must be finite and above 0. Give the distance "
                         "that most searches use.");
    }
    index->radius = options->radius;
    for (uint32_t axis = 0; axis < STOA_AXES; axis++) {
        double period = options->wrap[axis];
        // A kernel computes with it in f32.
        if (period != 0 && !(period >= 0x1p-100 && period <= 0x1p100)) {
            return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                             "wrap.%c must be a period from 1e-30 to 1e30. Leave an open axis out.",
                             'x' + axis);
        }
        if (period != 0 && axis == index->position.dimensions) {
            return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                             "wrap.z is given, but the position has no z. Leave it out.");
        }
        index->grid.axes[axis].period = period;
        index->is_periodic |= period != 0;
    }
    return STOA_OK;
}

static stoa_status add_field(stoa_world *world, stoa_spatial *index, const stoa_binding *binding) {
    const char *name = binding->name ? binding->name : "";
    bool is_taken = false;
    for (const char *word = STOA_NEIGHBOUR_NAMES; *word; word = strchr(word, ' ') + 1) {
        size_t size = (size_t)(strchr(word, ' ') - word);
        is_taken |= strlen(name) == size && memcmp(word, name, size) == 0;
    }
    stoa_ref known = stoa_heap_find_text(&world->schema, name, (uint32_t)strlen(name));
    for (uint32_t at = 0; at < index->each.count; at++) {
        is_taken |= index->each.items[at].name == known;
    }
    if (is_taken || !stoa_term_is_data(binding->term)) {
        return STOA_FAIL(&world->context, STOA_ERROR_SHAPE,
                         is_taken
                             ? "A neighbour has a \"%.48s\" already. Rename it in `each`."
                             : "An index's `each` takes components. Put \"%.48s\" in `filter`.",
                         name);
    }
    STOA_TRY(stoa_components_check_small(&world->schema, binding->term.component));
    STOA_TRY(stoa_world_depend(world, &index->owned, binding->term.component));
    STOA_TRY(STOA_RESERVE(&world->context, index->each, 1));
    stoa_neighbour_field *field = &index->each.items[index->each.count];
    field->term = binding->term;
    STOA_TRY(stoa_heap_make_text(&world->schema, name, &field->name));
    index->each.count++;
    return STOA_OK;
}

static stoa_status list_terms(stoa_world *world, stoa_spatial *index,
                              const stoa_spatial_options *options, stoa_term *terms) {
    *terms++ = (stoa_term){STOA_TERM_READ, options->position};
    for (uint32_t at = 0; at < options->each_count; at++) {
        stoa_term term = options->each[at].term;
        STOA_TRY(add_field(world, index, &options->each[at]));
        term.kind = term.kind >= STOA_TERM_OPTIONAL ? STOA_TERM_OPTIONAL_READ : STOA_TERM_HAVING;
        *terms++ = term;
    }
    return stoa_terms_of_filter(&world->context, options->filter, options->filter_count, terms);
}

static stoa_status read_options(stoa_world *world, stoa_spatial *index,
                                const stoa_spatial_options *options) {
    STOA_TRY(find_position(world, index, options->position));
    STOA_TRY(read_distances(world, index, options));
    STOA_ARRAY(stoa_term) terms = {0};
    STOA_TRY(STOA_EXTEND(&world->context, terms,
                         (uint64_t)options->each_count + options->filter_count + 1));
    stoa_status status = list_terms(world, index, options, terms.items);
    if (status == STOA_OK) {
        status = stoa_view_of(world, terms.items, terms.count, &index->view);
    }
    STOA_FREE(&world->context, terms);
    return status;
}

static void destroy_owned(stoa_world *world, void *index) {
    stoa_spatial_destroy(world, index);
}

stoa_status stoa_spatial_create(stoa_world *world, const stoa_spatial_options *options,
                                stoa_spatial **index) {
    *index = NULL;
    stoa_spatial *created = stoa_allocate_zeroed(&world->context, sizeof *created);
    if (!created) {
        return STOA_ERROR_LIMIT;
    }
    created->holders = 1;
    stoa_world_own(world, &created->owned, created, destroy_owned);
    stoa_status status = read_options(world, created, options);
    if (status != STOA_OK) {
        stoa_spatial_destroy(world, created);
        return status;
    }
    *index = created;
    return STOA_OK;
}

void stoa_spatial_let_go(stoa_world *world, stoa_spatial *index) {
    if (--index->holders == 0) {
        stoa_release(&world->context, index, sizeof *index);
    }
}

void stoa_spatial_destroy(stoa_world *world, stoa_spatial *index) {
    if (!index) {
        return;
    }
    stoa_world_disown(&index->owned);
    stoa_spatial_free_members(&world->context, index);
    for (uint32_t at = 0; at < index->each.count; at++) {
        stoa_heap_release(&world->schema, index->each.items[at].name);
    }
    STOA_FREE(&world->context, index->each);
    STOA_FREE(&world->context, index->owned.components);
    index->is_destroyed = true;
    stoa_spatial_let_go(world, index);
}

uint32_t stoa_spatial_dimensions(const stoa_spatial *index) {
    return index->position.dimensions;
}
