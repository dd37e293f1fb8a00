// Stands in for Vite: runs the hot modules of docs/frameworks.md, their edited copies, and the pruning.
import { world } from './world.js';

let accepted = 0;
let prune;
globalThis.hot = {
  accept: () => accepted++,
  prune: (callback) => (prune = callback),
};

function afterStep() {
  world.step(1);
  return world.get('leaf', 'Position');
}

await import('./first.js');
world.set({ id: 'leaf', components: { Position: { x: 0, y: 5 } } });
const first = afterStep();
await import('./edited.js');
const edited = afterStep();
prune();
console.log(JSON.stringify({ first, edited, pruned: afterStep(), accepted }));
