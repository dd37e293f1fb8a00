// A log of a world's recent events.
import { component, EcsError, type World } from 'stoa-ecs';
import type { Reply } from '../protocol.js';
import { format } from './format.js';

const MOST_EVENTS = 100;

/** A world cannot list its kinds of event, so every component that is described is a candidate. */
const described = new Set<string>();

/** `component`, as projects import it. */
export const recordingComponent: typeof component = (name, type, options) => {
  const descriptor = component(name, type, options);
  described.add(name);
  return descriptor;
};

/** The latest events of one world. */
export class EventLog {
  private entries: { tick: number; name: string; value: unknown }[] = [];

  constructor(private readonly world: World) {}

  private eventsOf(name: string): unknown[] {
    try {
      return this.world.events(name);
    } catch (error) {
      // Asking by descriptor would register it, and so change the world.
      if (error instanceof EcsError) return [];
      throw error;
    }
  }

  /** Adds the events of the step that has just run. */
  collect(): void {
    const { tick } = this.world;
    const fresh = [...described].flatMap((name) =>
      this.eventsOf(name)
        .slice(-MOST_EVENTS)
        .map((value) => ({ tick, name, value })),
    );
    // After a rewind, what was logged for this tick and later has not happened.
    const past = this.entries.filter((entry) => entry.tick < tick);
    this.entries = [...past, ...fresh].slice(-MOST_EVENTS);
  }

  /** Empties the log. */
  clear(): void {
    this.entries = [];
  }

  /** The events up to the world's tick, newest first. */
  list(): Reply<'events'> {
    return this.entries
      .filter(({ tick }) => tick <= this.world.tick)
      .map((entry) => ({ ...entry, value: format(entry.value) }))
      .reverse();
  }
}
