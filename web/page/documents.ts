// Opens, takes drops of, and downloads scenes and saves.
import { parse } from 'jsonc-parser';
import { choose } from './choose.js';
import { byId, element } from './dom.js';
import type { Keeper } from './keeping.js';
import { notify, notifyFailure } from './notice.js';
import type { Sandbox } from './sandbox.js';
import { SHARE_PREFIX } from './share.js';
import { tryOut } from './trial.js';

const MOST_BYTES = 256 * 2 ** 20;
/** Enough of a file to reach its first entity. The parser does not mind that it is cut short. */
const OPENING_LENGTH = 65_536;
const KEEP_DOWNLOAD_MS = 60_000;

const USES_IN_WORLD = {
  replace: { label: 'Replace the world', effect: 'Its entities take the place of those here.' },
  add: { label: 'Add to the world', effect: 'Its entities join those here.' },
};
const USE_AS_FILE = {
  label: 'Use as scene.json',
  effect: 'The code runs again with it, and adds whatever it spawns itself.',
};

/** Only a save has resources, and ids on its entities. */
function kindOf(text: string): 'scene' | 'save' | undefined {
  const opening: unknown = parse(text.slice(0, OPENING_LENGTH));
  if (typeof opening !== 'object' || opening === null) return undefined;
  const { entities, resources, version } = opening as Record<string, unknown>;
  if (resources || (Array.isArray(entities) && entities[0]?.id)) return 'save';
  return entities || typeof version === 'number' ? 'scene' : undefined;
}

/** Like the library, this reads UTF-8, or UTF-16 with a byte order mark. */
async function textOf(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error('It is larger than 256 MB.');
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]];
  if (!encoding && bytes.subarray(0, 2).includes(0)) {
    throw new Error('It is binary, or UTF-16 without a byte order mark. Save it as UTF-8.');
  }
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('It is not valid UTF-8 or UTF-16 text. Save it as UTF-8.', { cause });
  }
}

async function openScene(
  text: string,
  name: string,
  sandbox: Sandbox,
  keeper: Keeper,
): Promise<void> {
  const { project } = keeper;
  const hasFile = 'scene.json' in project.files;
  const hasWorld = sandbox.isResponding && (await sandbox.ask('checkScene', text));
  if (!hasWorld && !hasFile) throw new Error('There is no world to put it in. Press Run.');
  const how = await choose<'replace' | 'add' | 'file'>(`How should ${name} be opened?`, {
    ...(hasWorld && USES_IN_WORLD),
    ...(hasFile && { file: USE_AS_FILE }),
  });
  if (how === undefined) return;
  if (how === 'file') {
    notify(`Trying ${name}…`);
    await tryOut({ ...project.files, 'scene.json': text });
  }
  if (project !== keeper.project) throw new Error('Another project has been opened since.');
  if (how === 'file') {
    // Said first, so that it does not hide a warning that the scene is too large to store.
    notify(`${name} is now scene.json. Undo brings the old one back.`);
    keeper.replaceScene(text);
  } else {
    await sandbox.ask('openScene', { text, how });
    notify(how === 'add' ? `Added ${name} to the world.` : `Loaded ${name}.`);
  }
}

/** Wires the buttons, and takes drops. */
export function setUpDocuments(sandbox: Sandbox, keeper: Keeper): void {
  async function open(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      const text = await textOf(file);
      const kind = kindOf(text);
      if (!kind) throw new Error('It is neither a scene nor a save.');
      if (kind === 'scene') return await openScene(text, file.name, sandbox, keeper);
      await sandbox.ask('openSave', text);
      notify(`Loaded ${file.name}.`);
    } catch (error) {
      // The library is handed a scene as a response, and names it so.
      const reason = (error as Error).message.replace('The response', 'The scene');
      notify(`Could not open ${file.name}. ${reason}`, 'failure');
    }
  }

  async function download(kind: 'scene' | 'save'): Promise<void> {
    const { id } = keeper.project;
    const name = `${id.startsWith(SHARE_PREFIX) ? 'shared' : id}-${kind}.json`;
    if (sandbox.isRunning && !sandbox.isResponding) {
      throw new Error('The world cannot be downloaded until the code responds.');
    }
    const text = await sandbox.ask('download', kind);
    const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
    element('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
  }

  const picker = byId<HTMLInputElement>('file');
  byId('open').onclick = () => picker.click();
  picker.onchange = () => {
    void open(picker.files?.[0]);
    picker.value = '';
  };
  byId('download-scene').onclick = () => download('scene').catch(notifyFailure);
  byId('download-save').onclick = () => download('save').catch(notifyFailure);

  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop') void open(event.dataTransfer.files[0]);
  };
  // Captured, or the editor would paste the file where it lands.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, onDrag, { capture: true });
  }
}
