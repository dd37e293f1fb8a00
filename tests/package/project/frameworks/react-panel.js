// React components that each use one hook, and note that they rendered.
import { createElement } from 'react';
import { without } from 'stoa-ecs';
import * as hooks from 'stoa-ecs/react';
import { Health, Immune, Score } from './game.js';

/** The names of the components that have rendered. */
export const rendered = [];

const READINGS = {
  hero: ({ hero }) => hooks.useComponent(hero, Health)?.hp,
  golem: ({ golem }) => hooks.useComponent(golem, Health)?.hp,
  score: () => hooks.useResource(Score),
  mortals: () => hooks.useView(Health, without(Immune)).length,
  count: () => hooks.useCount(Health),
  items: ({ hero }) => hooks.useChildren(hero).length,
};

function Reading({ name, game }) {
  rendered.push(name);
  return `${READINGS[name](game) ?? '-'} `;
}

export function panelOf(game) {
  const readings = Object.keys(READINGS).map((name) =>
    createElement(Reading, { key: name, name, game }),
  );
  return createElement(hooks.WorldProvider, { world: game.world }, readings);
}
