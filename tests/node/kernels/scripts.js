// Seeded random kernels over loops, functions, lookups and effects.
//
// A script has two texts: the kernel's, and one that model.js runs as JavaScript. They differ
// only where memory is read or written. Integers stay i32 and floats f64, on which both agree.
import { component, t } from 'stoa-ecs';

export const Body = component('Body', {
  a: t.i32,
  b: t.i32,
  small: t.i8,
  single: t.f32,
  wide: t.f64,
  to: t.entity,
  cells: t.array(t.i32, 3),
  bytes: t.array(t.u8, 5),
  items: t.list(t.i32),
  pairs: t.list({ x: t.i16, y: t.i32 }),
});
export const Extra = component('Extra', { a: t.i32, b: t.i32(7), cells: t.array(t.i16, 4) });
export const Note = component('Note', { a: t.i32, to: t.entity });
export const Flag = component('Flag');

const NAMES =
  'n, extra, k, Body, Extra, Note, Flag, blend, self, NONE, at, has, alive, parentOf, resource, ' +
  'spawn, emit, add, remove, despawn, sum, least, most, collect, random';
const KINDS = ['integer', 'float', 'flag', 'handle', 'record', 'reference'];
const COMPOUNDS = ['', '', '+', '-', '|', '&', '^'];

/** A function of `use`. */
export function blend(left, right) {
  for (let turn = 0; turn < (right & 3); turn++) {
    if (left & 4) return left ^ turn;
    left = (left + right) | 0;
  }
  return left;
}

