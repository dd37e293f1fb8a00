// Valid inputs to start from: the fixtures, some kernels, and what a camp writes as it changes.
#include "targets.h"

#include <string.h>

typedef void taker(const char *target, blob seed);

static const char *const TEXTS[][2] = {
    {"kernel", "// Arithmetic.\nconst half = 0x10 / 3_2; let a = s.words.signed % k\n"
               "{ t.position.x += -s.single % 1.5e0 * dt * half; a *= .5 } /* done */\n"
               "s.bytes.unsigned = a << 3 | ~k & 0b1 ^ s.words.unsigned >>> 0o7 >> 1;"
               "s.shorts.signed -= far; s.triple[2] /= n.speed"},
    {"kernel", "const owner = at(self, OwnedBy);\n"
               "if (owner) add(owner.target, [Holds(self, { count: k }), Holds(who)]);\n"
               "else spawn(OwnedBy(self), Holds(self));\n"
               "if (on) despawn(who); else remove(Holds);\n"},
    {"kernel", "let m = s.double > 1 ? 'calm' : 'angry';\n"
               "if (m == 'calm' && !s.flag || s.mood !== mode) { s.mood = m; remove(Frozen) }\n"
               "else if (on) { s.flag = dt <= 2; add(Frozen) } else despawn();\n"
               "sum('a', k); least('b', far); most('c', random()); collect(\"d\")"},
    {"kernel", "s.single = abs(dt) + min(dt, k) + Math.max(1, far) + floor(dt) + ceil(far);\n"
               "s.double = round(far) + trunc(dt) + sign(k) + sqrt(dt) + hypot(dt, 2);\n"
               "t.scale.y = clamp(k, 0, 1) + mix(dt, 1, 2) + sin(far) + cos(dt * PI);\n"
               "s.words.unsigned = atan2(dt, far) + exp(dt) + log(far) + pow(dt, k)"},
    {"kernel", "a: for (let i = 0; emit(Frozen), i < LIMIT + s.words.signed; i++) {\n"
               "let j = 0; while (emit(Frozen), j++ < 4) { if (j == i) continue a;\n"
               "if (random() < dt) break a; s.triple[j - i] += ease(j); sum('a', j) }\n"
               "do { if (s.flag) return; j -= 2 } while (emit(Frozen), j > 0) }"},
    {"kernel", "let e = who, r = at(e, Sample); for (const f of s.friends) {\n"
               "if (alive(f) && !has(f, Frozen)) e = parentOf(f); r = at(e, Sample);\n"
               "at(f, Health).hp -= r.friends.length; r.triple[k] *= r?.single ?? 1 }\n"
               "s.target = r.friends[s.bytes.signed]; resource(Leader).value = e;\n"
               "t.position = at(s.target, Place).scale"},
    {"kernel", "switch (s.mood) { case 'calm': spawn(Health({ hp: k }), [Frozen, Leader(self)]);\n"
               "default: emit(Sample({ target: who, mood: mode })); break;\n"
               "case 'angry': despawn(s.target); add(who, Health); remove(self, Sample) }\n"
               "for (const x of s.triple) { least('b', x); if (x > dt) despawn(); collect('c') }"},
    {"kernel", "({ s, t: { position: p }, dt, ease, at, self, Sample }) => {\n"
               "function turn({ x, y }, by = 1) { return { x: -y * by, y: x ** 2 } }\n"
               "var v = turn(p), w = [dt, 2, !0]; for (const i of w) v = turn({ ...v, y: i });\n"
               "s && (s.triple[v.x] = w[v.y | 0], p.x = p.y = ease(v.x, v));\n"
               "at(self, Sample)?.flag || (() => { p.z ||= 1 / 0 })(void 0) }"},
    {"kernel",
     "let best = near.nearest(t.position, far); for (const o of near.within(t.scale, k)) {\n"
     "for (const q of near.within({ x: o.dx, y: dt, z: far }, 9)) q.h.hp -= o.distance;\n"
     "if (!o.h) continue; best = o; s.triple[o.dz] += o.t.scale.x; if (on) break }\n"
     "s.target = best?.entity ?? NONE; sum('a', near.nearest(t.scale).distanceSquared)"},
    {"kernel", "if (has(who, Disabled)) remove(who, Disabled); else if (on) add(Disabled);\n"
               "spawn(Health, Disabled); emit(Health({ hp: at(who, Health).hp })); emit(Disabled)"},
    {"scene",
     "/* Lenient. */ {\"version\":1,\"prefabs\":{\"far\":\"far.json\"},\"entities\":["
     "{\"name\":\"\\ud800\\u0000\",\"parent\":\"gate\",\"prefab\":\"orc\",},// one\n"
     "{\"name\":\"gate\",\"components\":{\"gfx.Transform\":{\"Position\":{\"X\":2e1}}}}]}"},
    {"prefab",
     "{\"components\":{\"Leader\":2},\"children\":[{\"version\":1,\"components\":"
     "{\"Leader\":1,\"Nested\":{\"orders\":{\"a\":[{\"who\":2}]},\"mottos\":[\"a\",\"b\"]}},"
     "\"children\":[{\"components\":{\"Transform2\":{},\"Disabled\":{}}}]}]}"},
    {"prefab", "{\"prefab\":\"band\",\"patch\":{\"OwnedBy\":{\"target\":2}},\"children\":["
               "{\"prefab\":\"orc\",\"components\":{\"Holds\":[]},\"patch\":{\"Leader\":1}}]}"},
    {"scene", "{\"version\":2,\"entities\":[{\"prefab\":\"band\",\"components\":{\"Sample\":{}},"
              "\"patch\":{\"Sample\":{\"triple\":[1,null,3],\"text\":null,\"friends\":[1]}}}]}"},
};

