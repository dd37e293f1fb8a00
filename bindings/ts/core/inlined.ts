// The core that is inside the JavaScript. The bundle of stoa-ecs/external has none, nor an inflater.
import { CORE_SIZE, DEFLATED_CORE } from '../generated/binary.js';
import type * as Inflater from './inflater.js';

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  // Node's decoder is many times quicker than the loop below.
  const { Buffer: nodeBuffer } = globalThis as Partial<typeof globalThis>;
  if (nodeBuffer) return nodeBuffer.from(base64, 'base64');
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Its bytes, if there is one. */
export function inlinedCore(): Uint8Array<ArrayBuffer> | undefined {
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
