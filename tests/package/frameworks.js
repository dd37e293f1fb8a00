// The installed package with the real React, Vue and Svelte, which come from the checkout.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { build } from 'esbuild';
import { compile } from 'svelte/compiler';
import { ROOT } from '../../npm/shell.js';
import { filesOf } from '../support/manual.js';
import { project, read, runNode, runTool, write } from './installed.js';
import { resultOf, serve, writePage } from './pages.js';

const MODULES = join(ROOT, 'node_modules');
const FOR_NODE = { format: 'esm', external: ['stoa-ecs'] };

const MANUAL = filesOf('docs/frameworks.md');
for (const [name, text] of Object.entries(MANUAL)) write(`frameworks/manual/${name}`, text);

/** Bundles with the frameworks' development builds, whose warnings fail a test. */
function bundle(contents, outfile, options) {
  const stdin = { contents, resolveDir: join(project, 'frameworks') };
  const places = { absWorkingDir: project, nodePaths: [MODULES], conditions: ['development'] };
  return build({ stdin, outfile, bundle: true, ...places, ...options });
}

async function renderOnServer() {
  await bundle("import './react-server.js';", 'server.cjs', { platform: 'node' });
  return JSON.parse(await runNode('server.cjs'));
}

/** Plays with all three in one page. */
async function playInPage(context, html) {
  write('frameworks/Bar.js', compile(read('frameworks/Bar.svelte'), { name: 'Bar' }).js.code);
  write('frameworks/manual/Unit.js', compile(MANUAL['Unit.svelte'], { name: 'Unit' }).js.code);
  const script = `
    import * as manual from './manual/show.js';
    import * as react from './react.js';
    import * as svelte from './svelte.js';
    import * as vue from './vue.js';
    globalThis.result = (async () => ({
      react: await react.play(${JSON.stringify(html)}),
      commits: await react.interrupt(),
      kept: await vue.keep(),
      vue: await vue.play(),
      svelte: svelte.play(),
      manual: await manual.show(),
    }))();`;
  const define = {
    __VUE_OPTIONS_API__: 'false',
    __VUE_PROD_DEVTOOLS__: 'false',
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
  };
  await bundle(script, 'frameworks.js', { format: 'esm', jsx: 'automatic', define });
  return resultOf((await serve(context)) + writePage('frameworks.html', '/frameworks.js'));
}

/** Bundles the manual's hot modules after an edit. They share one world, as they do under Vite. */
function bundleHot(name, edit) {
  for (const file of ['components.ts', 'drift.ts']) {
    write(`frameworks/manual/${name}/${file}`, edit(MANUAL[file]));
  }
  const sharedWorld = {
    name: 'shared world',
    setup(plugin) {
      plugin.onResolve({ filter: /^\.\/world$/ }, () => ({ path: './world.js', external: true }));
    },
  };
  return bundle(`import './manual/${name}/drift.ts';`, `frameworks/manual/${name}.js`, {
    ...FOR_NODE,
    define: { 'import.meta.hot': 'globalThis.hot' },
    plugins: [sharedWorld],
  });
}

const TYPED = `
  import { component, createWorld, type Entity, read, type Store, t, without } from 'stoa-ecs';
  import { useChildren, useComponent, useCount, useResource, useView, useWorld, WorldProvider } from 'stoa-ecs/react';
  import { derived, type Readable } from 'svelte/store';
  import { ref, shallowRef } from 'vue';

  const Bag = component('Bag', { gold: t.i32, items: t.list(t.string) });
  const world = createWorld({ components: [Bag] });
  export const bag = world.watch(world.spawn(), 'Bag');
  export const gold: Readable<number | undefined> = derived(bag, (value) => value?.gold);
  export const members: Store<readonly Entity[]> = ref(world).value.view(Bag).watch();
  export const kept: typeof world = shallowRef(world).value;
  // @ts-expect-error
  world.watchResource('Bog');

  export function Panel({ selected }: { selected?: Entity }) {
    const held = useComponent(selected, Bag);
    const items: readonly string[] | undefined = held?.items;
    // @ts-expect-error
    held.gold;
    // @ts-expect-error
    held?.items.push('rope');
    // @ts-expect-error
    useResource(Bag)?.silver;
    // @ts-expect-error
    useView(read(Bag), without('Frozen')).sort();
    // @ts-expect-error
    useWorld<typeof Bag>().count('Bog');
    return <p>{useCount(Bag) + useChildren(selected).length} {items}</p>;
  }
  export const app = <WorldProvider world={world}><Panel /></WorldProvider>;
  // @ts-expect-error
  export const worldless = <WorldProvider />;`;

