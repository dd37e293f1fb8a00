// Makes `fetch`, and so `loadScene`, read the project's files. The sandbox has no network.
import { source } from './source.js';

/** Where the files appear to be. The domain is reserved, and never looked up. */
export const PROJECT_URL = 'https://project.invalid/';

/** The name of the project's file at an address, if there is one. */
export function fileAt({ href, pathname }: URL): string | undefined {
  const name = pathname.slice(1);
  return href.startsWith(PROJECT_URL) && Object.hasOwn(source.files, name) ? name : undefined;
}

/** Replaces the worker's `fetch` and `location`. */
export function serveFiles(): void {
  // Relative addresses cannot be resolved against the blob that the worker really came from.
  Object.defineProperty(globalThis, 'location', { value: new URL(PROJECT_URL) });
  globalThis.fetch = async (resource) => {
    const url = new URL(resource instanceof Request ? resource.url : resource, PROJECT_URL);
    if (!url.href.startsWith(PROJECT_URL)) {
      throw new TypeError("The playground has no network: only the project's files can be fetched");
    }
    const name = fileAt(url);
    if (name !== undefined) return new Response(source.files[name]);
    return new Response(null, { status: 404, statusText: 'Not Found' });
  };
}
