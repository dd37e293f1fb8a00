// Compiles the core's WebAssembly once, when it is first needed.
import { EcsError } from './errors.js';
import { inlinedCore } from './inlined.js';

/** A module of one type, a function that returns a SIMD vector. */
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

let compiled: WebAssembly.Module | undefined;
/** Kept for a pool, which rewrites them. */
let fetched: Uint8Array<ArrayBuffer> | undefined;

/** The bytes of the core. */
function coreBytes(): Uint8Array<ArrayBuffer> {
  const bytes = fetched ?? inlinedCore();
  if (bytes !== undefined) return bytes;
  throw new EcsError(
    'ECS_STATE',
    'stoa-ecs/external has no core of its own. First call `await init(url)`, with the address ' +
      'where "stoa-ecs/stoa.wasm" is served.',
  );
}

/** The same, or undefined if the host has given a compiled core in their place. */
export function bytesToShare(): Uint8Array<ArrayBuffer> | undefined {
  return compiled === undefined ? coreBytes() : (fetched ?? inlinedCore());
}

function hasSimd(): boolean {
  return typeof WebAssembly === 'object' && WebAssembly.validate(new Uint8Array(SIMD_PROBE));
}

function explain(cause: unknown): EcsError {
  if (cause instanceof EcsError) return cause;
  const message = hasSimd()
    ? 'This host would not compile WebAssembly from bytes. Call `await init()` first, allow ' +
      "'wasm-unsafe-eval' in the Content-Security-Policy, or pass init() the module compiled " +
      'from "stoa-ecs/stoa.wasm".'
    : 'Stoa needs WebAssembly with SIMD, which this engine lacks. Use Chrome 115, Firefox 97, ' +
      'Safari 16.4, Node 20 or later.';
  return new EcsError('ECS_STATE', message, { cause });
}

/** The core's module, compiled synchronously if `init` has not supplied it. */
export function coreModule(): WebAssembly.Module {
  try {
    compiled ??= new WebAssembly.Module(coreBytes());
    return compiled;
  } catch (error) {
    throw explain(error);
  }
}

/** Compiles the core without blocking: the one in these bytes, or else the library's own. */
export async function compileAhead(bytes?: Uint8Array<ArrayBuffer>): Promise<void> {
  fetched = bytes ?? fetched;
  try {
    compiled ??= await WebAssembly.compile(coreBytes());
  } catch (error) {
    throw explain(error);
  }
}

/** Uses a core that the host has compiled. */
export function adoptModule(module: WebAssembly.Module): void {
  compiled = module;
}
