// Tells what is under the pointer: its type errors, its type and its doc comment.
import type { Extension } from '@codemirror/state';
import { type EditorView, hoverTooltip, type Tooltip } from '@codemirror/view';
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

/** The tooltips of a script. */
export function hover(script: Script): Extension {
  const describe = async (view: EditorView, offset: number, side: number) => {
    const { doc } = view.state;
    const found = await script.ask(doc, 'describe', characterAt(offset, side));
    // A name that TypeScript cannot find is described by this one word.
    if (!found || found.signature === 'any' || view.state.doc !== doc) return null;
    return tooltipOver(found, renderDescription(found));
  };
  return [explainMistakes, describe].map((source) => hoverTooltip(source, { hideOnChange: true }));
}
