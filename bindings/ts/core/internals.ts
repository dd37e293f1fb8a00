// What stoa-ecs/threads borrows from the main entry point, which it must not bundle again.
import { checkInteger, checkOptions } from './arguments.js';
import { wrongArgument } from './errors.js';
import { bytesToShare } from './module.js';

/** @internal */
export const internals = { bytesToShare, checkInteger, checkOptions, wrongArgument };