blob read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    blob content = {0};
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;) {
        blob_append(&content, piece, size);
    }
    CHECK(fclose(file) == 0);
    return content;
}

static void give(taker *take, const char *target, blob seed) {
    take(target, seed);
    free(seed.bytes);
}

// The ASCII of a text, as UTF-16.
static blob widen(blob text) {
    blob wide = blob_of("\xFF\xFE", 2);
    for (uint32_t at = 0; at < text.size; at++) {
        blob_append(&wide, (uint8_t[]){text.bytes[at], 0}, text.bytes[at] < 0x80 ? 2 : 0);
    }
    return wide;
}

static void give_fixture(taker *take, const char *target, const char *path) {
    blob text = read_file(path);
    give(take, target, widen(text));
    give(take, target, text);
}

static void give_state(taker *take, const camp *site, blob base) {
    stoa_writer *writer;
    blob save = {0};
    CHECK_OK(stoa_write_save(site->world, 0, true, &writer));
    CHECK_OK(camp_drain(site, writer, &save));
    give(take, "save", save);
    blob scene = {0};
    CHECK_OK(stoa_write_scene(site->world, NULL, 0, &writer));
    CHECK_OK(camp_drain(site, writer, &scene));
    give(take, "scene", scene);
    give(take, "snapshot", camp_image(site));
    stoa_list diff;
    CHECK_OK(stoa_diff(site->world, &(stoa_image){.bytes = {base.bytes, base.size}}, &diff));
    give(take, "diff", blob_of(diff.items, diff.count));
}

void make_seeds(taker *take) {
    give_fixture(take, "scene", "tests/fixtures/scene-1.json");
    give_fixture(take, "prefab", "tests/fixtures/prefab-1.json");
    give_fixture(take, "save", "tests/fixtures/save-1.json");
    give_fixture(take, "scene", "tests/fixtures/scene-2.json");
    give_fixture(take, "prefab", "tests/fixtures/prefab-2.json");
    give_fixture(take, "save", "tests/fixtures/save-2.json");
    for (size_t at = 0; at < sizeof TEXTS / sizeof *TEXTS; at++) {
        give(take, TEXTS[at][0], blob_of(TEXTS[at][1], strlen(TEXTS[at][1])));
    }
    camp site;
    camp_open(&site);
    camp_add_links(&site);
    blob base = camp_image(&site);
    give_state(take, &site, base);
    stoa_entity copy;
    CHECK_OK(stoa_clone(site.world, site.tent, true, &copy));
    CHECK_OK(stoa_despawn(site.world, site.guard, NULL));
    CHECK_OK(camp_step(&site));
    CHECK_OK(stoa_emit(site.world, &(stoa_part){site.health, &(int32_t){5}, false}));
    CHECK_OK(stoa_emit(site.world, &(stoa_part){.component = STOA_NAME}));
    give_state(take, &site, base);
    CHECK_OK(stoa_reset(site.world));
    give_state(take, &site, base);
    free(base.bytes);
    camp_close(&site);
}
