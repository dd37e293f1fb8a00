// Offers the names that TypeScript knows at the caret.
import {
  autocompletion,
  closeCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import { renderDescription } from './description.js';
import type { Script } from './service.js';

const NAME = /[\p{ID_Continue}$]*$/u;
const WHOLE_NAME = /^[\p{ID_Continue}$]*$/u;
/** The signs that open the list. Not brackets or commas, after which Enter has to start a line. */
const TRIGGER = /(?<!\.)\.$|['"/]$/;

/** CodeMirror's kinds for TypeScript's. Any other is a variable. */
const KINDS: Record<string, string> = {
  function: 'function',
  'local function': 'function',
  method: 'function',
  property: 'property',
  getter: 'property',
  keyword: 'keyword',
  string: 'text',
  script: 'text',
};

async function complete(
  script: Script,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const word = context.matchBefore(NAME)?.text ?? '';
  const trigger = explicit ? undefined : context.matchBefore(TRIGGER)?.text;
  if (/^\d/.test(word) || !(explicit || word || trigger)) return null;
  const found = await script.ask(state.doc, 'suggest', pos, trigger);
  if (!found) return null;

  const info = async ({ label }: Completion) => {
    const description = await script.ask(state.doc, 'describeSuggestion', pos, label);
    return description && description.signature !== label ? renderDescription(description) : null;
  };
  return {
    from: found.from ?? pos - word.length,
    options: found.names.map(({ name, kind, rank }) => ({
      label: name,
      type: KINDS[kind] ?? 'variable',
      sortText: rank + name,
      info,
    })),
    validFor: WHOLE_NAME,
  };
}

/** Whoever has typed the whole name means Enter to start a line, so this passes the key on. */
function closeIfTypedOut(view: EditorView): boolean {
  const { state } = view;
  const { head } = state.selection.main;
  const label = selectedCompletion(state)?.label;
  if (label && state.sliceDoc(Math.max(head - label.length, 0), head) === label) {
    closeCompletion(view);
  }
  return false;
}

/** Completion for a script. Ctrl+Space asks for it, Enter accepts and Escape closes. */
export function completion(script: Script): Extension {
  return [
    Prec.highest(keymap.of([{ key: 'Enter', run: closeIfTypedOut }])),
    autocompletion({ override: [(context) => complete(script, context)] }),
  ];
}
