// Converts the values of a component whose definition has changed. The core swaps them in.
import { EcsError, wrongArgument } from '../core/errors.js';
import * as abi from '../generated/exports.js';
import { Codec } from '../schema/codec.js';
import { type Definition, definitionOf } from '../schema/component.js';
import type { Data, TypeNode } from '../schema/node.js';
import { Mode, normalize } from '../schema/normalize.js';
import { refit } from '../schema/refit.js';
import { type Binding, checkCurrent, stageOptions } from '../schema/registry.js';
import type { WorldState } from '../state/state.js';
import type { Templates } from './document/spawn/templates.js';

/** Stages every value of a component. The bytes are a copy. */
function stageValues(state: WorldState, { id, codec }: Binding) {
  const { core } = state;
  state.begin();
  core.checked.copy_values(id, 0, core.result);
  const count = core.word(core.result);
  const address = core.scratch.allocate(count * codec.size);
  core.checked.copy_values(id, address, core.result);
  return { count, address, bytes: core.u8.slice(address, address + count * codec.size) };
}

/** A relation that becomes exclusive keeps the latest link of each source. */
function refitLinks(from: TypeNode, to: TypeNode, value: unknown): Data {
  if (from.kind === to.kind) return refit(from, to, value);
  return to.kind === abi.KIND_LIST
    ? [refit(from, to.children[0], value)]
    : refit(from.children[0], to, (value as unknown[]).at(-1));
}

/** The new data of every value. It may run `migrate`, so stage after it. */
function convertAll(state: WorldState, old: Binding, definition: Definition, migrates: boolean) {
  const { name, node, options, linkRule } = definition;
  const { codec } = old;
  const { version = 1 } = old.definition.options;
  const { count, address, bytes } = stageValues(state, old);
  const values = Array.from({ length: count }, (_, at) => codec.read(address + at * codec.size));
  state.core.scratch.release();
  const convert = linkRule === undefined ? refit : refitLinks;
  if (!migrates) return values.map((value) => convert(codec.node, node, value));

  const { migrate } = options;
  const data = values.map((value) => normalize(node, migrate?.(value, version), Mode.File, name));
  checkCurrent(old);
  const after = stageValues(state, old);
  state.core.scratch.release();
  if (after.count === count && after.bytes.every((byte, at) => byte === bytes[at])) return data;
  throw new EcsError(
    'ECS_STATE',
    `The migrate function of "${name}" changed its values in the world. Only return the new one.`,
  );
}

/** See `World.redefine`. Returns the binding that it has outdated, if any. */
export function redefine(
  state: WorldState,
  templates: Templates,
  component: unknown,
): Binding | undefined {
  const definition = definitionOf(component);
  if (definition === undefined) {
    throw wrongArgument('The argument of redefine', 'a descriptor from component()', component);
  }
  const { core, registry } = state;
  const { name, node, options, linkRule } = definition;
  core.checkOpen();
  state.begin();
  const old = registry.named(name);
  const codec = core.pastTheCap(() => new Codec(state, node));
  const migrates =
    options.migrate !== undefined &&
    (options.version ?? 1) > (old?.definition.options.version ?? 1);
  const isSame = codec.type === old?.codec.type && linkRule === old.definition.linkRule;
  if (old === undefined || (isSame && !migrates)) {
    registry.register(definition);
    core.scratch.release();
    return undefined;
  }
  core.scratch.release();
  if ((linkRule === undefined) !== (old.definition.linkRule === undefined)) {
    throw new EcsError(
      'ECS_SHAPE',
      `"${name}" cannot change between a component and a relation. Use another name.`,
      { component: name },
    );
  }

  const data = convertAll(state, old, definition, migrates);
  templates.clear();
  state.begin();
  const values = core.scratch.zeroed(data.length * codec.size);
  try {
    data.forEach((value, at) => codec.write(values + at * codec.size, value));
    const staged = stageOptions(core, options);
    core.checked.redefine(old.id, codec.type, staged, linkRule ?? 0, values, data.length);
  } finally {
    core.scratch.release();
  }
  registry.rebind(old, definition, codec);
  state.tables.forget();
  return old;
}