/** Gives a function that draws whole numbers below its argument. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x2545f491);
  return (limit) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % limit;
  };
}

const FOR_KERNEL = {
  chain: '?.',
  read: (reference, path) => reference + path,
  write: (reference, path, operator, value) => `${reference}${path} ${operator}= ${value};`,
};
const FOR_MODEL = {
  chain: '?.value.',
  read: (reference, path) => `view(${reference})${path}`,
  write(reference, path, operator, value) {
    const keys = path.replace(/^\.(\w+)(?:\[(.*)\])?$/s, `'$1', $2`);
    return `writer(${reference}, ${keys})('${operator}', ${value});`;
  },
};

class Author {
  /** What is in scope, by kind. Counters are integers that only their loops assign. */
  scope = Object.fromEntries([...KINDS, 'counter', 'call'].map((kind) => [kind, []]));
  exits = ['return;'];
  nameCount = 0;

  constructor(seed, dialect, isMixed) {
    Object.assign(this, dialect, { below: seeded(seed), isMixed });
    // Kernels without a log take other paths through the compiler.
    this.isLogged = this.below(4) > 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  choose(...makers) {
    return this.pick(makers.filter(Boolean))();
  }

  /** A maker for `choose` that uses a name in scope, if there is one. */
  named(kind, make = (name) => name) {
    return this.scope[kind].length > 0 && (() => make(this.pick(this.scope[kind])));
  }

  newName() {
    return `v${this.nameCount++}`;
  }

  /** Writes a piece of code in a scope of its own. */
  within(names, exits, make) {
    const outer = { scope: this.scope, exits: this.exits };
    const lists = Object.entries(this.scope);
    this.scope = Object.fromEntries(
      lists.map(([kind, list]) => [kind, list.concat(names[kind] ?? [])]),
    );
    this.exits = exits;
    const code = make();
    Object.assign(this, outer);
    return code;
  }

  handle(depth) {
    return this.choose(
      () => this.pick(['self', 'NONE']),
      () => this.read('n', '.to'),
      () => this.read('n', '.to'),
      this.named('handle'),
      depth > 0 && (() => this.read(this.reference(depth - 1), '.to')),
      depth > 0 && (() => `parentOf(${this.handle(depth - 1)})`),
      depth > 0 && (() => this.choice('handle', depth - 1)),
    );
  }

  /** To the `Body` of an entity, or undefined. */
  reference(depth) {
    return this.choose(
      () => `at(${this.handle(depth)}, Body)`,
      this.named('reference'),
      depth > 0 && (() => this.choice('reference', depth - 1)),
    );
  }

  record(depth) {
    return `({ x: ${this.integer(depth)}, y: ${this.integer(depth)} })`;
  }

  choice(kind, depth) {
    return `(${this.truth(depth)} ? ${this[kind](depth)} : ${this[kind](depth)})`;
  }

  index(depth) {
    return this.choose(
      () => this.below(3),
      () => `(${this.integer(depth)} & 7) - 1`,
      () => `${this.integer(depth)} ^ k`,
      this.named('counter'),
    );
  }

  /** A reference, and the path to an integer in it. */
  place(depth, isOwn) {
    const holder = this.choose(
      () => 'n',
      () => this.pick(['n', 'extra']),
      !isOwn && (() => this.reference(depth)),
      !isOwn && (() => this.pick(['resource(Extra)', `at(${this.handle(depth)}, Extra)`])),
    );
    const isBody = holder !== 'extra' && !holder.endsWith(' Extra)') && !holder.startsWith('res');
    const path = this.choose(
      () => this.pick(isBody ? ['.a', '.b', '.small'] : ['.a', '.b']),
      () => '.a',
      depth > 0 && (() => `.${isBody ? this.pick(['cells', 'bytes']) : 'cells'}[${this.index(0)}]`),
    );
    return [holder, path];
  }

  listed(depth) {
    const path = this.pick(['.items.length', '.items[#]', '.pairs[#].x', '.pairs[#].y']);
    const holder = this.below(2) ? 'n' : this.reference(depth);
    return this.read(holder, path.replace('#', this.index(depth)));
  }

  integer(depth) {
    if (this.isMixed && this.below(6) === 0) {
      return this.choose(
        () => this.float(depth),
        () => this.pick(['n.single', '(n.a >>> 1)', '(random() * 9)', '0.5', '4e9', '(n.b > 0)']),
      );
    }
    if (depth <= 0) {
      return this.choose(
        () => this.pick(['k', '0', '1', '2', '5', '(-3)', '1000']),
        () => this.read(...this.place(0, this.below(2))),
        this.named('integer'),
        this.named('integer'),
        this.named('counter'),
        this.named('record', (name) => `${name}.${this.pick('xy')}`),
      );
    }
    const part = () => this.integer(depth - 1 - this.below(2));
    return this.choose(
      part,
      () => `(${part()} ${this.pick('++-%')} ${part()} | 0)`,
      () => `(${part()} ${this.pick(['&', '|', '^', '<<', '>>'])} ${part()})`,
      () => `${this.pick(['Math.imul', 'Math.min', 'blend'])}(${part()}, ${part()})`,
      () => this.choice('integer', depth - 1),
      () => `(${part()} ${this.pick(['&&', '||'])} ${part()})`,
      () => this.read(...this.place(depth - 1)),
      () => this.listed(depth - 1),
      () => `(${this.float(depth - 1)} | 0)`,
      () => `([${part()}, ${part()}, ${part()}][${part()} & 3] | 0)`,
      () => `(at(${this.handle(depth - 1)}, Extra)${this.chain}b ?? ${part()})`,
      this.named('integer', (name) => `(${name} = ${part()})`),
      this.named('call', (name) => `${name}(${part()}, ${this.record(0)})`),
    );
  }

  float(depth) {
    const part = () => this.float(depth - 1);
    const single = () => this.read('n', '.single');
    return this.choose(
      () => this.read('n', '.wide'),
      this.named('float'),
      depth > 0 && (() => `((${this.integer(depth - 1)} ^ k) / 8)`),
      depth > 0 && (() => `(${part()} ${this.pick('+-*/%')} ${part()})`),
      depth > 0 && (() => `(${part()} + Math.fround(${single()} * ${single()}))`),
      depth > 0 && (() => this.read(this.reference(depth - 1), '.wide')),
      depth > 0 && (() => this.choice('float', depth - 1)),
    );
  }

  truth(depth) {
    return this.choose(
      () => `(${this.integer(depth)} & ${1 + this.below(3)})`,
      () => `(${this.read('n', this.pick(['.a', '.b']))} & ${1 << this.below(4)})`,
      () => `(${this.integer(depth)} ${this.pick(['<', '>=', '!=='])} ${this.integer(0)})`,
      () => `(${this.float(depth)} < ${this.float(0)})`,
      () =>
        this.choose(
          () => 'extra',
          () => `alive(${this.handle(depth)})`,
          () => `has(${this.handle(depth)}, ${this.pick(['Flag', 'Extra'])})`,
          () => `(${this.handle(depth)} === ${this.handle(0)})`,
          () => this.reference(depth),
        ),
      depth > 0 &&
        (() => `(${this.truth(depth - 1)} ${this.pick(['&&', '||'])} ${this.truth(depth - 1)})`),
      depth > 0 && (() => this.flag(depth - 1)),
      this.named('flag'),
    );
  }

  flag(depth) {
    return `(!${this.truth(depth)})`;
  }

  declaration() {
    const kind = this.pick(['integer', ...KINDS]);
    const name = this.newName();
    const code = `let ${name} = ${this[kind](1)};`;
    this.scope[kind].push(name);
    return code;
  }

  localFunction(depth) {
    const [name, number, x, y] = [0, 1, 2, 3].map(() => this.newName());
    const body = this.within({ integer: [number, x, y] }, ['return #;'], () => {
      return `{\n${this.statements(depth)}\nreturn ${this.integer(1)};\n}`;
    });
    this.scope.call.push(name);
    return `const ${name} = (${number}, { x: ${x}, y: ${y} }) => ${body};`;
  }

  assignment() {
    const toField = () => {
      return this.write(...this.place(1, !this.isLogged), this.pick(COMPOUNDS), this.integer(2));
    };
    const holder = () => (this.isLogged && this.below(2) ? this.reference(0) : 'n');
    const kind = this.pick(KINDS);
    return this.choose(
      toField,
      toField,
      () =>
        this.choose(
          () => this.write(holder(), '.wide', this.pick(['', '+', '*']), this.float(2)),
          () => this.write(holder(), '.single', '', this.float(1)),
          () => this.write(holder(), '.to', '', this.handle(1)),
        ),
      this.named('integer', (name) => `${name} ${this.pick(['', '^'])}= ${this.integer(2)};`),
      this.named('integer', (name) => `${name} = ${name} + ${this.integer(1)} | 0;`),
      this.named('record', (name) => `${name}.${this.pick('xy')} ^= ${this.integer(0)};`),
      this.named(kind, (name) => `${name} = ${this[kind](1)};`),
    );
  }

  effect() {
    const note = () => `Note({ a: ${this.integer(1)}, to: ${this.handle(0)} })`;
    const target = () => (this.below(2) ? `${this.handle(1)}, ` : '');
    const logged = () =>
      this.choose(
        () => `spawn(${note()}${this.pick(['', ', Flag', ', Extra'])});`,
        () => `emit(${note()});`,
        () => `add(${target()}${this.pick(['Flag', `Extra({ a: ${this.integer(0)} })`])});`,
        () => `remove(${target()}${this.pick(['Flag', 'Extra'])});`,
        () => `if (${this.truth(0)}) despawn(${this.handle(1)});`,
      );
    return this.choose(
      () => this.pick(['sum', 'least', 'most']).replace(/.+/, `$&('$&', ${this.integer(1)});`),
      () => this.pick([`collect('found');`, 'add(Flag);', 'remove(Flag);']),
      () => `if (${this.truth(0)}) ${this.pick([`collect('found');`, 'despawn();'])}`,
      this.isLogged && logged,
      this.isLogged && logged,
    );
  }

  exit() {
    return this.pick(this.exits).replace('#', () => this.integer(1));
  }

  block(depth, exits = [], names = {}) {
    return this.within(names, [...this.exits, ...exits], () => {
      return `{\n${this.statements(depth)}\n${this.below(7) ? '' : this.exit()}}`;
    });
  }

  loop(depth) {
    const [counter, label] = [this.newName(), this.newName()];
    const exits = ['break;', 'continue;', `break ${label};`, `continue ${label};`];
    const limit = `(${this.integer(1)} & 3)`;
    const body = this.block(depth, exits, { counter });
    const list = () => this.read(this.below(2) ? 'n' : this.reference(0), '.items');
    return this.choose(
      () => `${label}: for (let ${counter} = 0; ${counter} < ${limit}; ${counter}++) ${body}`,
      () => `let ${counter} = 0; ${label}: while (${counter}++ < ${limit}) ${body}`,
      () => `let ${counter} = 0; ${label}: do ${body} while (++${counter} < ${limit});`,
      () =>
        `let ${counter} = 0; ${label}: for (;;) { if (++${counter} > ${limit}) break; ${body} }`,
      () => `${label}: for (const ${counter} of ${list()}) ${body}`,
      () => `${label}: for (const ${counter} of ${this.read('n', '.cells')}) ${body}`,
    );
  }

  switch(depth) {
    const tests = ['case 0', 'case 1', 'case 3', `case ${this.integer(1)}`];
    tests.splice(this.below(6), 0, 'default');
    const cases = tests
      .filter(() => this.below(3))
      .map((test) => `${test}: ${this.block(depth, ['break;'])} ${this.pick(['', 'break;'])}`);
    return `switch (${this.integer(1)} & 3) {\n${cases.join('\n')}\n}`;
  }

  compound(depth) {
    const label = this.newName();
    return this.choose(
      () => `if (${this.truth(2)}) ${this.block(depth)}`,
      () => `if (${this.truth(1)}) ${this.block(depth)} else ${this.block(depth)}`,
      () => this.loop(depth),
      () => this.loop(depth),
      () => this.loop(depth),
      () => this.switch(depth - 1),
      () => `${label}: ${this.block(depth, [`break ${label};`])}`,
      () => this.localFunction(depth - 1),
    );
  }

  statements(depth, count = 1 + this.below(4)) {
    const statement = () =>
      this.choose(
        () => this.assignment(),
        () => this.assignment(),
        () =>
          this.choose(
            () => this.declaration(),
            () => this.effect(),
          ),
        () => (this.below(2) ? this.effect() : `if (${this.truth(1)}) ${this.exit()}`),
        depth > 0 && (() => this.compound(depth - 1)),
        depth > 0 && (() => this.compound(depth - 1)),
      );
    return Array.from({ length: count }, statement).join('\n');
  }

  /** It begins with a write, so that every run counts, and ends by showing its variables. */
  script() {
    const lines = [this.write('n', '.b', '+', '1')];
    for (let count = 0; count < 4; count++) lines.push(this.declaration());
    const main = this.within({}, ['break main;', 'return;'], () => this.statements(3, 5));
    lines.push(`main: {\n${main}\n}`);
    const { integer, float, flag, handle, record, reference } = this.scope;
    const numbers = [
      ...integer,
      ...flag,
      ...record.map((name) => `${name}.x ^ ${name}.y << 4`),
      ...reference.map((name) => this.read(name, '.a')),
    ];
    return [
      ...lines,
      ...numbers.map((number) => this.write('n', '.b', '^', number)),
      ...float.map((name) => this.write('n', '.wide', '+', name)),
      ...handle.map((name) => this.write('n', '.to', '', name)),
    ].join('\n');
  }
}

/**
 * The texts of a script: `body` is its statements, and `code` and `model` are functions. With
 * `isMixed` it mixes number types and draws, so it has no model.
 */
export function makeScript(seed, { isMixed = false } = {}) {
  const body = new Author(seed, FOR_KERNEL, isMixed).script();
  const modelled = isMixed ? undefined : new Author(seed, FOR_MODEL, false).script();
  return {
    body,
    code: `({ ${NAMES} }) => {\n${body}\n}`,
    model: modelled && `({ ${NAMES}, view, writer }) => {\n${modelled}\n}`,
  };
}
