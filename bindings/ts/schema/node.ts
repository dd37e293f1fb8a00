// A schema as the wrapper keeps it: a tree that belongs to no world.
import { checkName, isOrdinary } from '../core/arguments.js';
import { describe, EcsError } from '../core/errors.js';
import {
  KIND_ARRAY,
  KIND_RECORD,
  KIND_TAG,
  MAX_DEPTH,
  MAX_VALUE_SIZE,
} from '../generated/exports.js';
import { isNumeric } from './numbers.js';
import type { Check } from './small/checker.js';
import type { Packer } from './small/packer.js';
import { SMALL_RECORD } from './small/pool.js';

/**
 * A checked value in positional form, which belongs to no world either: a record is the array of
 * its fields, a bool or an enum is a number, and a map is its keys and values in turn. Many numbers
 * may be a typed array of their own kind, and the defaults of a long array of them are one element.
 */
export type Data = unknown;

/** Twice the fields that fit in the largest value, which leaves room for the records around them. */
const MOST_PARTS = 2 * MAX_VALUE_SIZE;

function tooDeep(): EcsError {
  return new EcsError('ECS_LIMIT', `A type nests deeper than ${MAX_DEPTH} levels. Flatten it.`);
}

/** One type. Every kind has the same fields, so that code which walks types stays monomorphic. */
export class TypeNode {
  /** The fields of a record, or the names of an enum. */
  names: readonly string[] = [];
  positions: ReadonlyMap<string, number> = new Map();
  /** The types of a record's fields, or the one element type of an array, a list or a map. */
  children: readonly TypeNode[] = [];
  /** The length of an array. */
  length = 0;
  /** The range of an integer; empty for any other type. */
  least = 1;
  most = 0;
  /** Whether the user gave a default: to this scalar, or to everything in this record or array. */
  defaulted = false;
  /** The functions of a small record, made on first use. */
  partCheck: Check | undefined = undefined;
  patchCheck: Check | undefined = undefined;
  packer: Packer | undefined = undefined;
  private depth = 0;
  /** How many types a walk over this one meets. Shared ones can make that exponential. */
  private parts = 1;

  constructor(
    readonly kind: number,
    public initial: Data,
  ) {}

  /** Whether this is a record that may get code of its own. See small/pool.ts. */
  get isSmall(): boolean {
    const { kind, names, children } = this;
    if (kind !== KIND_RECORD || names.length === 0 || names.length > SMALL_RECORD) return false;
    return children.every((child) => isNumeric(child.kind)) && !names.includes('__proto__');
  }

  /** Whether this is a number, or an array of them at any depth. */
  get isAllNumbers(): boolean {
    return this.kind === KIND_ARRAY ? this.children[0].isAllNumbers : isNumeric(this.kind);
  }

  /** Adds a child, unless a walk over the result would exhaust the stack or the memory. */
  adopt(child: TypeNode): this {
    this.depth = Math.max(this.depth, child.depth + 1);
    this.parts += child.parts;
    if (this.depth > MAX_DEPTH) throw tooDeep();
    if (this.parts > MOST_PARTS) {
      throw new EcsError('ECS_LIMIT', `A type has over ${MOST_PARTS} parts. Use t.list or t.json.`);
    }
    (this.children as TypeNode[]).push(child);
    return this;
  }

  /** Sets the names of the fields or of the enum's values. */
  name(names: readonly string[]): this {
    this.names = names;
    this.positions = new Map(names.map((name, position) => [name, position]));
    return this;
  }
}

/** The node behind each type that `t` hands out. */
export const nodes = new WeakMap<object, TypeNode>();

/** The type of a component or a link that has no value. */
export const TAG = new TypeNode(KIND_TAG, true);

/** Checks a schema and turns it into a tree. `path` names it in errors. */
export function nodeOf(schema: unknown, path: string, depth = 0): TypeNode {
  const known = nodes.get(schema as object);
  if (known) return known;
  if (!isOrdinary(schema)) {
    throw new EcsError(
      'ECS_SHAPE',
      `${path} must be a type such as t.f32, or a record of types, not ${describe(schema)}.`,
      { path },
    );
  }
  if (depth === MAX_DEPTH) throw tooDeep();
  const names = Object.keys(schema);
  const node = new TypeNode(KIND_RECORD, undefined).name(names);
  for (const name of names) {
    checkName(`A field name of ${path}`, name);
    node.adopt(nodeOf(schema[name], `${path}.${name}`, depth + 1));
  }
  node.initial = node.children.map((child) => child.initial);
  node.defaulted = node.children.every((child) => child.defaulted);
  return node;
}
