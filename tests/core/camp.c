// Builds the camp, and copies things out of it.
#include "camp.h"

#include <string.h>

static const char SAVE[] =
    "{\"version\":1,\"versions\":{\"unit/Health\":2},\"entities\":["
    "{\"id\":1,\"key\":\"tent\",\"children\":[2,3],\"components\":{\"Frozen\":{},\"Leader\":2,"
    " \"Name\":\"home\",\"Transform\":{\"position\":{\"x\":1}},\"Transform2\":{\"rotation\":1},"
    " \"Sample\":{\"single\":0.5,\"text\":\"caf\\u00e9\",\"mood\":\"angry\",\"target\":2,"
    "  \"flag\":true,\"friends\":[2,3],\"stock\":{\"arrows\":12,\"bows\":1},"
    "  \"extra\":{\"any\":[null,false,1.5,\"thing\"]}},"
    " \"Nested\":{\"orders\":{\"dawn\":[{\"mood\":\"angry\",\"who\":3,\"done\":true}]},"
    "  \"mottos\":[\"a\",\"b\"]}}},"
    "{\"id\":2,\"components\":{\"Health\":{\"hp\":40},\"Transform\":{}}},"
    "{\"id\":3,\"key\":\"guard\",\"components\":{\"Health\":{\"hp\":7},\"Transform\":{}}}],"
    "\"resources\":{\"Leader\":2,\"Name\":\"camp\"}}";

static stoa_type record_of(stoa_world *world, const stoa_field *fields, uint32_t count) {
    stoa_type type;
    CHECK_OK(stoa_type_record(world, fields, count, &type));
    return type;
}

static stoa_type pair_of(stoa_world *world, stoa_type with_sign, stoa_type without) {
    return record_of(world, (stoa_field[]){{"signed", with_sign}, {"unsigned", without}}, 2);
}

static stoa_type sample_type(stoa_world *world, stoa_type mood) {
    stoa_type triple;
    stoa_type friends;
    stoa_type stock;
    CHECK_OK(stoa_type_array(world, STOA_F32, 3, &triple));
    CHECK_OK(stoa_type_list(world, STOA_ENTITY, &friends));
    CHECK_OK(stoa_type_map(world, STOA_U16, &stock));
    const stoa_field fields[] = {
        {"single", STOA_F32},
        {"double", STOA_F64},
        {"bytes", pair_of(world, STOA_I8, STOA_U8)},
        {"shorts", pair_of(world, STOA_I16, STOA_U16)},
        {"words", pair_of(world, STOA_I32, STOA_U32)},
        {"flag", STOA_BOOL},
        {"text", STOA_STRING},
        {"mood", mood},
        {"target", STOA_ENTITY},
        {"triple", triple},
        {"friends", friends},
        {"stock", stock},
        {"extra", STOA_JSON},
    };
    return record_of(world, fields, sizeof fields / sizeof *fields);
}

static stoa_type nested_type(stoa_world *world, stoa_type mood) {
    const stoa_field order[] = {{"mood", mood}, {"who", STOA_ENTITY}, {"done", STOA_BOOL}};
    stoa_type list;
    stoa_field fields[] = {{"orders", 0}, {"mottos", 0}, {"speed", 0}};
    CHECK_OK(stoa_type_list(world, record_of(world, order, 3), &list));
    CHECK_OK(stoa_type_map(world, list, &fields[0].type));
    CHECK_OK(stoa_type_array(world, STOA_STRING, 2, &fields[1].type));
    CHECK_OK(stoa_type_default(world, STOA_F32, &(float){2}, &fields[2].type));
    return record_of(world, fields, 3);
}

