// The page's side of the sandbox: a frame with no origin and no network, whose worker runs the
// project. Everything that comes back is checked, since the project can forge any of it.
import * as v from 'valibot';
import {
  ENVELOPE,
  type Files,
  type Method,
  REPLIES,
  type Reply,
  type Requests,
  type Settings,
  type StageSize,
} from '../protocol.js';
import type { FrameOrder } from '../sandbox/frame.js';
import frameScript from '../sandbox/frame.ts?script';
import runtime from '../sandbox/worker.ts?script';
import { element } from './dom.js';
import { notify, notifyFailure } from './notice.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  'worker-src blob:',
  "style-src 'unsafe-inline'",
].join('; ');

const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<style>
  html { background: #05060e }
  canvas { position: fixed; inset: 0; width: 100%; height: 100% }
</style>
<script>${frameScript}</script>`;

/** The sharpest picture worth its pixels. */
const MOST_PIXEL_RATIO = 2;
const STUCK_MS = 3000;
/** The requests that take as long as the world is large. */
const FILE_WORK: Method[] = ['download', 'checkScene', 'openScene', 'openSave'];

type Argument<Name extends Method> = Requests[Name] extends void ? [] : [Requests[Name]];

interface Pending {
  method: Method;
  resolve(reply: never): void;
  reject(error: Error): void;
}

/** What a request fails with if its run ends first. */
export class Stopped extends Error {
  override message = 'Nothing is running. Press Run.';
}

/** Runs one project at a time. */
export class Sandbox {
  private readonly frame = element('iframe', {
    sandbox: 'allow-scripts',
    // Where the page may share memory with workers, so may the project with its own.
    ...(crossOriginIsolated && { allow: 'cross-origin-isolated' }),
    title: 'Canvas',
    inert: '',
    srcdoc: FRAME,
  });
  private readonly loaded = new Promise((resolve) => this.frame.addEventListener('load', resolve));
  private readonly pending = new Map<number, Pending>();
  private port: MessagePort | undefined;
  private requests = 0;
  private quietSince = 0;

  constructor(private readonly stage: HTMLElement) {
    stage.append(this.frame);
    new ResizeObserver(() => this.tell('resize', this.size)).observe(stage);
  }

  private get size(): StageSize {
    return {
      width: Math.max(this.stage.clientWidth, 1),
      height: Math.max(this.stage.clientHeight, 1),
      ratio: Math.min(devicePixelRatio, MOST_PIXEL_RATIO),
    };
  }

  /** Whether a project has been started and not stopped. */
  get isRunning(): boolean {
    return this.port !== undefined;
  }

  /** How long the worker has owed a reply and said nothing, in milliseconds. */
  private get silence(): number {
    return this.pending.size > 0 ? performance.now() - this.quietSince : 0;
  }

  /** Whether a request can expect a reply. */
  get isResponding(): boolean {
    return this.isRunning && this.silence <= STUCK_MS;
  }

  /** Whether the reply that is owed first is about a file. */
  get isBusyWithFile(): boolean {
    const [first] = this.pending.values();
    return FILE_WORK.includes(first?.method);
  }

  private order(order: FrameOrder, ...ports: MessagePort[]): void {
    // An opaque origin has no name to address.
    void this.loaded.then(() => this.frame.contentWindow?.postMessage(order, '*', ports));
  }

  /** Runs a project in a new worker. */
  start(files: Files, settings: Settings): void {
    this.stop();
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.onmessage = ({ data }) => this.receive(data);
    this.order({ start: { runtime, files, settings, size: this.size } }, port2);
  }

  /** Stops, and takes away the picture, which otherwise stays until there is another. */
  blank(): void {
    this.stop();
    this.order({ blank: true });
  }

  /** Ends the worker, whatever it is doing. */
  stop(): void {
    if (this.port) this.port.onmessage = null;
    this.port?.close();
    this.port = undefined;
    this.order({});
    for (const { reject } of this.pending.values()) reject(new Stopped());
    this.pending.clear();
  }

  /** A message that is not a proper answer ends the run, so the page cannot be flooded. */
  private receive(data: unknown): void {
    try {
      const { id, reply, error } = v.parse(ENVELOPE, data);
      const request = this.pending.get(id);
      if (!request) throw new Error('Nothing was asked.');
      if (error === undefined) request.resolve(v.parse(REPLIES[request.method], reply) as never);
      else request.reject(new Error(error));
      this.pending.delete(id);
      this.quietSince = performance.now();
    } catch {
      this.stop();
      notify('The code sent the page something that makes no sense, and was stopped.', 'failure');
    }
  }

  /** Sends a request, and returns its checked reply. */
  ask<Name extends Method>(method: Name, ...[argument]: Argument<Name>): Promise<Reply<Name>> {
    return new Promise((resolve, reject) => {
      if (!this.port) throw new Stopped();
      if (this.pending.size === 0) this.quietSince = performance.now();
      const id = this.requests++;
      this.pending.set(id, { method, resolve, reject });
      this.port.postMessage({ id, method, argument });
    });
  }

  /** Sends a request whose reply does not matter. A refusal is shown. */
  tell<Name extends Method>(method: Name, ...argument: Argument<Name>): void {
    this.ask(method, ...argument).catch((error) => {
      if (!(error instanceof Stopped)) notifyFailure(error);
    });
  }
}
