// Compiles the core's WebAssembly once, when it is first needed.
import { EcsError, wrongArgument } from './errors.js';
import { CORE_SIZE, DEFLATED_CORE } from '../generated/binary.js';
import type * as Inflater from './inflater.js';

/** A module of one type, a function that returns a SIMD vector. */
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

let compiled: WebAssembly.Module | undefined;

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  // Node's decoder is many times quicker than the loop below.
  const { Buffer: nodeBuffer } = globalThis as Partial<typeof globalThis>;
  if (nodeBuffer) return nodeBuffer.from(base64, 'base64');
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** The bytes of the core. */
export function coreBytes(): Uint8Array<ArrayBuffer> {
  const deflated = fromBase64(DEFLATED_CORE);
  // A script inflates slowly the first time, since the engine has not yet optimised it.
  const { process: nodeProcess } = globalThis as Partial<typeof globalThis>;
  const zlib = nodeProcess?.getBuiltinModule?.('node:zlib');
  if (zlib) return zlib.inflateRawSync(deflated, { chunkSize: CORE_SIZE });

  // fflate fills its tables as it loads, and the bundler defers that only for a `require`.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { inflateSync } = require('./inflater.js') as typeof Inflater;
  return inflateSync(deflated, { out: new Uint8Array(CORE_SIZE) });
}

function hasSimd(): boolean {
  return typeof WebAssembly === 'object' && WebAssembly.validate(new Uint8Array(SIMD_PROBE));
}

/** Asks the engine, since `instanceof` refuses a module that a sandbox's host compiled. */
function isCore(module: WebAssembly.Module): boolean {
  try {
    return WebAssembly.Module.exports(module).some(({ name }) => name === 'host_create');
  } catch {
    return false;
  }
}

function explain(cause: unknown): EcsError {
  const message = hasSimd()
    ? 'This host would not compile WebAssembly from bytes. Call `await init()` first, allow ' +
      "'wasm-unsafe-eval' in the Content-Security-Policy, or pass init() the module compiled " +
      'from "stoa-ecs/stoa.wasm".'
    : 'Stoa needs WebAssembly with SIMD, which this engine lacks. Use Chrome 115, Firefox 97, ' +
      'Safari 16.4, Node 20 or later.';
  return new EcsError('ECS_STATE', message, { cause });
}

/** The core's module, compiled synchronously if {@link init} has not supplied it. */
export function coreModule(): WebAssembly.Module {
  try {
    compiled ??= new WebAssembly.Module(coreBytes());
    return compiled;
  } catch (error) {
    throw explain(error);
  }
}

/**
 * Prepares the core ahead of the first world. This is optional, and only needed where a host
 * forbids compiling synchronously (call it with nothing), or compiling bytes at all (pass the
 * module compiled from `stoa-ecs/stoa.wasm`, which takes effect at once).
 */
export async function init(module?: WebAssembly.Module): Promise<void> {
  if (module === undefined) {
    try {
      compiled ??= await WebAssembly.compile(coreBytes());
    } catch (error) {
      throw explain(error);
    }
  } else if (isCore(module)) {
    compiled = module;
  } else {
    throw wrongArgument('The argument of init', 'the compiled "stoa-ecs/stoa.wasm"', module);
  }
}
