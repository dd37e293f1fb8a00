// What a project gets from `import … from 'playground'`.
export { choice, measure, measureSystems, slider } from './controls.js';
export { play } from './loop.js';
export { keys, paint, pointer, stage } from './stage.js';
