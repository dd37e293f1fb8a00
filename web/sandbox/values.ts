// Components and resources as flat lists of fields, and edits to one field.
import type { Entity, World } from 'stoa-ecs';
import type { Requests, Values } from '../protocol.js';
import { format, formatNumber } from './format.js';

type Fields = Values[number]['fields'];

const DEEPEST_PATH = 8;
/** Well under what the page accepts, so that a text which was cut is never written back. */
const LONGEST_EDITABLE = 5000;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value?.constructor === Object;
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value === 'string') return value.includes('\n') ? undefined : value;
  if (typeof value === 'boolean' || value === null) return String(value);
  try {
    return Array.isArray(value) ? JSON.stringify(value) : undefined;
  } catch {
    // A host object can hold a cycle.
    return undefined;
  }
}

function fieldsOf(value: unknown, path: string[] = []): Fields {
  if (isRecord(value) && path.length < DEEPEST_PATH) {
    return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, [...path, key]));
  }
  const text = textOf(value);
  const editable = text !== undefined && text.length <= LONGEST_EDITABLE;
  return [{ path, text: editable ? text : format(value), editable }];
}

/** The components of an entity, but for its relations, which are shown as links. */
export function componentsOf(world: World, entity: Entity): Values {
  const relations = world.relations();
  return world
    .componentsOf(entity)
    .filter(({ name }) => !relations.includes(name))
    .map((held) => ({ name: held.name, fields: fieldsOf(world.get(entity, held)) }));
}

/** The world's resources. */
export function resourcesOf(world: World): Values {
  return world.resources().map((name) => ({ name, fields: fieldsOf(world.resource(name)) }));
}

/** Text that means nothing stays text, for the world to refuse in its own words. */
function parseLike(old: unknown, text: string): unknown {
  if (typeof old === 'string' || text.trim() === '') return text;
  if (typeof old === 'number' && !Number.isNaN(Number(text))) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function replaced(value: unknown, [key, ...rest]: string[], text: string): unknown {
  if (key === undefined) return parseLike(value, text);
  const record = value as Record<string, unknown>;
  return { ...record, [key]: replaced(record[key], rest, text) };
}

/** Writes one field of a component or of a resource. */
export function edit(world: World, { entity, name, path, text }: Requests['edit']): void {
  if (entity === undefined) {
    world.patchResource(name, replaced(world.requireResource(name), path, text) as never);
  } else {
    world.patch(entity, name, replaced(world.require(entity, name), path, text) as never);
  }
}