void camp_open_empty(camp *site) {
    *site = (camp){0};
    const stoa_allocator allocator = ledger_allocator(&site->account);
    CHECK_OK(
        stoa_world_create(&(stoa_options){.allocator = &allocator, .fixed_dt = 1}, &site->world));
    stoa_world *world = site->world;
    stoa_type mood;
    CHECK_OK(stoa_type_enum(world, (const char *[]){"calm", "angry"}, 2, &mood));
    CHECK_OK(stoa_register(world, "Sample", sample_type(world, mood), NULL, &site->sample));
    CHECK_OK(stoa_register(world, "Frozen", STOA_TAG, NULL, &site->frozen));
    const stoa_component_options second = {(const char *[]){"Life"}, 1, 2, false};
    stoa_type health = record_of(world, &(stoa_field){"hp", STOA_I32}, 1);
    CHECK_OK(stoa_register(world, "unit/Health", health, &second, &site->health));
    CHECK_OK(stoa_register(world, "Leader", STOA_ENTITY, NULL, &site->leader));
    CHECK_OK(stoa_register(world, "Nested", nested_type(world, mood), NULL, &site->nested));
    CHECK_OK(stoa_register(world, "Sprite", STOA_OBJECT,
                           &(stoa_component_options){.transient = true}, &site->sprite));
}

static void add_entities(camp *site) {
    stoa_world *world = site->world;
    stoa_list loaded;
    CHECK_OK(stoa_load(world, &(stoa_source){"camp", SAVE, sizeof SAVE - 1}, NULL, &loaded));
    const stoa_entity *entities = loaded.items;
    site->tent = entities[0];
    site->chief = entities[1];
    site->guard = entities[2];
    stoa_ref object;
    CHECK_OK(stoa_make_object(world, &object));
    CHECK_OK(stoa_edit(world, site->tent, &(stoa_part){site->sprite, &object, false}, 1));
    const stoa_part asleep[] = {{.component = site->health}, {.component = STOA_DISABLED}};
    CHECK_OK(stoa_spawn(world, asleep, 2, &site->sleeper));
    CHECK_OK(stoa_reserve(world, &site->reserved));
    stoa_entity gone;
    CHECK_OK(stoa_spawn(world, NULL, 0, &gone));
    CHECK_OK(stoa_despawn(world, gone, NULL));
}

static void add_observers(camp *site) {
    stoa_world *world = site->world;
    const stoa_term terms[] = {{STOA_TERM_WRITE, site->health}, {STOA_TERM_READ, site->sample}};
    for (size_t at = 0; at < 2; at++) {
        stoa_view *view;
        uint32_t subscription;
        CHECK_OK(stoa_view_of(world, &terms[at], 1, &view));
        CHECK_OK(stoa_subscribe(world, view, STOA_ON_ENTER, &subscription));
        CHECK_OK(stoa_subscribe(world, view, STOA_ON_EXIT, &subscription));
    }
    CHECK_OK(stoa_view_of(world, terms, 1, &site->living));
    CHECK_OK(stoa_reader_create(world, site->living, &site->reader));
    const stoa_grant grants[] = {{site->health, STOA_ACCESS_STREAM | STOA_ACCESS_RECEIVE},
                                 {site->frozen, STOA_ACCESS_RECEIVE},
                                 {site->nested, STOA_ACCESS_RECEIVE},
                                 {STOA_NAME, STOA_ACCESS_RECEIVE}};
    const stoa_system_options medic = {.name = "medic",
                                       .grants = grants,
                                       .grant_count = sizeof grants / sizeof *grants,
                                       .stage = STOA_STAGE_UPDATE,
                                       .restricted = true};
    stoa_system system;
    CHECK_OK(stoa_system_add(world, &medic, &system));
}

void camp_open(camp *site) {
    camp_open_empty(site);
    add_entities(site);
    add_observers(site);
    stoa_world *world = site->world;
    const stoa_part hurt = {site->health, &(int32_t){39}, false};
    CHECK_OK(stoa_emit(world, &hurt));
    CHECK_OK(camp_step(site));
    CHECK_OK(stoa_emit(world, &(stoa_part){.component = site->frozen}));
    CHECK_OK(stoa_emit(world, &(stoa_part){.component = site->nested}));
    CHECK_OK(stoa_set(world, &(stoa_write){site->chief, &hurt, 1, 0}, 1));
    stoa_release_temporaries(world);
}

