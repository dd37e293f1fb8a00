// An error as a button that leads to its line.
import type { Problem } from '../protocol.js';
import { element } from './dom.js';
import type { Editor } from './editor.js';

/** The place and the message of an error. */
export function problemButton({ message, place }: Problem, editor: Editor): HTMLElement {
  const now = place && editor.placeNow(place);
  const where = now ? [element('b', {}, `${now.file}:${now.line}:${now.column}`), ' '] : [];
  // A kernel's message goes on to quote the line, which the editor shows already.
  const shown = place && message.startsWith('ECS_KERNEL') ? message.split('\n')[0] : message;
  const button = element('button', { class: 'problem' }, ...where, shown);
  button.onclick = () => place && editor.reveal(place, { focus: true });
  return button;
}
