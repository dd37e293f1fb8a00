// Plays with a pool on the page's own thread and then in a worker, so that one build serves both.
import { playPooled } from './pooled.js';

function playInWorker() {
  const worker = new Worker(new URL('./pooled-worker.js', import.meta.url), { type: 'module' });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message ?? 'The worker did not load.'));
  });
}

globalThis.result = playPooled().then(async (onPage) => [onPage, await playInWorker()]);
