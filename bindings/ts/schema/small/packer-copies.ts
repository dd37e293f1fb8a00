// The build puts many copies in place of this one. See pool.ts.
import { packer } from './packer.js';

export const COPIES = [packer];
