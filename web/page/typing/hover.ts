// Tells what is under the pointer: its type errors, its type and its doc comment. For the keyboard
// and for touch, type errors are told at the caret too.
import type { Extension } from '@codemirror/state';
import {
  activateHover,
  closeHoverTooltip,
  EditorView,
  hoverTooltip,
  type Tooltip,
} from '@codemirror/view';
import type { Span } from '../../typing/protocol.js';
import { element } from '../dom.js';
import { renderDescription } from './description.js';
import { mistakesAt } from './mistakes.js';
import type { Script } from './service.js';

function tooltipOver({ from, to }: Span, dom: HTMLElement): Tooltip {
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

/** The pointer is between two characters, and on one side of that place. */
function characterAt(offset: number, side: number): number {
  return side < 0 ? Math.max(offset - 1, 0) : offset;
}

function explainMistakes(view: EditorView, offset: number, side: number): Tooltip[] {
  return mistakesAt(view, characterAt(offset, side)).map((mistake) =>
    tooltipOver(mistake, element('div', { class: 'type-message' }, mistake.message)),
  );
}

const mistakeTooltip = hoverTooltip(explainMistakes, { hideOnChange: true });

/** Only when the caret is moved, and not by typing, which passes through many mistakes. */
const explainAtCaret = EditorView.updateListener.of((update) => {
  const { view, state, transactions } = update;
  if (update.focusChanged && !view.hasFocus) {
    view.dispatch({ effects: closeHoverTooltip(mistakeTooltip) });
  }
  const { empty, head } = state.selection.main;
  if (!empty || !transactions.some((change) => change.isUserEvent('select'))) return;
  // A tap on a short name can land on either side of it.
  const side = mistakesAt(view, head).length > 0 ? 1 : -1;
  const messages = mistakesAt(view, characterAt(head, side)).map(({ message }) => message);
  if (messages.length === 0) return;
  activateHover(view, head, side, { tooltip: mistakeTooltip });
  view.dispatch({ effects: EditorView.announce.of(messages.join(' ')) });
});

/** The tooltips of a script. */
export function hover(script: Script): Extension {
  const describe = async (view: EditorView, offset: number, side: number) => {
    const { doc } = view.state;
    const found = await script.ask(doc, 'describe', characterAt(offset, side));
    // A name that TypeScript cannot find is described by this one word.
    if (!found || found.signature === 'any' || view.state.doc !== doc) return null;
    return tooltipOver(found, renderDescription(found));
  };
  return [mistakeTooltip, explainAtCaret, hoverTooltip(describe, { hideOnChange: true })];
}
