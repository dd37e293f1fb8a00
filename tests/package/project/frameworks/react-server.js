// Prints what React renders on a server, and what it throws there without a world.
import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { useWorld, WorldProvider } from 'stoa-ecs/react';
import { createGame } from './game.js';
import { panelOf } from './react-panel.js';

function codeOf(type) {
  try {
    return renderToString(createElement(type));
  } catch (error) {
    return error.code;
  }
}

const html = renderToString(panelOf(createGame()));
console.log(JSON.stringify({ html, codes: [useWorld, WorldProvider].map(codeOf) }));
