// Stands in for the bundled text of worker.ts, which the build puts here.

/** The worker's program, for hosts that cannot load it as a file. */
export const WORKER_SOURCE: string = '';
