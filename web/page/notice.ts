// Brief messages at the foot of the page.
import { byId } from './dom.js';

const SHOWN_MS = { news: 4000, failure: 10_000 };

let timer: number | undefined;

/** Shows a message, in place of any other. */
export function notify(message: string, kind: keyof typeof SHOWN_MS = 'news'): void {
  const notice = byId('notice');
  notice.textContent = message;
  notice.className = kind;
  clearTimeout(timer);
  timer = window.setTimeout(() => notice.replaceChildren(), SHOWN_MS[kind]);
}

/** Takes a message away, if it is still shown. */
export function withdraw(message: string): void {
  const notice = byId('notice');
  if (notice.textContent === message) notice.replaceChildren();
}

/** Shows why something failed. */
export function notifyFailure(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error), 'failure');
}

/** Copies text, or offers it to be copied by hand where the browser will not allow that. */
export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`Copied ${what}.`);
  } catch {
    prompt(`Copy ${what}:`, text);
  }
}
