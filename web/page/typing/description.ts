// Shows a name's type and its doc comment.
import type { Description } from '../../typing/protocol.js';
import { element } from '../dom.js';

/** The element for a description. What the comment has between backticks is set as code. */
export function renderDescription({ signature, documentation }: Description): HTMLElement {
  const pieces = documentation
    .split(/`([^`]+)`/)
    .map((piece, at) => (at % 2 === 1 ? element('code', {}, piece) : piece));
  const box = element('div', { class: 'type-description' }, element('pre', {}, signature));
  if (documentation) box.append(element('p', {}, ...pieces));
  return box;
}
