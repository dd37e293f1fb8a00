// The worker's entry: runs a project, and answers the page's requests. It speaks only when asked.
import type { Launch, Method } from '../protocol.js';
import { settings } from './controls.js';
import { serveFiles } from './fetch.js';
import { takeOverFrames } from './frames.js';
import { captureLogs, messageOf, report } from './journal.js';
import { run, startLoop } from './loop.js';
import { runProject } from './modules.js';
import { providePage } from './page.js';
import { handlers } from './requests.js';
import { attachCanvas } from './stage.js';

interface Request {
  id: number;
  method: Method;
  argument: never;
}

async function launch({ data, ports: [port] }: MessageEvent<Launch>): Promise<void> {
  port.onmessage = async ({ data: { id, method, argument } }: MessageEvent<Request>) => {
    try {
      port.postMessage({ id, reply: await handlers[method](argument) });
    } catch (error) {
      port.postMessage({ id, error: messageOf(error) });
    }
  };
  Object.assign(settings, data.settings);
  captureLogs();
  attachCanvas(data.canvas, data.size);
  serveFiles();
  providePage();
  takeOverFrames();
  startLoop();
  await runProject(data.files).catch(report);
  run.settled = true;
}

addEventListener('message', launch, { once: true });
addEventListener('error', (event) => {
  event.preventDefault();
  report(event.error ?? event.message);
});
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  report(event.reason);
});
