// Starts a worker, in whichever way the host and the bundler allow.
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

const { process: nodeProcess } = globalThis as Partial<typeof globalThis>;

function inNode(watcher: Watcher): Port {
  const threads = (nodeProcess as NodeJS.Process).getBuiltinModule('node:worker_threads');
  // Options such as --input-type and --import are the program's, not the worker's.
  const worker = new threads.Worker(WORKER_SOURCE, { eval: true, execArgv: [] });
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
    watcher.failed(event.message ?? 'Its script could not be loaded.');
  };
  return worker;
}

/** Vite and webpack look for this very expression, and a strict content policy allows no other. */
function fromFile(watcher: Watcher): Port {
  return watch(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }), watcher);
}

let sourceUrl: string | undefined;

/** For a bundler that left the file behind, or a library that comes from another origin. */
function fromText(watcher: Watcher): Port {
  sourceUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  return watch(new Worker(sourceUrl), watcher);
}

/** The ways to try, in order. */
export function launchers(): Launcher[] {
  return nodeProcess?.getBuiltinModule ? [inNode] : [fromFile, fromText];
}

/** Keeps Node from exiting until a promise that workers settle has done so. */
export function keepAliveUntil(promise: Promise<void>): Promise<void> {
  const timer = setInterval(() => {}, 2 ** 30);
  return promise.finally(() => clearInterval(timer));
}
