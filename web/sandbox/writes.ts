// The writes that `since` at the console has yet to give.
import type { World } from 'stoa-ecs';

const MOST_WRITES = 1000;

const unread = new Map<string, unknown[]>();

/** Only a system can follow a stream, so the first call for a component adds one. */
export function since(world: World, name: string): unknown[] {
  if (!unread.has(name)) {
    world.system({
      name: `console: since ${name}`,
      stage: 'cleanup',
      streams: [name],
      run(context) {
        unread.set(name, [...(unread.get(name) ?? []), ...context.since(name)].slice(-MOST_WRITES));
      },
    });
  }
  const writes = unread.get(name) ?? [];
  unread.set(name, []);
  return writes;
}

/** Drops the writes that `since` has yet to give, which a rewind or a file has undone. */
export function forgetWrites(): void {
  for (const name of unread.keys()) unread.set(name, []);
}
