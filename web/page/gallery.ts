// The demos, and the row of links to them.
import type { Files } from '../protocol.js';
import { byId, element } from './dom.js';

// The survivors demo takes its rules from the example of that name.
const SOURCES = import.meta.glob<string>(
  ['../demos/*/*.{js,json}', '../../examples/survivors/*.js', '!**/vite.config.js'],
  { query: '?raw', import: 'default', eager: true },
);

/** Each has a folder of that id in web/demos. The first is what a visitor sees. */
export const DEMOS = [
  {
    id: 'survivors',
    name: 'Survivors',
    shows: 'A whole game',
    title: 'One against thousands',
    hint: 'Move with the arrows, or hold the pointer down.',
  },
  {
    id: 'particles',
    name: 'Particles',
    shows: 'SIMD kernels',
    title: '500,000 particles',
    hint: 'Every one is an entity. Drag to move the source.',
  },
  {
    id: 'solar',
    name: 'Solar system',
    shows: 'Scenes, prefabs',
    title: 'A solar system from JSON',
    hint: 'Moons are children of planets. Add one in scene.json.',
  },
  {
    id: 'flock',
    name: 'Flocking',
    shows: 'Neighbours',
    title: '50,000 starlings',
    hint: 'Move the pointer to fly the hawk.',
  },
  {
    id: 'bricks',
    name: 'Bricks',
    shows: 'Rules, events',
    title: 'Bricks',
    hint: 'Missed the ball? Drag the timeline back.',
  },
  {
    id: 'robot',
    name: 'Robot',
    shows: 'The five verbs',
    title: 'A rover with a lidar',
    hint: 'Click to send it somewhere. Edit the room in scene.json.',
  },
  {
    id: 'blank',
    name: 'Blank',
    shows: 'Your own',
    title: 'A blank project',
    hint: 'Make it yours. Edits stay in this browser, and Share makes a link.',
  },
];

/** The files of a demo. */
export function filesOf(id: string): Files {
  const files: Files = {};
  for (const [path, text] of Object.entries(SOURCES)) {
    const [folder, name] = path.split('/').slice(-2);
    if (folder === id) files[name] = text;
  }
  return files;
}

const links = DEMOS.map(({ id, name, shows }) =>
  element(
    'a',
    { href: `#${id}` },
    element('i', { class: `thumbnail ${id}` }),
    element('b', {}, name),
    element('small', {}, shows),
  ),
);

/** Shows the links, with that of one demo marked, and names the tab after it. */
export function showGallery(currentId: string): void {
  const gallery = byId('gallery');
  if (!gallery.hasChildNodes()) gallery.append(...links);
  const name = DEMOS.find(({ id }) => id === currentId)?.name ?? 'Shared code';
  document.title = `${name} · Stoa playground`;
  for (const link of links) {
    link.setAttribute('aria-current', link.hash === `#${currentId}` ? 'page' : 'false');
  }
}