static stoa_type link_of(stoa_world *world, stoa_type value) {
    return record_of(world, (stoa_field[]){{"target", STOA_ENTITY}, {"value", value}}, 2);
}

void camp_add_links(camp *site) {
    stoa_world *world = site->world;
    stoa_type counted = record_of(world, &(stoa_field){"count", STOA_U16}, 1);
    stoa_type list;
    CHECK_OK(stoa_type_list(world, link_of(world, counted), &list));
    CHECK_OK(stoa_register_relation(world, "Holds", list, NULL, STOA_REMOVE_LINK, &site->holds));
    CHECK_OK(stoa_register_relation(world, "OwnedBy", link_of(world, STOA_TAG), NULL,
                                    STOA_DESPAWN_SOURCE, &site->owned_by));
    const uint64_t links[][2] = {{site->guard, 1}, {site->sleeper, 2}, {site->chief, 3}};
    stoa_ref held;
    CHECK_OK(stoa_make(world, list, links, sizeof links, &held));
    CHECK_OK(stoa_edit(world, site->tent, &(stoa_part){site->holds, &held, false}, 1));
    CHECK_OK(stoa_edit(world, site->guard, &(stoa_part){site->owned_by, &site->chief, false}, 1));
}

void camp_close(camp *site) {
    CHECK_OK(stoa_validate(site->world));
    stoa_world_destroy(site->world);
    CHECK(site->account.bytes == 0);
}

stoa_status camp_step(const camp *site) {
    stoa_run run;
    stoa_status status = stoa_step_begin(site->world, STOA_STEP_FULL, 1);
    while (status == STOA_OK && (status = stoa_step_next(site->world, &run)) == STOA_OK &&
           run.system != 0) {
        stoa_list rows;
        stoa_run_begin(site->world);
        status = stoa_since(site->world, site->health, &rows);
        const stoa_component received[] = {site->health, site->frozen, site->nested, STOA_NAME};
        // All are read even after a loss, so that one step reports every loss.
        for (size_t at = 0; at < sizeof received / sizeof *received; at++) {
            stoa_status receiving = stoa_receive(site->world, received[at], &rows);
            status = status == STOA_OK ? receiving : status;
        }
        stoa_run_end(site->world);
    }
    stoa_step_abandon(site->world);
    return status;
}

uint32_t camp_take_notices(const camp *site) {
    uint32_t count = 0;
    while (stoa_next_notice(site->world)) {
        count++;
    }
    return count;
}

void blob_append(blob *to, const void *bytes, size_t size) {
    if (size > 0) {
        uint8_t *grown = realloc(to->bytes, to->size + size);
        CHECK(grown != NULL);
        memcpy(grown + to->size, bytes, size);
        *to = (blob){grown, to->size + (uint32_t)size};
    }
}

blob blob_of(const void *bytes, size_t size) {
    blob copy = {0};
    blob_append(&copy, bytes, size);
    return copy;
}

bool blob_equals(blob left, blob right) {
    return left.size == right.size &&
           (left.size == 0 || memcmp(left.bytes, right.bytes, left.size) == 0);
}

blob camp_image(const camp *site) {
    stoa_image image;
    CHECK_OK(stoa_snapshot(site->world, &image));
    return blob_of(image.bytes.items, image.bytes.count);
}

stoa_status camp_drain(const camp *site, stoa_writer *writer, blob *text) {
    stoa_list piece;
    stoa_status status;
    while ((status = stoa_writer_next(site->world, writer, &piece)) == STOA_OK && piece.count > 0) {
        blob_append(text, piece.items, piece.count);
    }
    CHECK_OK(stoa_writer_close(site->world, writer));
    return status;
}
