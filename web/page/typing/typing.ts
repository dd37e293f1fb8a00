// What TypeScript adds to the editor of a script. Its looks are in styles/typing.css.
import type { Extension } from '@codemirror/state';
import { EditorView, type Rect, tooltips } from '@codemirror/view';
import type { Files } from '../../protocol.js';
import { completion } from './completion.js';
import { hover } from './hover.js';
import { checker } from './mistakes.js';
import { Script, startService } from './service.js';

const MARGIN = 8;

/** The window, but not above the editor, where a tooltip would cover the tabs and the buttons. */
function spaceForTooltips(view: EditorView): Rect {
  const top = Math.max(view.dom.getBoundingClientRect().top, MARGIN);
  const { clientWidth, clientHeight } = document.documentElement;
  return { left: MARGIN, top, right: clientWidth - MARGIN, bottom: clientHeight - MARGIN };
}

/** Completion, type errors and tooltips. TypeScript is fetched once a script has the caret. */
export function typing(name: string, readFiles: () => Files): Extension {
  const script = new Script(name, readFiles);
  return [
    EditorView.updateListener.of(({ view }) => {
      if (view.hasFocus) startService();
    }),
    checker.of(script),
    completion(script),
    hover(script),
    tooltips({ tooltipSpace: spaceForTooltips }),
  ];
}
