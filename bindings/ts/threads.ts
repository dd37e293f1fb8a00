// The entry point stoa-ecs/threads.
export { createPool, type PoolOptions } from './threads/pool.js';
export type { Pool } from './index.js';
