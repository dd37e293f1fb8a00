// Starts a worker, in whichever way the host and the bundler allow.
import type * as NodeThreads from 'node:worker_threads';
import { builtIn, isNode } from '../core/node.js';
import type { Message } from './messages.js';
import { WORKER_SOURCE } from './worker-source.js';

/** What is common to the workers of Node and of the web. */
export interface Port {
  postMessage(message: Message): void;
  terminate(): unknown;
}

/** Hears what becomes of a worker. */
export interface Watcher {
  started(): void;
  /** It could not start, or has thrown, or has been ended. */
  failed(cause: unknown): void;
}

/** Starts a worker, or throws. */
export type Launcher = (watcher: Watcher) => Port;

const NOT_LOADED =
  'Its script could not be loaded. Serve "stoa-ecs/dist/stoa-worker.js" beside your bundle, or ' +
  'allow "worker-src blob:" in the Content-Security-Policy.';

function inNode(threads: typeof NodeThreads, watcher: Watcher): Port {
  // Node lacks this function before 20.16.
  const source = `process.getBuiltinModule ??= require;${WORKER_SOURCE}`;
  // Options such as --input-type and --import are the program's, not the worker's.
  const worker = new threads.Worker(source, { eval: true, execArgv: [] });
  worker.once('message', () => watcher.started());
  worker.on('error', (error) => watcher.failed(error));
  worker.on('exit', () => watcher.failed('It was ended.'));
  // A listener for messages would keep the process alive too, so this comes last.
  worker.unref();
  return worker;
}

function watch(worker: Worker, watcher: Watcher): Port {
  worker.onmessage = () => watcher.started();
  worker.onerror = (event) => {
    event.preventDefault();
    watcher.failed(event.message || NOT_LOADED);
  };
  return worker;
}

/**
 * Vite and webpack look for this very expression, and a strict content policy allows no other. After
 * other bundlers it points into the program's own folder, so the name must be unlike any file there.
 */
function fromFile(watcher: Watcher): Port {
  return watch(
    new Worker(new URL('./stoa-worker.js', import.meta.url), { type: 'module' }),
    watcher,
  );
}

let sourceUrl: string | undefined;

/** For a bundler that left the file behind, or a library that comes from another origin. */
function fromText(watcher: Watcher): Port {
  sourceUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  return watch(new Worker(sourceUrl), watcher);
}

/** The ways to try, in order. */
export async function findLaunchers(): Promise<Launcher[]> {
  if (!isNode()) return [fromFile, fromText];
  const threads = await builtIn<typeof NodeThreads>('node:worker_threads');
  return [(watcher) => inNode(threads, watcher)];
}

/** Keeps Node from exiting until a promise that workers settle has done so. */
export function keepAliveUntil(promise: Promise<void>): Promise<void> {
  const timer = setInterval(() => {}, 2 ** 30);
  return promise.finally(() => clearInterval(timer));
}
