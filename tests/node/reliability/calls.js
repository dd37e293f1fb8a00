// Valid arguments for every public call. A place refuses all junk, unless its mark says otherwise.
import { Frozen, Holds, Mixed, Position, stoa } from './fixture.js';
import { or, sought } from './junk.js';

const { prefab, t } = stoa;

const FINITE = 'zero negative fraction whole huge';
const NUMBER = `${FINITE} nonfinite`;
const DISTANCE = 'zero fraction whole huge nonfinite';
const STRING = 'empty text nul';
const JSON_VALUE = `null boolean ${FINITE} ${STRING} blank record array`;
/** Writes to a numeric field convert as a typed array does. */
const CONVERTED = `${JSON_VALUE} undefined nonfinite function nested circular instance foreign bytes transferred snapshot scene prefab rival`;

const none = () => [];
const callback = or(() => {}, 'function rival');
const optional = (value, groups = '') => or(value, `undefined ${groups}`);
const options = (value) => optional(value, 'blank');
const flag = optional(false, 'boolean');
const list = (...items) => optional(items, 'array');
const name = (text) => or(text, 'text');
const part = or(Frozen, 'array');
/** Outside a world nothing is known of names, nor of a component's rivals. */
const loosePart = or(Frozen, 'array text rival');
const float = optional(1, NUMBER);
const dt = or(1, 'zero fraction whole huge');
const point = { x: or(1, NUMBER), y: or(2, NUMBER) };
const write = ({ entity }) => [
  or(
    {
      id: or(entity, 'text nul'),
      components: or({ Position: or({ x: or(1, NUMBER), y: or(2, NUMBER) }, 'null') }, 'blank'),
    },
    'array',
  ),
];
const select = () => [
  {
    components: or([Position], 'array'),
    optional: list(Mixed),
    without: list(Frozen),
    where: options({ Position: or({ x: float }, 'blank') }),
  },
];
const loadOptions = options({
  signal: optional(new AbortController().signal),
  onProgress: optional(() => {}, 'function rival'),
});
/** What a collection passes to its callback is let through in their place. */
const parentOptions = optional({ keepWorld: optional(true, 'boolean') }, 'blank null zero whole');
const entityOnly = ({ entity }) => [entity];
const componentOnly = () => [Position];
const document = (data) => or(data, 'blank');
const SCENE = { version: 1, entities: [{ name: 'first' }] };

