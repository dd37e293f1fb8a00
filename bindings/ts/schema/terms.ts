// The terms that views and kernels are made of.
import type { Core } from '../core/core.js';
import { EcsError } from '../core/errors.js';
import { checkCount } from '../core/extra-arguments.js';
import * as abi from '../generated/exports.js';
import type { AnyComponent } from './component.js';
import type { ComponentRef } from './names.js';
import type { Binding, Registry } from './registry.js';
import { withAllUnknown } from './unknown.js';

declare const about: unique symbol;

/** What `read`, `without` and their kin return. `About` exists only for the type checker. */
export class Term<About = unknown> {
  declare readonly [about]: About;
  /** @internal */
  readonly kind: number;
  /** @internal */
  readonly references: readonly unknown[];

  /** @internal */
  constructor(kind: number, references: readonly unknown[]) {
    this.kind = kind;
    this.references = references;
  }
}

/** A term whose component reaches the callback. */
export type DataTerm<Ref, ReadOnly extends boolean, Optional extends boolean> = Term<{
  component: Ref;
  readOnly: ReadOnly;
  optional: Optional;
}>;

/** A term that only narrows the match. */
export type Filter<Ref = ComponentRef> = Term<{ filter: Ref }>;

/** Anything that `view` takes. */
export type ViewTerm<Known extends AnyComponent = AnyComponent> =
  | ComponentRef<Known>
  | DataTerm<ComponentRef<Known>, boolean, boolean>
  | Filter<ComponentRef<Known>>;

/** `read` and `optional` combine, in either order. */
function modify(term: unknown, kind: number): Term<never> {
  if (!(term instanceof Term) || term.kind > abi.TERM_OPTIONAL_READ) return new Term(kind, [term]);
  return new Term(term.kind === kind ? kind : abi.TERM_OPTIONAL_READ, term.references);
}

/** A component that the walk only reads. Its cursor refuses writes, and tracking skips it. */
export function read<const Ref extends ComponentRef>(component: Ref): DataTerm<Ref, true, false>;
/** An optional component that the walk only reads: `read(optional(C))`. */
export function read<Ref>(term: DataTerm<Ref, boolean, true>): DataTerm<Ref, true, true>;
export function read(component: unknown): Term<never> {
  checkCount(arguments, 1, 'read(A), read(B)');
  return modify(component, abi.TERM_READ);
}

/** A component that reaches the callback as `undefined` where it is absent. */
export function optional<const Ref extends ComponentRef>(
  component: Ref,
): DataTerm<Ref, false, true>;
/** A read-only component that may be absent: `optional(read(C))`. */
export function optional<Ref>(term: DataTerm<Ref, true, boolean>): DataTerm<Ref, true, true>;
export function optional(component: unknown): Term<never> {
  checkCount(arguments, 1, 'optional(A), optional(B)');
  return modify(component, abi.TERM_OPTIONAL);
}

/** Components that must all be held, without reaching the callback. */
export function having<const Refs extends readonly ComponentRef[]>(
  ...components: Refs
): Filter<Refs[number]> {
  return new Term(abi.TERM_HAVING, components);
}

/** Components that must all be absent. */
export function without<const Refs extends readonly ComponentRef[]>(
  ...components: Refs
): Filter<Refs[number]> {
  return new Term(abi.TERM_WITHOUT, components);
}

/** Components of which at least one must be held. */
export function anyOf<const Refs extends readonly ComponentRef[]>(
  ...components: Refs
): Filter<Refs[number]> {
  return new Term(abi.TERM_ANY, components);
}

/** No component beyond those that the other terms require. */
export function exactly(): Filter<never> {
  checkCount(arguments, 0, 'view(A, B, exactly())');
  return new Term(abi.TERM_EXACTLY, []);
}

/** What `includeDisabled` returns: a filter that `query` and `first` take too. */
export type IncludeDisabled = Term<{ filter: never; includesDisabled: true }>;

/** Lets in the entities that hold `Disabled`, which are otherwise skipped. */
export function includeDisabled(): IncludeDisabled {
  checkCount(arguments, 0, 'view(A, B, includeDisabled())');
  return new Term(abi.TERM_INCLUDE_DISABLED, []);
}

/** Whether a value is that term. */
export function isIncludeDisabled(value: unknown): boolean {
  return value instanceof Term && value.kind === abi.TERM_INCLUDE_DISABLED;
}

/** A `stoa_term`. Only `exactly` and `includeDisabled` have no component. */
export interface ResolvedTerm {
  readonly kind: number;
  readonly binding: Binding | undefined;
}

/** Resolves terms in a world. A bare component becomes a term of `bareKind`. */
export function resolveTerms(
  registry: Registry,
  terms: readonly unknown[],
  bareKind = abi.TERM_WRITE,
): ResolvedTerm[] {
  try {
    return resolveEach(registry, terms, bareKind);
  } catch (error) {
    const references = terms.flatMap((term) => (term instanceof Term ? term.references : term));
    throw withAllUnknown(error, references, (name) => registry.resolve(name));
  }
}

function resolveEach(
  registry: Registry,
  terms: readonly unknown[],
  bareKind: number,
): ResolvedTerm[] {
  const resolved: ResolvedTerm[] = [];
  for (const term of terms) {
    if (!(term instanceof Term)) {
      resolved.push({ kind: bareKind, binding: registry.resolve(term) });
    } else if (term.kind >= abi.TERM_EXACTLY) {
      resolved.push({ kind: term.kind, binding: undefined });
    } else if (term.references.length === 0) {
      throw new EcsError('ECS_SHAPE', 'having, without and anyOf need at least one component.');
    } else {
      term.references.forEach((reference, at) => {
        const kind = term.kind === abi.TERM_ANY && at > 0 ? abi.TERM_OR : term.kind;
        resolved.push({ kind, binding: registry.resolve(reference) });
      });
    }
  }
  return resolved;
}

/** Stages terms, and returns the address of their array. */
export function stageTerms(core: Core, terms: readonly ResolvedTerm[]): number {
  const address = core.scratch.allocate(terms.length * abi.TERM_SIZE);
  terms.forEach(({ kind, binding }, at) => {
    core.setWord(address + at * abi.TERM_SIZE + abi.TERM_KIND, kind);
    core.setWord(address + at * abi.TERM_SIZE + abi.TERM_COMPONENT, binding?.id ?? 0);
  });
  return address;
}
