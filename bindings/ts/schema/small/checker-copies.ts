// The build puts many copies in place of this one. See pool.ts.
import { checker } from './checker.js';

export const COPIES = [checker];
