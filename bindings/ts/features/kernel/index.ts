// The public types of kernels.
export type { Kernel, NoParams, Reductions } from './kernel.js';
export type { KernelOptions, KernelParams } from './options.js';
