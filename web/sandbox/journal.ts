// Keeps what the project throws and logs, until the page asks for it.
import { EcsError } from 'stoa-ecs';
import type { Problem } from '../protocol.js';
import { PROJECT_URL } from './fetch.js';
import { format } from './format.js';
import { locate } from './locate.js';
import { PlacedError } from './source.js';

const MOST_PROBLEMS = 20;
const MOST_LOGS = 50;

/** The distinct errors of this run, oldest first. */
export const problems: Problem[] = [];
/** The latest lines logged. The reader empties it. */
export const logs: string[] = [];

/** One text for anything that can be thrown. */
export function messageOf(error: unknown): string {
  if (error instanceof PlacedError) return error.message;
  if (!(error instanceof Error)) return `Uncaught ${format(error)}`;
  const kind = error instanceof EcsError ? error.code : error.name;
  return `${kind}: ${error.message}`.replaceAll(PROJECT_URL, '');
}

/** An error with its place. */
export function problemOf(error: unknown): Problem {
  return { message: messageOf(error), place: locate(error) };
}

/** Records an error, unless it is there already. */
export function report(error: unknown): void {
  const message = messageOf(error);
  if (problems.length < MOST_PROBLEMS && !problems.some((known) => known.message === message)) {
    problems.push(problemOf(error));
  }
}

/** Forgets the errors that have these messages. */
export function withdraw(messages: Set<string>): void {
  const standing = problems.filter(({ message }) => !messages.has(message));
  problems.splice(0, problems.length, ...standing);
}

/** Sends `console.log` and its like to the playground's console. */
export function captureLogs(): void {
  for (const level of ['log', 'info', 'debug', 'warn', 'error'] as const) {
    console[level] = (...values: unknown[]) => {
      const words = values.map((value) => (typeof value === 'string' ? value : format(value)));
      if (logs.push(words.join(' ')) > MOST_LOGS) logs.shift();
    };
  }
}
