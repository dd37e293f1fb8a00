// The program of a pool's worker. It waits on the board, and leaves that only to read its messages.
import type { Exports } from '../generated/exports.js';
import { At, SharedMemory, takeTasks } from './board.js';
import type { KernelNews, Message, Start, WorldNews } from './messages.js';
import { Vigil } from './vigil.js';

type Entry = (kernel: number) => void;

interface World {
  readonly exports: Exports;
  readonly shared: SharedMemory;
  readonly kernels: Map<number, Entry>;
}

const { process: nodeProcess } = globalThis as Partial<typeof globalThis>;
const port = (nodeProcess?.getBuiltinModule?.('node:worker_threads').parentPort ??
  globalThis) as unknown as MessagePort;

const worlds = new Map<number, World>();
let start: Start;
let vigil: Vigil;
let received = 0;
let latestRound = 0;
let entry: Entry | undefined;

function addWorld({ world, memory, stack }: WorldNews): void {
  const { board, core, thread } = start;
  const shared = new SharedMemory(memory, board);
  const refuse = () => {
    throw new Error('A task may not call this.');
  };
  const env = {
    memory,
    grow: (size: number) => shared.grow(size),
    run: (kernel: number) => entry?.(kernel),
    lock(isHeld: number) {
      if (!isHeld) {
        shared.unlock();
        return;
      }
      while (Atomics.compareExchange(board, At.Lock, 0, thread + 1) !== 0);
      shared.catchUp();
    },
    exchange: refuse,
    fetch: refuse,
    spread: refuse,
  };
  const { exports } = new WebAssembly.Instance(core, { env });
  (exports.stack as WebAssembly.Global).value = stack;
  worlds.set(world, { exports: exports as unknown as Exports, shared, kernels: new Map() });
}

function addKernel({ world, kernel, module }: KernelNews): void {
  const { exports, kernels } = worlds.get(world) as World;
  const imports = { core: exports as unknown as WebAssembly.ModuleImports };
  kernels.set(kernel, new WebAssembly.Instance(module, imports).exports.run as Entry);
}

/**
 * Returns how many tasks it did. What is read here may be of a later round, but then no claim of
 * this one is left to take.
 */
function help(round: number): number {
  const { board, thread, threads } = start;
  const job = board[At.Job];
  const kernel = board[At.Kernel];
  const world = worlds.get(board[At.World]);
  entry = world?.kernels.get(kernel);
  if (world === undefined || (kernel !== 0 && entry === undefined)) return 0;
  return takeTasks(board, round, thread, threads, (task) => {
    world.shared.catchUp();
    world.exports.host_work(job, task, thread);
  });
}

function serve(): void {
  const { board, id, thread } = start;
  for (;;) {
    const round = Atomics.load(board, At.Round);
    // Chromium lets a busy worker run on for two seconds after it is ended, and then cuts it off.
    if (Atomics.load(board, At.Started + thread) !== id) return;
    if (Atomics.load(board, At.Mail + thread) > received) return;
    const begun = performance.now();
    const done = round === latestRound ? 0 : help(round);
    latestRound = round;
    if (done > 0) vigil.afterTasks(round, done, begun);
    vigil.awaitNext(round);
  }
}

port.onmessage = ({ data }: MessageEvent<Message>) => {
  received++;
  if ('board' in data) {
    start = data;
    vigil = new Vigil(data.board, data.thread, data.mayRest);
    Atomics.compareExchange(data.board, At.Started + data.thread, -data.id, data.id);
    port.postMessage(null);
  } else if ('memory' in data) {
    addWorld(data);
  } else {
    addKernel(data);
  }
  serve();
};
