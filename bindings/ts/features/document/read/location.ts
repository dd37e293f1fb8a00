// Works out where a document is, and reads it if that is on disk.
import { describe, EcsError } from '../../../core/errors.js';
import { builtIn, isNode } from '../../../core/node.js';

interface Host {
  document?: { baseURI: string };
  location?: { href: string };
}

const host = globalThis as Host;

/** A scheme has two letters or more, which tells it from a Windows drive. */
const HAS_SCHEME = /^([a-z][a-z\d+.-]+:\/\/|(data|blob|file):)/i;

const IS_PATH = /^\.{0,2}\/|\.jsonc?($|[?#])/i;

/** Whether the "prefab" of a prefab's node is to be fetched, and is not a name. */
export function isUrl(reference: string): boolean {
  return HAS_SCHEME.test(reference) || IS_PATH.test(reference);
}

function pageUrl(): string | undefined {
  return host.document?.baseURI ?? host.location?.href;
}

function toUrl(reference: string, base: string | undefined, what: string): URL {
  try {
    return new URL(reference, base);
  } catch (cause) {
    throw new EcsError(
      'ECS_FETCH',
      `${what} ${describe(reference)} is not a URL that can be resolved here. Give a whole one.`,
      { url: reference, cause },
    );
  }
}

/** The URL of a path in Node, or of a reference relative to the page. */
export async function locate(reference: string): Promise<URL> {
  if (!isNode() || HAS_SCHEME.test(reference)) return toUrl(reference, pageUrl(), 'The address');
  const urls = await builtIn<{ pathToFileURL(path: string): URL }>('node:url');
  return urls.pathToFileURL(reference);
}

/** The URL of a reference in the document at `base`, which is empty if that has no address. */
export function relativeTo(base: string, reference: string, label: string): URL {
  const url = toUrl(reference, base || pageUrl(), `${label}: the prefab`);
  if (url.protocol === 'file:' && !base.startsWith('file:')) {
    throw new EcsError(
      'ECS_FETCH',
      `${label} is not a local file, so it may not use ${url.href}. Serve the prefab beside it.`,
      { url: url.href },
    );
  }
  url.hash = '';
  return url;
}

/** The bytes at a `file:` URL. */
export async function readFile(url: URL, signal: AbortSignal | undefined): Promise<Uint8Array> {
  const files = await builtIn<{
    readFile(url: URL, options: { signal: AbortSignal | undefined }): Promise<Uint8Array>;
  }>('node:fs/promises');
  return files.readFile(url, { signal });
}
