// What a pool sends to a worker. A worker's only answer is an empty message once it has started.

/** The first message. */
export interface Start {
  readonly board: Int32Array;
  readonly core: WebAssembly.Module;
  /** Tells this worker from those that have had its thread before. */
  readonly id: number;
  readonly thread: number;
  readonly threads: number;
  /** Whether it may stop helping for a while, if it finds no core of its own. */
  readonly mayRest: boolean;
}

/** Comes before the first job of a world. It replaces all that was known of that world. */
export interface WorldNews {
  readonly world: number;
  readonly memory: WebAssembly.Memory;
  /** The address of the top of this worker's stack. */
  readonly stack: number;
}

/** Comes before the first job of a kernel. */
export interface KernelNews {
  readonly world: number;
  readonly kernel: number;
  readonly module: WebAssembly.Module;
}

/** Any message. */
export type Message = Start | WorldNews | KernelNews;
