// Puts the page together, and opens the project that the address names.
import { setUpDocuments } from './documents.js';
import { byId } from './dom.js';
import { Editor } from './editor.js';
import { setUpFileTools } from './file-tools.js';
import { showGallery } from './gallery.js';
import { forwardInput } from './input.js';
import { Inspector } from './inspector/inspector.js';
import { Keeper } from './keeping.js';
import { copy, notifyFailure } from './notice.js';
import { openProject } from './project.js';
import { Runner } from './runner.js';
import { Sandbox } from './sandbox.js';
import { pack } from './share.js';
import { recall, remember } from './storage.js';
import { setUpTheme } from './theme.js';

const TYPING_PAUSE_MS = 600;

const live = byId<HTMLInputElement>('live');
const sandbox = new Sandbox(byId('stage'));
const editor = new Editor(onEdit);
const runner = new Runner(sandbox, editor, new Inspector(sandbox, editor));
const keeper = new Keeper(editor, run);
let rerunTimer: number | undefined;

function run(options?: { typing: boolean }): void {
  clearTimeout(rerunTimer);
  runner.run(keeper.project.files, options);
}

function stop(): void {
  clearTimeout(rerunTimer);
  runner.stop();
}

function onEdit(name: string, text: string): void {
  keeper.write(name, text);
  rerunIfLive();
}

function rerunIfLive(): void {
  clearTimeout(rerunTimer);
  if (live.checked) rerunTimer = window.setTimeout(() => run({ typing: true }), TYPING_PAUSE_MS);
}

async function share(): Promise<void> {
  const link = new URL(`#${await pack(keeper.project.files)}`, location.href).href;
  await copy(link, 'a link to this code');
}

async function navigate(): Promise<void> {
  const { hash } = location;
  const project = await openProject(hash.slice(1));
  if (hash !== location.hash) return;
  showGallery(project.id);
  byId('title').textContent = project.caption.title;
  byId('hint').textContent = project.caption.hint;
  keeper.open(project);
  sandbox.blank();
  run();
}

setUpTheme();
setUpDocuments(sandbox, keeper);
setUpFileTools(editor, keeper, rerunIfLive);
forwardInput(byId('stage'), byId('controls'), sandbox);
live.checked = recall('live') !== false;
live.onchange = () => {
  remember('live', live.checked);
  if (live.checked && (editor.isAheadOfRun || !sandbox.isRunning)) run();
};
byId('run').onclick = () => run();
byId('stop').onclick = stop;
byId('share').onclick = () => share().catch(notifyFailure);
byId('install').onclick = () => copy(byId('install').innerText, 'the command');
addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) run();
});
addEventListener('hashchange', navigate);
void navigate();
