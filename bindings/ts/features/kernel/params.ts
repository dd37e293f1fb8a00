// Checks the params of one run, without building anything on the way.
import { checkInteger, isObject, lacksFields } from '../../core/arguments.js';
import { describe, EcsError, wrongArgument } from '../../core/errors.js';
import { fieldOf, isInstance, isInstanceWith } from '../../core/instances.js';
import { KIND_BOOL, KIND_ENTITY, KIND_ENUM, KIND_F64 } from '../../generated/exports.js';
import type { TypeNode } from '../../schema/node.js';

const NO_PARAMS: Record<string, unknown> = {};

function fits(type: TypeNode, value: unknown): value is number {
  if (typeof value !== 'number') return false;
  if (type.kind <= KIND_F64) return true;
  if (type.kind === KIND_ENTITY) return Number.isSafeInteger(value) && value >= 0;
  return (
    type.kind < KIND_BOOL && Number.isInteger(value) && value >= type.least && value <= type.most
  );
}

/** The number that stands for a value of any type. */
function numberOf(name: string, type: TypeNode, value: unknown): number {
  if (value === undefined && type.defaulted) return type.initial as number;
  if (fits(type, value)) return value;
  if (type.kind === KIND_BOOL && typeof value === 'boolean') return Number(value);
  return type.positions.get(value as string) ?? refuseValue(name, type, value);
}

function refuseValue(name: string, type: TypeNode, value: unknown): never {
  const subject = `The param "${name}"`;
  if (type.kind === KIND_BOOL) throw wrongArgument(subject, 'true or false', value);
  if (type.kind === KIND_ENTITY) throw wrongArgument(subject, 'a handle or NONE', value);
  if (type.kind === KIND_ENUM) {
    throw wrongArgument(subject, `one of ${type.names.map(describe).join(', ')}`, value);
  }
  if (type.kind > KIND_F64) checkInteger(subject, value, type.least, type.most);
  throw wrongArgument(subject, 'a number', value);
}

function refuseName(name: string, { names }: TypeNode): never {
  const cure = names.length > 0 ? `Its params are: ${names.join(', ')}` : 'Declare it in `params`';
  throw new EcsError('ECS_SHAPE', `This kernel has no param "${name}". ${cure}.`);
}

/** Copies the given params to `values`, in the order of the record that declares them. */
export function readParams(
  record: TypeNode,
  values: Float64Array,
  given: unknown = NO_PARAMS,
): void {
  if (!isObject(given) && !isInstanceWith(given, record.names)) {
    throw wrongArgument('The params of run', 'an object', given);
  }
  const fields = given as Record<string, unknown>;
  const { names, children } = record;
  // Engines read an object fastest in its own order, which is usually the declared one.
  let done = 0;
  for (const name in fields) {
    if (done < names.length && name === names[done]) {
      const value = fields[name];
      if (fits(children[done], value)) values[done++] = value;
    } else if (!record.positions.has(name) && !isInstanceWith(given, names)) {
      refuseName(name, record);
    }
  }
  if (done === 0 && names.length > 0 && isInstance(given) && !isInstanceWith(given, names)) {
    throw lacksFields('The params of run', names, given);
  }
  for (; done < names.length; done++) {
    const name = names[done];
    values[done] = numberOf(name, children[done], fieldOf(fields, name));
  }
}
