// What CodeMirror is made of here. Its colours are in styles/editor.css.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { json } from '@codemirror/lang-json';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tagHighlighter, tags } from '@lezer/highlight';
import type { Files } from '../protocol.js';
import { typing } from './typing/typing.js';

const highlighter = tagHighlighter([
  { tag: tags.keyword, class: 'keyword' },
  { tag: tags.comment, class: 'comment' },
  { tag: tags.string, class: 'string' },
  { tag: [tags.number, tags.bool, tags.null], class: 'number' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: 'call' },
  { tag: [tags.punctuation, tags.operator], class: 'sign' },
]);

/** The extensions for a file. Tab is left alone, so that the keyboard can leave the editor. */
export function setupFor(name: string, readFiles: () => Files): Extension {
  return [
    name.endsWith('.json') ? json() : [javascript(), typing(name, readFiles)],
    syntaxHighlighting(highlighter),
    lineNumbers(),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    keymap.of([
      // The page runs the code on this key, so it must not also insert a line.
      { key: 'Mod-Enter', run: () => true },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
    ]),
    EditorView.contentAttributes.of({ 'aria-label': name }),
  ];
}
