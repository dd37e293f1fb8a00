// The page's side of the worker that holds TypeScript. Without the worker, every answer is undefined.
import type { Text } from '@codemirror/state';
import workerUrl from 'virtual:typing-worker';
import type { Files } from '../../protocol.js';
import type { Questions, Request } from '../../typing/protocol.js';

type Given<Name extends keyof Questions> =
  Parameters<Questions[Name]> extends [string, ...infer Rest] ? Rest : never;

/** Those who wait for an answer, in the order that they asked. */
const waiting: ((answer: never) => void)[] = [];
let worker: Worker | undefined;
let wasStarted = false;

function answerNext(answer?: unknown): void {
  waiting.shift()?.(answer as never);
}

function giveUp(event: Event): void {
  event.preventDefault();
  worker?.terminate();
  worker = undefined;
  while (waiting.length > 0) answerNext();
}

/** Fetches the worker, the first time that it is called. */
export function startService(): void {
  if (wasStarted) return;
  wasStarted = true;
  // From a blob, it needs no more of the host's policy and headers than the sandbox does.
  const loader = new Blob([`importScripts(${JSON.stringify(workerUrl)});`], {
    type: 'text/javascript',
  });
  worker = new Worker(URL.createObjectURL(loader), { name: 'typing' });
  worker.onmessage = ({ data }) => answerNext(data.answer);
  worker.onerror = giveUp;
}

/** Whether a question can expect an answer. */
export function isServiceRunning(): boolean {
  return worker !== undefined;
}

/** A script of the project, about which TypeScript can be asked. */
export class Script {
  constructor(
    private readonly name: string,
    readonly readFiles: () => Files,
  ) {}

  /** Asks about the script as it is in `text`, among the other files as they now are. */
  ask<Name extends keyof Questions>(
    text: Text,
    question: Name,
    ...given: Given<Name>
  ): Promise<ReturnType<Questions[Name]> | undefined> {
    return new Promise((resolve) => {
      if (!worker) return resolve(undefined);
      const files = { ...this.readFiles(), [this.name]: text.toString() };
      worker.postMessage({ files, question, given: [this.name, ...given] } satisfies Request);
      waiting.push(resolve);
    });
  }
}
