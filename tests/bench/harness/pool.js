// Runs another study's variant on a pool of threads.

/** For `createWorld`, in each program that `pooled` may be asked to run. */
export const worldOptions = {};

/** A variant whose worlds have a pool with a thread for each core. */
export function pooled(variant) {
  return async (host) => {
    const { createPool } = await import('stoa-ecs/threads');
    const pool = await createPool();
    await pool.started;
    if (pool.threads === 1) throw new Error(pool.reason ?? 'This machine has one core.');
    worldOptions.pool = pool;
    return variant(host);
  };
}

/** The same, but timing only what stays on one thread: all but the core's calls to spread work. */
export function serialPart(variant) {
  return async (host) => {
    let spreadMs = 0;
    const { Instance } = WebAssembly;
    WebAssembly.Instance = function (module, imports) {
      const { spread } = imports?.env ?? {};
      const timed = (...given) => {
        spreadMs -= performance.now();
        const result = spread(...given);
        spreadMs += performance.now();
        return result;
      };
      return new Instance(module, spread ? { env: { ...imports.env, spread: timed } } : imports);
    };
    return { ...(await pooled(variant)(host)), untimedMs: () => spreadMs };
  };
}
