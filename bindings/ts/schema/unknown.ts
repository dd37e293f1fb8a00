// Reports every unknown name of a call at once, so that they need not be found one by one.
import { describe, EcsError } from '../core/errors.js';
import type { Resolver } from './registry.js';

function isUnknown(error: unknown): boolean {
  return error instanceof EcsError && error.code === 'ECS_UNKNOWN_COMPONENT';
}

/** If `error` is about an unknown name, one that lists all those in `references`; else `error`. */
export function withAllUnknown(error: unknown, references: unknown[], resolve: Resolver): unknown {
  if (!isUnknown(error)) return error;
  const names = [...new Set(references)].filter((reference): reference is string => {
    if (typeof reference !== 'string') return false;
    try {
      resolve(reference);
      return false;
    } catch (failure) {
      return isUnknown(failure);
    }
  });
  if (names.length < 2) return error;
  const list = names.map(describe).join(', ');
  const message = `No components are called ${list}. Check the spelling, or register them first.`;
  return new EcsError('ECS_UNKNOWN_COMPONENT', message, { names });
}
