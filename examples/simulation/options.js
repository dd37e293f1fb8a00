// Reads and checks the command line.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';

/** A mistake of the user's, which is shown without a stack. */
export class UserError extends Error {}

const MOST_THREADS = 64;
const DEFAULTS = { people: 100_000, days: 240, spread: 1.8, seed: 3 };

export const HELP = `Simulates an epidemic that starts with two cases. Chance decides whether it takes off.

Usage: npm start -- [options]

  --people N         the size of the town (${DEFAULTS.people})
  --days N           the day to stop on (${DEFAULTS.days})
  --spread X         how many others one case infects while nobody is immune (${DEFAULTS.spread})
  --seed N           the seed of the run, or the first of a sweep (${DEFAULTS.seed})
  --checkpoint FILE  save the run there as it goes, at its end and on Ctrl-C
  --every N          the days between checkpoints (30)
  --resume           carry on from the checkpoint; --days may move the end
  --sweep N          run N seeds and compare them
  --threads N        the threads that share a run; any number gives the same result
                     (one for each core, or 1 in a sweep)
  --workers N        the runs that a sweep has going at once (the cores divided by --threads)
  --help             show this`;

/** @param {string[]} args */
function parse(args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const flag = /** @type {const} */ ({ type: 'boolean' });
  const scenario = { people: text, days: text, spread: text, seed: text };
  const running = { checkpoint: text, every: text, resume: flag, sweep: text };
  const cores = { threads: text, workers: text };
  try {
    return parseArgs({ args, options: { ...scenario, ...running, ...cores, help: flag } }).values;
  } catch (error) {
    throw new UserError(`${/** @type {Error} */ (error).message}\n--help lists the options.`);
  }
}

/** @param {string[]} args */
export function readOptions(args) {
  const values = parse(args);
  /** @typedef {keyof typeof values} Name */

  /** @type {(name: Name, least: number, most: number, kind?: string) => number | undefined} */
  const number = (name, least, most, kind = 'whole number') => {
    const text = values[name];
    if (typeof text !== 'string') return undefined;
    const value = text.trim() === '' ? NaN : Number(text);
    const rightKind = kind === 'number' || Number.isInteger(value);
    if (rightKind && value >= least && value <= most) return value;
    throw new UserError(`--${name} must be a ${kind} from ${least} to ${most}, not "${text}".`);
  };
  /** @type {(name: Name, other: Name) => void} */
  const needs = (name, other) => {
    if (name in values && !(other in values)) throw new UserError(`--${name} needs --${other}.`);
  };
  /** @type {(name: Name, others: Name[], reason: string) => void} */
  const excludes = (name, others, reason) => {
    const other = others.find((candidate) => name in values && candidate in values);
    if (other) throw new UserError(`--${other} cannot go with --${name}: ${reason}.`);
  };

  if (values.checkpoint === '') throw new UserError('--checkpoint needs the name of a file.');
  needs('resume', 'checkpoint');
  needs('every', 'checkpoint');
  needs('workers', 'sweep');
  excludes('resume', ['people', 'spread', 'seed'], 'the checkpoint has its own');
  excludes('sweep', ['checkpoint'], 'a checkpoint holds one run');

  const days = number('days', 1, 1_000_000);
  const sweep = number('sweep', 1, 10_000);
  const cores = availableParallelism();
  // Whole runs side by side never wait for each other, so they make the better use of the cores.
  const threads = number('threads', 1, MOST_THREADS) ?? (sweep ? 1 : Math.min(cores, MOST_THREADS));
  return {
    scenario: {
      people: number('people', 100, 8_000_000) ?? DEFAULTS.people,
      days: days ?? DEFAULTS.days,
      spread: number('spread', 0, 50, 'number') ?? DEFAULTS.spread,
      seed: number('seed', 0, 1_000_000_000) ?? DEFAULTS.seed,
    },
    days,
    checkpoint: values.checkpoint,
    every: number('every', 1, 1_000_000) ?? 30,
    resume: values.resume ?? false,
    sweep,
    threads,
    workers: number('workers', 1, 256) ?? Math.max(Math.floor(cores / threads), 1),
    help: values.help ?? false,
  };
}

/** @typedef {ReturnType<typeof readOptions>} Options */
