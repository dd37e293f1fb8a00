// Packs a project into the fragment of a link, and unpacks one that may have come from anyone.
import * as v from 'valibot';
import type { Files } from '../protocol.js';
import { FILE_NAME, MAIN, MOST_FILES } from './file-names.js';

/** What the fragment of a shared link starts with. */
export const SHARE_PREFIX = 'share=';

/** A short link can inflate to gigabytes, so unpacking stops here. */
const MOST_BYTES = 2 * 2 ** 20;

const FILES = v.pipe(v.record(FILE_NAME, v.string()), v.maxEntries(MOST_FILES));

/** The fragment of a link to these files. */
export async function pack(files: Files): Promise<string> {
  // Undo, which refuses nothing, can bring back more than can be added.
  if (Object.keys(files).length > MOST_FILES) {
    throw new Error(`A link holds ${MOST_FILES} files, and these are more.`);
  }
  const json = new Blob([JSON.stringify(files)]);
  if (json.size > MOST_BYTES) throw new Error('A link holds 2 MB of files, and these are larger.');
  const deflated = json.stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return SHARE_PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function inflate(fragment: string): Promise<string> {
  const base64 = fragment.slice(SHARE_PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .getReader();
  const pieces = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw new RangeError('Too large');
    pieces.push(next.value);
  }
  return new Blob(pieces).text();
}

/** The files in the fragment of a link. */
export async function unpack(fragment: string): Promise<Files> {
  try {
    const runnable = v.check((files: Files) => MAIN in files);
    return v.parse(v.pipe(FILES, runnable), JSON.parse(await inflate(fragment)));
  } catch (cause) {
    throw new Error('This link is cut short, damaged or too large. Ask for it again.', { cause });
  }
}
