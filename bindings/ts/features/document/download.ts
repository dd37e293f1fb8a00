// Gets the bytes of a document, and says why when it cannot.
import { checkFunction, checkOptions, isObject } from '../../core/arguments.js';
import { EcsError, wrongArgument } from '../../core/errors.js';
import * as abi from '../../generated/exports.js';
import { hasFiles, locate, readFile } from './location.js';

/** Where a document is: a URL, a `Response`, or in Node a path. */
export type DocumentUrl = string | URL | Response;

/** The bytes of a load so far. `total` grows as prefabs are found, and is never below `loaded`. */
export interface LoadProgress {
  /** The bytes that have arrived. */
  loaded: number;
  /** The bytes expected of the files found so far. */
  total: number;
}

/** The options of `loadScene` and `loadPrefab`. */
export interface LoadOptions {
  /** Stops the load, which then rejects with the signal's reason, as `fetch` does. */
  signal?: AbortSignal;
  /** Called as bytes arrive. */
  onProgress?: (progress: LoadProgress) => void;
}

interface Download {
  bytes: Uint8Array;
  label: string;
  /** Where the bytes came from after any redirect; empty for a response made in code. */
  url: string;
}

const HTML_START = /^\s*<(!doctype|!--|html|head|body)/i;

/** What the files of one load share. */
export class Progress {
  /** Fires with the caller's signal, and when the load fails. */
  readonly signal: AbortSignal;
  private readonly controller = new AbortController();
  private readonly outer: AbortSignal | undefined;
  private readonly onProgress: LoadOptions['onProgress'];
  private loaded = 0;
  private total = 0;

  constructor(call: string, options: LoadOptions) {
    checkOptions(call, options, ['signal', 'onProgress']);
    const { signal, onProgress } = options;
    if (onProgress !== undefined) checkFunction('onProgress', onProgress);
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
      throw wrongArgument('signal', 'an AbortSignal', signal);
    }
    this.signal = this.controller.signal;
    this.outer = signal;
    this.onProgress = onProgress;
  }

  /** Runs the load. Once it ends, no download goes on and no more progress is reported. */
  async run<Result>(load: () => Promise<Result>): Promise<Result> {
    const { outer, controller } = this;
    const abort = () => {
      controller.abort(outer?.reason);
    };
    outer?.throwIfAborted();
    outer?.addEventListener('abort', abort);
    try {
      const result = await load();
      outer?.throwIfAborted();
      return result;
    } catch (error) {
      controller.abort();
      throw error;
    } finally {
      outer?.removeEventListener('abort', abort);
    }
  }

  /** Counts bytes that are on their way. */
  expect(size: number): void {
    this.total += size;
  }

  /** Counts bytes that have arrived. */
  advance(size: number): void {
    this.signal.throwIfAborted();
    this.loaded += size;
    this.total = Math.max(this.total, this.loaded);
    this.onProgress?.({ loaded: this.loaded, total: this.total });
  }
}

function reasonOf(error: unknown): string {
  if (!isObject(error)) return String(error);
  return error.cause === undefined ? String(error.message) : reasonOf(error.cause);
}

/** Does a step of input, and makes its failure an `ECS_FETCH`. */
async function attempt<T>(url: string, { signal }: Progress, step: () => Promise<T>): Promise<T> {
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

async function readBody(response: Response, url: string, progress: Progress): Promise<Uint8Array> {
  const { body } = response;
  if (body === null) return new Uint8Array(0);
  progress.expect(Number(response.headers.get('content-length')) || 0);
  const reader = await attempt(url, progress, () => Promise.resolve(body.getReader()));
  const cancel = () => {
    reader.cancel().catch(() => undefined);
  };
  // A response that the caller fetched does not know the signal.
  progress.signal.addEventListener('abort', cancel);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    // Past the limit there is enough for the parser to refuse.
    while (size <= abi.MAX_DOCUMENT_SIZE) {
      const { done, value } = await attempt(url, progress, () => reader.read());
      if (done) break;
      chunks.push(value);
      size += value.length;
      progress.advance(value.length);
    }
  } finally {
    progress.signal.removeEventListener('abort', cancel);
    cancel();
  }
  progress.signal.throwIfAborted();
  const bytes = new Uint8Array(size);
  for (const chunk of chunks.reverse()) {
    size -= chunk.length;
    bytes.set(chunk, size);
  }
  return bytes;
}

async function receive(response: Response, label: string, progress: Progress): Promise<Download> {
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
  const bytes = await readBody(response, label, progress);
  if (HTML_START.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
    throw new EcsError(
      'ECS_FETCH',
      `${label} is an HTML page, not JSON. Development servers send one for a file that they ` +
        'cannot find: check the path.',
      { url: label, status },
    );
  }
  return { bytes, label, url };
}

function isResponse(value: unknown): value is Response {
  return isObject(value) && typeof value.status === 'number' && 'body' in value;
}

/** Reads a document from wherever it is. */
export async function download(from: unknown, progress: Progress): Promise<Download> {
  const { signal } = progress;
  signal.throwIfAborted();
  if (isResponse(from)) return receive(from, from.url || 'The response', progress);
  if (typeof from !== 'string' && !(from instanceof URL)) {
    throw wrongArgument('The address of a document', 'a URL, a Response or a path', from);
  }
  const url = typeof from === 'string' ? await locate(from) : from;
  if (url.protocol !== 'file:' || !hasFiles()) {
    const response = await attempt(url.href, progress, () => fetch(url, { signal }));
    return receive(response, url.href, progress);
  }
  const label = String(from);
  const bytes = await attempt(label, progress, () => readFile(url, signal));
  progress.advance(bytes.length);
  return { bytes, label, url: url.href };
}
