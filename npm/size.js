// Prints what a page downloads of Stoa, and which features take how much of it. Needs a full build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { findFiles, ROOT } from './shell.js';
import { readModule, WASM_TREE } from './wasm.js';

/** A source file belongs to the first feature whose pattern matches its path. */
const FEATURES = {
  kernels: /kernel|features\/math|calculators/,
  'scenes, prefabs and saves': /document|cjson/i,
  'snapshots and diffs': /snapshot/,
  neighbours: /spatial/,
  relations: /link_|links\.|relation/,
  systems: /schedule|systems/,
  'entities, components and views': /./,
};
const CODE_SECTION = 10;

/** @param {string} path */
const featureOf = (path) =>
  Object.entries(FEATURES).find(([, pattern]) => pattern.test(path))?.[0] ?? '';

/** @param {Uint8Array | string} content */
const gzipped = (content) => gzipSync(content, { level: 9 }).length;

/** @param {number} bytes */
const kilobytes = (bytes) => Math.round(bytes / 1000);

/** @param {string} entry */
function minified(entry) {
  const options = { absWorkingDir: ROOT, entryPoints: [`dist/${entry}.js`], external: ['react'] };
  return buildSync({ ...options, bundle: true, minify: true, format: 'esm', write: false })
    .outputFiles[0].contents;
}

/**
 * The code of each of a module's own functions.
 * @param {Buffer} wasm
 */
function functionBodies(wasm) {
  let at = 8;
  const number = () => {
    for (let value = 0, shift = 0; ; shift += 7) {
      value |= (wasm[at] & 0x7f) << shift;
      if (wasm[at++] < 0x80) return value;
    }
  };
  const sized = () => {
    const size = number();
    return wasm.subarray(at, (at += size));
  };
  while (number() !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/** The core's code by feature. A name that several C files define counts for the first of them. */
function coreByFeature() {
  const wasm = readModule('stoa');
  const fileByName = new Map();
  for (const file of findFiles('src', /\.[ch]$/).reverse()) {
    const text = readFileSync(join(ROOT, file), 'utf8');
    for (const [, name] of text.matchAll(/^\w[^;(\n]*?(\w+)\([^;{]*\{/gm))
      fileByName.set(name, file);
  }
  const bodies = functionBodies(wasm);
  const symbols = readFileSync(join(ROOT, WASM_TREE, 'stoa.wasm.symbols'), 'utf8').trim();
  const names = symbols.split('\n').slice(-bodies.length);
  return bodies.map((body, index) => {
    const name = names[index].replace(/^\d+:|\.\d+$/g, '').replace(/^export_/, 'stoa_');
    return { feature: featureOf(fileByName.get(name) ?? name), content: body };
  });
}

/** The wrapper's code by feature, from the comments that esbuild leaves before each file. */
function wrapperByFeature() {
  const files = readFileSync(join(ROOT, 'dist/external.js'), 'utf8').split(/^\/\/ (?=bindings)/m);
  return files.slice(1).map((text) => ({
    feature: featureOf(text.slice(0, text.indexOf('\n'))),
    content: Buffer.from(text.replace(/^\s*(\/\*|\*).*$|\s+/gm, '')),
  }));
}

/**
 * Splits a size among the features, in proportion to what the pieces of each take when gzipped.
 * @param {{ feature: string, content: Buffer }[]} pieces
 * @param {number} total
 */
function sharesOf(pieces, total) {
  const sizes = Object.keys(FEATURES).map((name) =>
    gzipped(
      Buffer.concat(pieces.filter(({ feature }) => feature === name).map(({ content }) => content)),
    ),
  );
  const sum = sizes.reduce((left, right) => left + right);
  return sizes.map((size) => kilobytes((size * total) / sum));
}

const files = {
  'stoa-ecs': minified('index'),
  'stoa-ecs/external': minified('external'),
  'stoa-ecs/stoa.wasm': readModule('stoa'),
};
const rows = Object.entries(files).map(([name, content]) => ({
  name,
  KB: kilobytes(content.length),
  gzip: kilobytes(gzipped(content)),
  Brotli: kilobytes(brotliCompressSync(content).length),
}));
console.table(rows);

const core = sharesOf(coreByFeature(), gzipped(files['stoa-ecs/stoa.wasm']));
const wrapper = sharesOf(wrapperByFeature(), gzipped(files['stoa-ecs/external']));
console.table(
  Object.keys(FEATURES).map((feature, at) => ({
    feature,
    wasm: core[at],
    JavaScript: wrapper[at],
  })),
);
