// Plays with a pool, and reports what its workers did.
import { createPool } from 'stoa-ecs/threads';
import { playCrowd } from './crowd.js';

/** Positions on a pool's board. */
const TASKS = 2;
const PAGES = 5;
const CLAIMS = 160;
const PATIENCE_MS = 20_000;

/** Set `isDone` to say when the caller may go on, given the claims of a round and its number. */
export const hold = {
  isDone: (claims) => claims.filter((claim) => claim === 0).length >= claims.length / 2,
};

const workers = { tasks: 0, grewMemory: false };
const { notify } = Atomics;

// The caller notifies as it posts a round, and would finish a small job before any worker woke.
Atomics.notify = (board, at) => {
  const pages = Atomics.load(board, PAGES);
  const woken = notify(board, at);
  const claims = () =>
    Array.from({ length: board[TASKS] }, (_, task) => Atomics.load(board, CLAIMS + task));
  const deadline = Date.now() + PATIENCE_MS;
  while (!hold.isDone(claims(), board[at])) {
    if (Date.now() > deadline) throw new Error('No worker came.');
  }
  workers.tasks += claims().filter((claim) => claim === 0).length;
  workers.grewMemory ||= Atomics.load(board, PAGES) > pages;
  return woken;
};

/** Plays with a pool that the caller has made. */
export async function playWith(pool) {
  const play = await playCrowd(pool);
  return { play, threads: pool.threads, reason: pool.reason ?? null, ...workers };
}

/** Plays with one worker, which takes part in every run. */
export async function playPooled() {
  const pool = await createPool({ threads: 2, threshold: 0 });
  await pool.started;
  return playWith(pool);
}
