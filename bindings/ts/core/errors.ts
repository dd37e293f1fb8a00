// The one error that every failure throws, and helpers for its messages.

/** In the order of `stoa_status`, from its first failure. */
export const ERROR_CODES = [
  'ECS_SHAPE',
  'ECS_UNDECLARED',
  'ECS_NOT_STREAMED',
  'ECS_DEAD_ENTITY',
  'ECS_MISSING',
  'ECS_AMBIGUOUS',
  'ECS_CYCLE',
  'ECS_STATE',
  'ECS_KERNEL',
  'ECS_LIMIT',
  'ECS_UNKNOWN_COMPONENT',
  'ECS_UNSAVEABLE',
  'ECS_MISSING_PREFAB',
  'ECS_PARSE',
  'ECS_DOCUMENT',
  'ECS_FETCH',
] as const;

/** What kind of failure an {@link EcsError} is. */
export type ErrorCode = (typeof ERROR_CODES)[number];

/** The facts that some kinds of {@link EcsError} carry. */
export interface ErrorDetails {
  component?: string;
  path?: string;
  names?: string[];
  line?: number;
  column?: number;
  source?: string;
  document?: string;
  pointer?: string;
  url?: string;
  status?: number;
  cause?: unknown;
}

/** A failure of Stoa. The message names the thing at fault and the cure. */
export class EcsError extends Error {
  /** Always `EcsError`. Tell failures apart by `code`. */
  override readonly name = 'EcsError';
  /** What kind of failure this is. */
  readonly code: ErrorCode;
  /** The full name of the component concerned. */
  declare readonly component?: string;
  /** The field at fault, such as `Health.points`. */
  declare readonly path?: string;
  /** Every name at fault, for `ECS_UNKNOWN_COMPONENT` and `ECS_UNSAVEABLE`. */
  declare readonly names?: string[];
  /** The line in a document or a kernel, from 1. */
  declare readonly line?: number;
  /** The column in that line, from 1. */
  declare readonly column?: number;
  /** The text of the kernel's `code`, or of the function in its `use`, that `line` counts in. */
  declare readonly source?: string;
  /** The document at fault, as the message calls it: its URL or its path, if it was loaded. */
  declare readonly document?: string;
  /** Where in that document, as a JSON Pointer such as `/entities/2/components/Health/points`. */
  declare readonly pointer?: string;
  /** The address that could not be loaded. */
  declare readonly url?: string;
  /** Its HTTP status. */
  declare readonly status?: number;

  /** Makes an error, with the properties in `details`. */
  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

const LONGEST_QUOTE = 60;

/** The name of an object's class, which may be empty; undefined for a plain object. */
export function classOf(value: object): string | undefined {
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === Object.prototype) return undefined;
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return undefined;
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  // A class that extends an array is a vector of some library, so it goes by its own name.
  if (tag !== 'Object' && !tag.endsWith('Array')) return tag;
  const name: unknown = prototype.constructor?.name;
  return typeof name === 'string' && name !== 'Object' ? name : '';
}

function describeObject(value: object): string {
  const name = classOf(value) || 'object';
  return `${/^[aeio]/i.test(name) ? 'an' : 'a'} ${name}`;
}

/** A short phrase for any value, without converting it. */
export function describe(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return JSON.stringify(
        value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value,
      );
    case 'object':
      if (value === null) return 'null';
      return Array.isArray(value) ? `an array of ${value.length}` : describeObject(value);
    case 'function':
    case 'symbol':
    case 'bigint':
      return `a ${typeof value}`;
    default:
      return String(value);
  }
}

/** The `ECS_SHAPE` error for an argument that is not what it should be. */
export function wrongArgument(name: string, expected: string, actual: unknown): EcsError {
  return new EcsError('ECS_SHAPE', `${name} must be ${expected}, not ${describe(actual)}.`);
}