/** The arguments of each call for a fixture, by the name of its owner there. */
export const CALLS = {
  World: {
    register: () => [or(Frozen, 'array')],
    redefine: () => [or(Frozen, 'rival')],
    spawn: () => [part, part],
    spawnBatch: () => [or(2, 'zero'), part, or(() => {}, 'function array')],
    despawn: ({ entity }) => [sought(entity, false, { array: 0, nested: 0 })],
    alive: ({ entity }) => [sought(entity, false)],
    has: ({ entity }) => [sought(entity, false), Position],
    get: ({ entity }) => [sought(entity, undefined), Position],
    add: ({ entity }) => [entity, part],
    patch: ({ entity }) => [entity, Position, or({ x: float }, 'blank')],
    remove: ({ entity }) => [entity, Position],
    require: ({ entity }) => [entity, Position],
    field: () => [Position, 'x'],
    count: componentOnly,
    componentsOf: ({ entity }) => [sought(entity, [])],
    keyOf: () => [sought('key', undefined)],
    entityOf: () => [sought('key', undefined)],
    relations: none,
    targetsOf: ({ other }) => [sought(other, []), Holds],
    sourcesOf: ({ entity }) => [sought(entity, []), Holds, Position],
    query: select,
    first: componentOnly,
    set: write,
    view: componentOnly,
    kernel: () => [
      {
        each: { p: Position },
        filter: list(stoa.without(Frozen)),
        params: options({ by: t.f32 }),
        code: or('p.x += 1;', 'empty function'),
        interpret: flag,
      },
    ],
    spatial: () => [
      {
        position: Position,
        each: options({ mixed: Mixed }),
        filter: list(stoa.without(Frozen)),
        radius: or(1, 'fraction whole huge'),
        wrap: options({ x: optional(8, 'fraction whole huge') }),
      },
    ],
    defer: () => [callback],
    setResource: componentOnly,
    patchResource: () => [Position, or({ x: float }, 'blank')],
    resource: componentOnly,
    requireResource: componentOnly,
    withResource: () => [Position, callback],
    removeResource: componentOnly,
    emit: componentOnly,
    events: componentOnly,
    system: () => [
      {
        name: name('another'),
        replace: flag,
        stage: optional('update'),
        before: list(name('system')),
        after: list(name('absent')),
        runIf: optional(() => true, 'function rival'),
        reads: list(Position),
        writes: list(Frozen),
        streams: list(Mixed),
        receives: list(Mixed),
        run: callback,
      },
    ],
    removeSystem: () => [sought('system', false)],
    setSystemEnabled: () => [sought('system', undefined), or(false, 'boolean')],
    systemEnabled: () => [sought('system', false)],
    systemOrder: () => [optional('update')],
    step: () => [dt],
    fixedStep: () => [dt],
    runStage: () => ['update', optional(1, 'zero fraction whole huge')],
    setParent: ({ entity, other }) => [entity, or(other, 'zero'), parentOptions],
    parentOf: ({ entity }) => [sought(entity, undefined)],
    childrenOf: ({ entity }) => [sought(entity, [])],
    watch: ({ entity }) => [sought(entity, undefined), Position],
    watchResource: componentOnly,
    watchChildren: ({ entity }) => [sought(entity, [])],
    nameOf: ({ entity }) => [sought(entity, undefined)],
    clone: entityOnly,
    cloneTree: entityOnly,
    worldMatrix: ({ entity }) => [entity, optional(new Float32Array(16))],
    spawnPrefab: ({ Prefab }) => [or(Prefab, 'prefab'), part],
    prefabOf: entityOnly,
    instantiate: ({ Scene, Prefab, entity }) => [
      or(Scene, 'scene'),
      // Any object can be a library of prefabs, and a world has one under that name.
      optional(
        {
          prefabs: optional(
            { tree: optional(Prefab, 'prefab') },
            'blank record circular foreign snapshot',
          ),
          parent: optional(entity, 'zero'),
          offset: options({ x: optional(1, FINITE) }),
          skipUnknown: flag,
        },
        'blank foreign',
      ),
    ],
    exportScene: entityOnly,
    save: () => [options({ indent: optional(2, 'zero boolean'), skipUnsaveable: flag })],
    load: () => ['{ "version": 1, "entities": [{ "id": 1 }] }', options({ skipUnknown: flag })],
    snapshot: () => [optional(undefined, 'snapshot')],
    restore: ({ Snapshot }) => [Snapshot],
    diff: ({ Snapshot }) => [or(Snapshot, 'snapshot')],
    reset: () => [options({ seed: optional(1, FINITE) })],
    applyDiff: ({ diff }) => [diff],
    ...Object.fromEntries(
      'entities freeze unfreeze commands resources stats random roots updateWorldMatrices checksum trim clear dispose'
        .split(' ')
        .map((method) => [method, none]),
    ),
  },
  Verbs: {
    query: select,
    first: componentOnly,
    get: ({ entity }) => [sought(entity, undefined), Position],
    set: write,
  },
  View: {
    each: () => [or(() => {}, 'function')],
    chunks: () => [or(() => {}, 'function')],
    first: none,
    sorted: () => [Position, 'x', options({ descending: flag })],
    shuffled: none,
    matches: ({ entity }) => [sought(entity, false)],
    add: () => [part],
    remove: componentOnly,
    despawn: none,
    writeMatrices: () => [new Float32Array(256)],
    onEnter: () => [callback, options({ reasons: list('spawn') })],
    onExit: () => [callback, options({ reasons: list('despawn') })],
    changes: none,
    watch: none,
    watchCount: none,
  },
  Commands: {
    spawn: () => [part],
    despawn: ({ entity }) => [sought(entity, undefined)],
    add: ({ entity }) => [entity, part],
    remove: ({ entity }) => [sought(entity, undefined), Position],
    setResource: componentOnly,
    removeResource: componentOnly,
    spawnPrefab: ({ Prefab }) => [or(Prefab, 'prefab'), part],
    patch: ({ entity }) => [entity, Position, or({ x: float }, 'blank')],
    setParent: ({ entity, other }) => [entity, or(other, 'zero'), parentOptions],
    emit: componentOnly,
    apply: none,
    discard: none,
    close: none,
  },
  Kernel: { run: () => [{ by: or(1, NUMBER) }], entities: () => ['all'], dispose: none },
  SpatialIndex: {
    within: () => [point, or(1, DISTANCE)],
    inBox: () => [point, point],
    nearest: () => [point, optional(1, DISTANCE)],
    dispose: none,
  },
  ChangeReader: { read: none, dispose: none },
  Field: { get: entityOnly, set: ({ entity }) => [entity, or(1, CONVERTED)] },
  ByteField: { get: entityOnly, set: ({ entity }) => [entity, or(1, CONVERTED)] },
  TextField: { get: entityOnly, set: ({ entity }) => [entity, or('new', STRING)] },
  EntityField: { get: entityOnly, set: ({ entity, other }) => [entity, or(other, 'zero whole')] },
  Snapshot: { toBytes: none, checksum: none },
  Scene: {
    addEntity: () => [or('new', STRING), loosePart],
    addPrefab: () => [or('new', STRING), or('tree', 'text nul'), loosePart],
    setParent: () => [1, or(2, 'zero')],
    setProperty: () => [or('key', STRING), or(1, JSON_VALUE)],
    encode: none,
  },
  Prefab: { child: () => [or(prefab(), 'prefab')], encode: none },
  SceneInstance: { entity: () => [sought('first', undefined)], despawn: none },
  descriptors: {
    Mixed: () => [
      options({
        small: optional(1, 'zero'),
        on: flag,
        text: optional('text', STRING),
        mood: optional('angry'),
        target: optional(0, `zero whole ${STRING}`),
        pair: optional([or(1, 'zero negative'), or(2, 'zero negative')]),
        list: optional([or(1, 'zero negative')], 'array bytes'),
        map: options({ key: or(1, 'zero negative') }),
        json: optional(1, JSON_VALUE),
      }),
    ],
  },
  stoa: {
    createWorld: () => [
      options({
        components: list(or(Position, 'array rival')),
        reserve: optional(1, 'zero'),
        maxBytes: optional(2 ** 20, 'nonfinite whole huge'),
        fixedDt: optional(1, 'fraction whole huge'),
        onError: optional(() => {}, 'function rival'),
        id: optional(1),
        seed: optional(1, FINITE),
      }),
    ],
    component: () => [
      name('Made'),
      options({ x: or(t.f32, 'blank') }),
      options({
        aliases: list(name('Old')),
        transient: flag,
        version: optional(2),
        migrate: optional((value) => value, 'function rival'),
      }),
    ],
    relation: () => [
      name('Made'),
      options({ x: or(t.f32, 'blank') }),
      options({ exclusive: flag, onTargetDespawn: optional('despawn'), transient: flag }),
    ],
    Name: () => [optional('name', STRING)],
    Transform: () => [options({ position: options({ x: float }) })],
    Transform2: () => [options({ rotation: float })],
    read: componentOnly,
    optional: componentOnly,
    having: componentOnly,
    without: componentOnly,
    anyOf: componentOnly,
    exactly: none,
    includeDisabled: none,
    Disabled: none,
    prefab: () => [loosePart],
    partial: () => [or(Position, 'rival'), or({ x: float }, 'blank')],
    createScene: () => [optional('name', STRING)],
    sceneRef: () => [or(1, 'zero whole huge')],
    parseScene: () => [JSON.stringify(SCENE)],
    parsePrefab: () => [document('{}')],
    loadScene: () => [new Response(JSON.stringify(SCENE)), loadOptions],
    loadPrefab: () => [new Response('{}'), loadOptions],
    init: () => [optional(undefined)],
  },
  t: {
    f32: () => [or(1, NUMBER)],
    f64: () => [or(1, NUMBER)],
    i8: () => [or(1, 'zero negative')],
    i16: () => [or(1, 'zero negative')],
    i32: () => [or(1, 'zero negative')],
    u8: () => [or(1, 'zero')],
    u16: () => [or(1, 'zero')],
    u32: () => [or(1, 'zero whole')],
    bool: () => [or(false, 'boolean')],
    string: () => [or('text', STRING)],
    enum: () => [name('one')],
    array: () => [or(t.f32, 'blank'), 2],
    list: () => [or(t.f32, 'blank')],
    map: () => [or(t.f32, 'blank')],
    object: none,
  },
};

const ARITIES = { clamp: 3, mix: 3, atan2: 2, pow: 2, imul: 2, min: 2, max: 2, hypot: 2 };
const FUNCTIONS = Object.keys(stoa.math).filter((key) => typeof stoa.math[key] === 'function');
CALLS.math = Object.fromEntries(
  FUNCTIONS.map((key) => [key, () => new Array(ARITIES[key] ?? 1).fill(or(1, NUMBER))]),
);
CALLS['math.f32'] = CALLS.math;
