// The buttons and keys that add a file, and rename or remove the one that is shown.
import { askForText } from './choose.js';
import { byId } from './dom.js';
import type { Editor } from './editor.js';
import { faultInName, MAIN, MOST_FILES, tidyName } from './file-names.js';
import type { Keeper } from './keeping.js';
import { notify } from './notice.js';

const KEEPS_MAIN = `${MAIN} is what runs, so it cannot be renamed or removed.`;
const FULL = `A project holds ${MOST_FILES} files. Remove one first.`;

/** Text that loads as it is. */
function firstTextOf(name: string): string {
  if (name === 'scene.json') return '{\n  "version": 1,\n  "entities": []\n}\n';
  return name.endsWith('.json') ? '{}\n' : '';
}

/** Wires the buttons beside the tabs, and the keys on the tabs. `onAdd` hears of each new file. */
export function setUpFileTools(editor: Editor, keeper: Keeper, onAdd: () => void): void {
  const addButton = byId('add-file');
  const renameButton = byId('rename-file');
  const removeButton = byId('remove-file');
  const isFull = () => keeper.project.names.length >= MOST_FILES;

  /** Other tabs go on while the question is open, so an answer is checked against the latest files. */
  async function askForName(
    wording: { question: string; action: string; hint: string; first?: string },
    faultIn: (name: string, names: string[]) => string | undefined,
  ): Promise<string | undefined> {
    const { project } = keeper;
    const typed = await askForText({
      ...wording,
      label: 'File name',
      faultIn(text) {
        if (project !== keeper.project) return 'Another project has been opened since.';
        keeper.followOtherTabs();
        return faultIn(tidyName(text), project.names);
      },
    });
    return typed && tidyName(typed);
  }

  async function add(): Promise<void> {
    if (isFull()) return notify(FULL, 'failure');
    const hint = 'A .js file to import, or a .json file to fetch.';
    const name = await askForName({ question: 'Add a file', action: 'Add', hint }, (name, names) =>
      isFull() ? FULL : faultInName(name, names),
    );
    if (!name) return;
    keeper.add(name, firstTextOf(name));
    editor.reveal({ file: name, line: 1, column: 1 }, { focus: true });
    onAdd();
  }

  async function rename(): Promise<void> {
    const from = editor.shown;
    if (from === MAIN) return notify(KEEPS_MAIN);
    const hint = 'Code that imports or fetches it will need the new name.';
    const wording = { question: `Rename ${from}`, action: 'Rename', hint, first: from };
    const to = await askForName(wording, (name, names) => {
      if (!names.includes(from)) return `Another tab has renamed or removed ${from}.`;
      const others = names.filter((other) => other !== from);
      return faultInName(name, others);
    });
    if (!to || to === from) return;
    keeper.rename({ from, to });
    editor.focusTab();
  }

  function remove(): void {
    if (editor.shown === MAIN) return notify(KEEPS_MAIN);
    keeper.remove(editor.shown);
    editor.focusTab();
  }

  addButton.onclick = add;
  renameButton.onclick = rename;
  // The second half of a double click would take the next file too.
  removeButton.onclick = ({ detail }) => detail <= 1 && remove();
  byId('files').ondblclick = ({ target, currentTarget }) => target !== currentTarget && rename();
  byId('files').onkeydown = ({ key, repeat }) => {
    if (key === 'F2') void rename();
    if (key === 'Delete' && !repeat) remove();
  };
  editor.onShow = (name) => {
    for (const [button, verb, key] of [
      [renameButton, 'Rename', 'F2'],
      [removeButton, 'Remove', 'Delete'],
    ] as const) {
      // Not `disabled`, so that a press can still say why.
      button.ariaDisabled = String(name === MAIN);
      button.ariaLabel = `${verb} ${name}`;
      button.title = name === MAIN ? KEEPS_MAIN : `${verb} ${name} (${key} on its tab)`;
    }
  };
}
