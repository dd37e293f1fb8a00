// Keeps the wrapper in layers, and it and the playground free of import circles, counting imports
// of types too.

/** The folders of bindings/ts, from the lowest layer. The entry points are above them all. */
const LAYERS = [
  ['generated'],
  ['core'],
  ['schema'],
  ['state'],
  ['operations', 'views'],
  ['features'],
  ['world'],
];

/** What only the playground's build can resolve. None of it imports the playground back. */
const GIVEN_BY_VITE = ['^stoa-ecs($|/)', '^virtual:'];

/** @param {string[]} folders */
function inside(folders) {
  return `^bindings/ts/(${folders.join('|')})/`;
}

/**
 * @param {string[]} layer
 * @param {number} height
 * @returns {import('dependency-cruiser').IForbiddenRuleType}
 */
function importsNothingAbove(layer, height) {
  return {
    name: `nothing-above-${layer.join('-and-')}`,
    severity: 'error',
    from: { path: inside(layer) },
    to: { path: '^bindings/ts/', pathNot: inside(LAYERS.slice(0, height + 1).flat()) },
  };
}

/** @type {import('dependency-cruiser').IConfiguration} */
export default {
  forbidden: [
    ...LAYERS.map(importsNothingAbove),
    {
      // It is bundled apart, so what else it imports is there twice, and must have no state.
      name: 'threads-borrow-through-the-entry',
      severity: 'error',
      from: { path: inside(['threads']) },
      to: {
        path: '^bindings/ts/',
        pathNot: [inside(['threads', 'generated']), '^bindings/ts/(index|core/node)\\.ts$'],
        dependencyTypesNot: ['type-only'],
      },
    },
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    // An import that is not followed could hide either fault.
    {
      name: 'no-unresolved',
      severity: 'error',
      from: {},
      to: { couldNotResolve: true, pathNot: GIVEN_BY_VITE },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
  },
};
