// Prepares the core ahead of the first world, from wherever it is.
import { EcsError, wrongArgument } from '../core/errors.js';
import { adoptModule, compileAhead } from '../core/module.js';
import { CORE_SIZE } from '../generated/binary.js';
import { type DocumentUrl, isAddress, runLoad } from './document/read/download.js';

/** Asks the engine, since `instanceof` refuses a module that a sandbox's host compiled. */
function isCore(module: WebAssembly.Module): boolean {
  try {
    return WebAssembly.Module.exports(module).some(({ name }) => name === 'host_create');
  } catch {
    return false;
  }
}

async function fetchCore(address: DocumentUrl): Promise<Uint8Array<ArrayBuffer>> {
  const { bytes, url } = await runLoad('init', {}, (download) => download(address));
  if (bytes.length === CORE_SIZE) return bytes as Uint8Array<ArrayBuffer>;
  throw new EcsError(
    'ECS_FETCH',
    `${url || 'The response'} is not the stoa.wasm of this version of Stoa: it has ${bytes.length} ` +
      `bytes, not ${CORE_SIZE}. Serve "stoa-ecs/stoa.wasm" again, under a new name if it is cached.`,
    { url },
  );
}

/**
 * Prepares the core ahead of the first world. `stoa-ecs/external` needs this, with the address of
 * `stoa-ecs/stoa.wasm`. Otherwise it is only needed where a host forbids compiling synchronously
 * (call it with nothing), or compiling bytes at all (pass the module compiled from that file, which
 * takes effect at once).
 */
export async function init(core?: WebAssembly.Module | DocumentUrl): Promise<void> {
  if (core === undefined) {
    await compileAhead();
  } else if (isAddress(core)) {
    await compileAhead(await fetchCore(core));
  } else if (isCore(core)) {
    adoptModule(core);
  } else {
    const expected = 'the compiled "stoa-ecs/stoa.wasm", or its address';
    throw wrongArgument('The argument of init', expected, core);
  }
}
