// The public types of kernels.
export type { KernelBuiltIns, KernelMath, KernelParts } from './built-in-types.js';
export type { Kernel, Reductions } from './kernel.js';
export type { KernelOptions, KernelOrder } from './options.js';
export type {
  KernelArray,
  KernelComponent,
  KernelRelation,
  KernelReference,
  ReadonlyKernelArray,
  ReadonlyKernelReference,
} from './reference-types.js';
export type {
  KernelEach,
  KernelIndex,
  KernelNeighbour,
  KernelParams,
  KernelScope,
  KernelUse,
  NoParams,
} from './scope-types.js';
