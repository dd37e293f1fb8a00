// Gets the bytes of a document, and says why when it cannot.
import { checkFunction, checkOptions, isObject } from '../../../core/arguments.js';
import { EcsError, wrongArgument } from '../../../core/errors.js';
import { isNode } from '../../../core/node.js';
import * as abi from '../../../generated/exports.js';
import { locate, readFile } from './location.js';
import { FileProgress, type LoadProgress } from './progress.js';
import { type Source, sourceOf } from './source.js';

/** Where a document is: a URL, a `Response`, or in Node a path. */
export type DocumentUrl = string | URL | Response;

export type { LoadProgress };

/** The options of `loadScene` and `loadPrefab`. */
export interface LoadOptions {
  /** Stops the load, which then rejects with the signal's reason, as `fetch` does. */
  signal?: AbortSignal;
  /** Called as bytes arrive, and once more when the whole load is done. */
  onProgress?: (progress: LoadProgress) => void;
}

/** A file that has arrived. */
export interface Download extends Source {
  /** Where the bytes came from after any redirect; empty for a response made in code. */
  readonly url: string;
}

/** What the files of one load share. */
interface Load extends LoadProgress {
  /** Fires with the caller's signal, and when the load fails. */
  readonly signal: AbortSignal;
  readonly onProgress: LoadOptions['onProgress'];
}

const HTML_START = /^\s*<(!doctype|!--|html|head|body)/i;

/** Reports, unless that would read as done: a scene that has arrived may yet list prefabs. */
function report({ signal, onProgress, loaded, total }: Load): void {
  signal.throwIfAborted();
  if (loaded < total) onProgress?.({ loaded, total });
}

/** The size of a body once it is decoded; 0 if the headers do not tell. */
function lengthOf({ headers }: Response): number {
  const length = Number(headers.get('content-length'));
  const isPlain = (headers.get('content-encoding') ?? 'identity') === 'identity';
  return isPlain && Number.isSafeInteger(length) ? length : 0;
}

function reasonOf(error: unknown): string {
  if (!isObject(error)) return String(error);
  return error.cause === undefined ? String(error.message) : reasonOf(error.cause);
}

/** Does a step of input, and makes its failure an `ECS_FETCH`. */
async function attempt<T>(url: string, { signal }: Load, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    signal.throwIfAborted();
    throw new EcsError(
      'ECS_FETCH',
      `Could not load ${url}: ${reasonOf(cause)}. Check the address, and that it can be reached.`,
      { url, cause },
    );
  }
}

async function readBody(
  response: Response,
  url: string,
  load: Load,
  file: FileProgress,
): Promise<Uint8Array> {
  const { body } = response;
  if (body === null) return new Uint8Array(0);
  file.length = lengthOf(response);
  const reader = await attempt(url, load, () => Promise.resolve(body.getReader()));
  const cancel = () => {
    reader.cancel().catch(() => undefined);
  };
  // A response that the caller fetched does not know the signal.
  load.signal.addEventListener('abort', cancel);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    // Past the limit there is enough for the parser to refuse.
    while (size <= abi.MAX_DOCUMENT_SIZE) {
      const { done, value } = await attempt(url, load, () => reader.read());
      if (done) break;
      chunks.push(value);
      size += value.length;
      file.advance(value.length);
      report(load);
    }
  } finally {
    load.signal.removeEventListener('abort', cancel);
    cancel();
  }
  load.signal.throwIfAborted();
  const bytes = new Uint8Array(size);
  for (const chunk of chunks.reverse()) {
    size -= chunk.length;
    bytes.set(chunk, size);
  }
  return bytes;
}

async function receive(
  response: Response,
  label: string,
  load: Load,
  file: FileProgress,
): Promise<Download> {
  const { status, statusText, url } = response;
  if (!response.ok) {
    response.body?.cancel().catch(() => undefined);
    const answer = `${status} ${statusText}`.trim();
    throw new EcsError(
      'ECS_FETCH',
      `Could not load ${label}: the server answered ${answer}. Check the address.`,
      { url: label, status },
    );
  }
  const bytes = await readBody(response, label, load, file);
  file.end();
  if (HTML_START.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
    throw new EcsError(
      'ECS_FETCH',
      `${label} is an HTML page. Development servers send one for a file that they ` +
        'cannot find: check the path.',
      { url: label, status },
    );
  }
  return { ...sourceOf(bytes, label), url };
}

function isResponse(value: unknown): value is Response {
  return isObject(value) && typeof value.status === 'number' && 'body' in value;
}

/** Whether a value says where a file is. */
export function isAddress(value: unknown): value is DocumentUrl {
  return typeof value === 'string' || value instanceof URL || isResponse(value);
}

async function download(from: unknown, load: Load): Promise<Download> {
  const { signal } = load;
  signal.throwIfAborted();
  const file = new FileProgress(load);
  if (!isAddress(from)) {
    throw wrongArgument('The address of a document', 'a URL, a Response or a path', from);
  }
  if (isResponse(from)) return receive(from, from.url || 'The response', load, file);
  const url = typeof from === 'string' ? await locate(from) : from;
  if (url.protocol !== 'file:' || !isNode()) {
    const response = await attempt(url.href, load, () => fetch(url, { signal }));
    return receive(response, url.href, load, file);
  }
  const label = String(from);
  const bytes = await attempt(label, load, () => readFile(url, signal));
  file.advance(bytes.length);
  file.end();
  report(load);
  return { ...sourceOf(bytes, label), url: url.href };
}

/** Runs a load of any number of files. Once it ends, no download goes on or reports progress. */
export async function runLoad<Result>(
  call: string,
  options: LoadOptions,
  work: (download: (from: DocumentUrl) => Promise<Download>) => Promise<Result>,
): Promise<Result> {
  checkOptions(call, options, ['signal', 'onProgress']);
  const { signal, onProgress } = options;
  if (onProgress !== undefined) checkFunction('onProgress', onProgress);
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
    throw wrongArgument('signal', 'an AbortSignal', signal);
  }
  const controller = new AbortController();
  const load = { signal: controller.signal, onProgress, loaded: 0, total: 0 };
  const abort = () => controller.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', abort);
  try {
    const result = await work((from) => download(from, load));
    signal?.throwIfAborted();
    onProgress?.({ loaded: load.loaded, total: load.loaded });
    signal?.throwIfAborted();
    return result;
  } catch (error) {
    controller.abort();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}