describe('frameworks', () => {
  let rendering, playing;
  const server = () => (rendering ??= renderOnServer());
  const page = async (context) => (playing ??= playInPage(context, (await server()).html));

  test('React renders on a server, and says when it has no world', async () => {
    const { html, codes } = await server();
    assert.equal(html.replaceAll('<!-- -->', ''), '100 50 - 1 2 0 ');
    assert.deepEqual(codes, ['ECS_STATE', 'ECS_SHAPE']);
  });

  test('React hydrates in Strict Mode, and renders only what differs', async (context) => {
    const all = 'hero golem score mortals count items';
    assert.deepEqual((await page(context)).react, {
      hydrate: `100 50 - 1 2 0 | ${all}`,
      kernel: '99 50 - 1 2 0 | hero',
      'equal value': '99 50 - 1 2 0 | ',
      resource: '99 50 3 1 2 0 | score',
      tag: '99 50 3 2 2 0 | mortals',
      child: '99 50 3 2 2 1 | items',
      despawn: '- 50 3 1 1 0 | hero mortals count items',
      restore: '100 50 - 1 2 0 | hero score mortals count',
      'no entity': `- 50 - 1 2 0 | ${all}`,
      dispose: '- - - 0 0 0 | golem mortals count',
      'disposed world': `- - - 0 0 0 | ${all}`,
      'other world': `100 50 - 1 2 0 | ${all}`,
    });
  });

  test('React shows one state when a step interrupts a transition', async (context) => {
    assert.deepEqual((await page(context)).commits, ['99 99 ']);
  });

  test('Vue keeps a world and what it hands out, with no proxy', async (context) => {
    assert.deepEqual((await page(context)).kept, { wrapped: [], hp: 98, count: 2 });
  });

  test("Vue and Svelte show a kernel's write, and render nothing else", async (context) => {
    const { vue, svelte } = await page(context);
    assert.deepEqual(vue, { text: '99 50 ', rendered: [100, 50, 99] });
    assert.deepEqual(svelte, { text: '99;50;', rendered: [100, 50, 99], total: 149 });
  });

  test("the manual's React, Vue and Svelte examples show a step", async (context) => {
    assert.deepEqual((await page(context)).manual, {
      react: [99, 98],
      vue: [99, 98],
      svelte: [99, 98],
    });
  });

  test("the manual's hot modules run again with a new type and rule, and are pruned", async () => {
    await bundle("export * from './manual/world.ts';", 'frameworks/manual/world.js', FOR_NODE);
    await bundleHot('first', (text) => text);
    await bundleHot('edited', (text) =>
      text.replace('x: t.f32', 'z: t.f32(7), x: t.f64').replace('+= 1', '+= 10'),
    );
    assert.deepEqual(JSON.parse(await runNode('frameworks/manual/reload.js')), {
      first: { x: 1, y: 5 },
      edited: { x: 11, y: 5, z: 7 },
      pruned: { x: 11, y: 5, z: 7 },
      accepted: 2,
    });
  });

  test('hooks and the ambient ecs bring no inlined core to stoa-ecs/external', async () => {
    const script = `
      export * from 'stoa-ecs/external';
      export * from 'stoa-ecs/react';
      import 'stoa-ecs/external/ambient';`;
    await bundle(script, 'lean.js', { format: 'esm', external: ['react'] });
    assert.ok(!/[\w+/]{10000}/.test(read('lean.js')));
  });

  test("TypeScript knows the values of stores and hooks, and accepts the manual's modules", async () => {
    const paths = {
      react: [join(MODULES, '@types/react')],
      'react/jsx-runtime': [join(MODULES, '@types/react/jsx-runtime')],
      vue: [join(MODULES, 'vue')],
    };
    const strictness = { strict: true, declaration: true, noEmit: true, skipLibCheck: true };
    const compilerOptions = { ...strictness, module: 'preserve', target: 'es2022', paths };
    const declarations = ['svelte/types/index.d.ts', 'vite/client.d.ts'];
    const files = [
      'panel.tsx',
      ...Object.keys(MANUAL)
        .filter((name) => name.endsWith('.ts'))
        .map((name) => `manual/${name}`),
      ...declarations.map((file) => join(MODULES, file)),
    ];
    write('frameworks/panel.tsx', TYPED);
    write('frameworks/tsconfig.json', JSON.stringify({ compilerOptions, files }));
    const args = ['--project', 'frameworks', '--jsx', 'react-jsx'];
    assert.equal(await runTool('typescript/bin/tsc', ...args), '');
  });
});
