// Has the core write parts as the "components" of an entity in a file.
import type { Core } from '../../../core/core.js';
import { describe, EcsError } from '../../../core/errors.js';
import * as abi from '../../../generated/exports.js';
import { Codec, type CodecHost } from '../../../schema/codec.js';
import { FrozenCopies } from '../../../schema/frozen.js';
import { type Definition, Part } from '../../../schema/component.js';
import type { Json } from '../../../schema/inference.js';
import { type Data, TypeNode } from '../../../schema/node.js';
import { denormalize } from '../../../schema/normalize.js';
import { HostObjects } from '../../../schema/objects.js';
import { NONE } from '../../../state/state.js';
import { byKey, type Members } from '../json.js';
import { hasManyLinks, linksOf } from '../links.js';
import { overlay, type PartialPart } from '../partial.js';
import { contains, definitionsOf, type EntityMap, mapEntities, type HeldPart } from '../parts.js';
import { listedBytes, valueOf } from '../read/source.js';
import { sharedCore } from '../shared-core.js';

/** The types that have been declared to a shared core. */
const codecsByCore = new WeakMap<Core, WeakMap<TypeNode, Codec>>();

/** In a file an entity field holds a number or a name, and to the core either is plain JSON. */
function typeInFile(node: TypeNode): TypeNode {
  const kind = node.kind === abi.KIND_ENTITY ? abi.KIND_JSON : node.kind;
  const children = node.children.map(typeInFile);
  return Object.assign(new TypeNode(kind, node.initial), node, { kind, children });
}

function hostOf(core: Core): CodecHost {
  const frozen = new FrozenCopies(core);
  return { core, frozen, objects: new HostObjects(core, frozen), keyed: () => 0 };
}

function codecOf(core: Core, node: TypeNode): Codec {
  const codecs = codecsByCore.get(core) ?? new WeakMap<TypeNode, Codec>();
  const codec = codecs.get(node) ?? new Codec(hostOf(core), typeInFile(node));
  codecsByCore.set(core, codecs.set(node, codec));
  return codec;
}

/** The core orders keys by their bytes. These files order a map's as strings, and JSON's as given. */
function orderKeys(node: TypeNode, written: Json, given: unknown): Json {
  if (node.kind === abi.KIND_JSON) return given as Json;
  if (!contains(node, abi.KIND_JSON) && !contains(node, abi.KIND_MAP)) return written;
  const entries = Object.entries(written as Members).map(([key, item]): [string, Json] => {
    const inner = node.children[node.kind === abi.KIND_RECORD ? node.names.indexOf(key) : 0];
    return [key, orderKeys(inner, item, (given as Members)[key])];
  });
  if (Array.isArray(written)) return entries.map(([, item]) => item);
  return Object.fromEntries(node.kind === abi.KIND_MAP ? entries.sort(byKey) : entries);
}

function writeData(name: string, node: TypeNode, data: Data, map: EntityMap): Json {
  const written = sharedCore.use((core) => {
    const codec = codecOf(core, node);
    codec.checkSmall(name);
    const value = codec.stage(mapEntities(node, data, map));
    core.checked.write_value(codec.type, value, core.result);
    return valueOf({ label: name, bytes: listedBytes(core) }) as Json;
  });
  return orderKeys(node, written, denormalize(node, data));
}

function writeValue(part: Part, map: EntityMap): Json {
  const { definition, data } = part;
  const { name, node, linkRule } = definition;
  if (linkRule === undefined) return writeData(name, node, data, map);
  const isList = hasManyLinks(definition);
  const [, type] = (isList ? node.children[0] : node).children;
  const links = linksOf(part).map(([target, value]) => ({
    target: map(target),
    value: type.kind === abi.KIND_TAG || writeData(name, type, value, map),
  }));
  return isList ? links.filter(({ target }) => target !== NONE) : links[0];
}

/** Whether a file would hold any link of a part. */
export function writesLink(part: HeldPart, map: EntityMap): boolean {
  if (typeof part === 'string' || part.definition.options.transient) return false;
  return linksOf(part).some(([target]) => map(target) !== NONE);
}

/** The components that a file holds of some parts: all but the transient. Host objects throw. */
export function savedDefinitions(parts: readonly (HeldPart | PartialPart)[]): Definition[] {
  const saved = [...new Set(definitionsOf(parts))].filter(({ options }) => !options.transient);
  const unsaveable = saved.filter(({ node }) => contains(node, abi.KIND_OBJECT));
  if (unsaveable.length === 0) return saved;
  const names = [...new Set(unsaveable.map(({ name }) => name))].sort();
  throw new EcsError(
    'ECS_UNSAVEABLE',
    `A document cannot hold the host objects of ${names.map(describe).join(', ')}. Make those ` +
      'components transient, or keep them in a prefab that is not encoded.',
    { names },
  );
}

/**
 * The "components" for parts that `savedDefinitions` has accepted. A relation whose links all lead
 * outside is left out, unless it `overrides` those of a prefab.
 */
export function writeComponents(
  parts: readonly HeldPart[],
  map: EntityMap,
  overrides = false,
): Members {
  const entries = parts.flatMap((part): [string, Json][] => {
    if (typeof part === 'string') return [[part, null]];
    const { name, options, linkRule } = part.definition;
    const isEmpty = linkRule !== undefined && !overrides && !writesLink(part, map);
    return options.transient || isEmpty ? [] : [[name, writeValue(part, map)]];
  });
  return Object.fromEntries(entries);
}

/** The fields of a whole value that some data gives. */
function pick(node: TypeNode, written: Json, given: Data): Json {
  if (node.kind !== abi.KIND_RECORD) return written;
  const entries = node.names.flatMap((name, at): [string, Json][] => {
    const field = (given as Data[])[at];
    return field === undefined
      ? []
      : [[name, pick(node.children[at], (written as Members)[name], field)]];
  });
  return Object.fromEntries(entries);
}

/** The "patch" for partials that `savedDefinitions` has accepted; null if it would be empty. */
export function writePatch(partials: readonly PartialPart[], map: EntityMap): Members | null {
  const saved = partials.filter(({ definition }) => !definition.options.transient);
  const entries = saved.map(({ definition, data }): [string, Json] => {
    const { name, node } = definition;
    const whole = new Part(definition, overlay(node, node.initial, data));
    return [name, pick(node, writeValue(whole, map), data)];
  });
  return saved.length > 0 ? Object.fromEntries(entries) : null;
}
