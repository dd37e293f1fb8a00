// Turns the TypeScript wrapper and a wasm module into the files that users import.
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure, findFiles, ROOT, runPackage } from './shell.js';
import { declareBinary, readModule } from './wasm.js';

/** How many kinds of small record get code of their own. */
const COPY_COUNT = 48;

const ENTRY_POINTS = ['index', 'ambient', 'threads', 'react'];

/** Files that are entry points built again, around a library that has no core inside it. */
const EXTERNAL = {
  external: 'index',
  'external-ambient': 'ambient',
  'external-threads': 'threads',
};

/** The source of each file that users import, by its name. */
const SOURCES = Object.fromEntries(ENTRY_POINTS.map((name) => [name, name]));

/** Where tsc writes, and finds its last output when little has changed. */
const ALL_DECLARATIONS = 'build/types';

/** CommonJS is only for loaders that cannot `require` an ES module, such as Node before 20.19. */
const FORMATS = /** @type {const} */ ([
  { format: 'esm', extension: '.js', declarations: '.d.ts' },
  { format: 'cjs', extension: '.cjs', declarations: '.d.cts' },
]);

/**
 * Puts a module in place of the stand-in that the type checker sees.
 * @param {RegExp} filter
 * @param {string} contents
 * @returns {import('esbuild').Plugin}
 */
function embed(filter, contents) {
  return {
    name: 'embed',
    setup(build) {
      build.onLoad({ filter }, () => ({ contents, loader: 'ts' }));
    },
  };
}

/**
 * Makes a stand-in that lists one function list many copies of it. See schema/small/pool.ts. The
 * function must end its file. Its copies are the same to the letter, which gzip stores for little.
 * @returns {import('esbuild').Plugin}
 */
function copyModules() {
  return {
    name: 'copy-modules',
    setup(build) {
      build.onLoad({ filter: /small[\\/]\w+-copies\.ts$/ }, ({ path }) => {
        const name = basename(path, '-copies.ts');
        const source = fs.readFileSync(join(dirname(path), `${name}.ts`), 'utf8');
        const [head, rest] = source.split(`export function ${name}(`);
        const copies = `function ${name}(${rest},`.repeat(COPY_COUNT);
        return { contents: `${head}export const COPIES = [${copies}];`, loader: 'ts' };
      });
    },
  };
}

/**
 * Makes the other entry points import the main one. A shared chunk would be a second file to load at
 * every start.
 * @param {string} path of that file
 * @returns {import('esbuild').Plugin}
 */
function importMainEntry(path) {
  return {
    name: 'import-main-entry',
    setup(build) {
      build.onResolve({ filter: /^\.+\/index\.js$/ }, ({ importer }) =>
        /(ambient|pool)\.ts$/.test(importer) ? { path, external: true } : null,
      );
    },
  };
}

/**
 * Bundles the entry points into a folder, around the given module.
 * @param {string} folder
 * @param {'stoa' | 'stoa_validating'} target
 * @param {{ smallest?: boolean }} [options] see `declareBinary`
 */
export async function bundle(folder, target, options) {
  // The set-up may have installed esbuild only since this script started.
  const esbuild = await import('esbuild');
  const binary = declareBinary(target, options);

  for (const stale of findFiles(folder, /\.c?js$/)) {
    fs.rmSync(join(ROOT, stale));
  }
  const [worker] = esbuild.buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['bindings/ts/threads/worker.ts'],
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false,
  }).outputFiles;
  const embedded = [
    embed(/generated[\\/]binary\.ts$/, binary),
    embed(/worker-source\.ts$/, `export const WORKER_SOURCE = ${JSON.stringify(worker.text)};`),
  ];
  const noCore = embed(/inlined\.ts$/, 'export const inlinedCore = () => undefined;');
  const builds = FORMATS.flatMap((format) => [
    { ...format, sources: SOURCES, main: 'index', stubs: [] },
    { ...format, sources: EXTERNAL, main: 'external', stubs: [noCore] },
  ]);
  for (const { format, extension, sources, main, stubs } of builds) {
    await esbuild
      .build({
        absWorkingDir: ROOT,
        entryPoints: Object.entries(sources).map(([out, name]) => ({
          in: `bindings/ts/${name}.ts`,
          out,
        })),
        outdir: folder,
        outExtension: { '.js': extension },
        bundle: true,
        format,
        platform: 'neutral',
        external: ['react'],
        target: 'es2022',
        supported: { 'top-level-await': false },
        // This inlines the generated offsets; names and layout stay readable.
        minifySyntax: true,
        // CommonJS has no URL of its own, and starts workers from their text.
        define: format === 'cjs' ? { 'import.meta.url': 'undefined' } : {},
        plugins: [...stubs, ...embedded, copyModules(), importMainEntry(`./${main}${extension}`)],
      })
      .catch(() => {
        throw new Failure('The TypeScript wrapper could not be bundled.');
      });
  }
  fs.writeFileSync(join(ROOT, folder, 'stoa-worker.js'), worker.text);
  fs.writeFileSync(join(ROOT, folder, 'stoa.wasm'), readModule(target));
}

/**
 * Copies to dist/types the declarations of these modules, and all of ours that they import.
 * @param {string[]} modules
 */
async function copyDeclarations(modules) {
  const { default: typescript } = await import('typescript');
  const reached = new Set(modules.map((name) => `${name}.d.ts`));
  for (const file of reached) {
    const source = join(ROOT, ALL_DECLARATIONS, file);
    fs.cpSync(source, join(ROOT, 'dist/types', file));
    const { importedFiles } = typescript.preProcessFile(fs.readFileSync(source, 'utf8'));
    for (const { fileName } of importedFiles.filter((named) => named.fileName.startsWith('.'))) {
      reached.add(join(dirname(file), fileName.replace(/\.js$/, '.d.ts')));
    }
  }
}

/**
 * Checks the wrapper's types and writes its declarations. Both formats re-export the one set in
 * dist/types, so a `World` is the same type to both. That set is marked as CommonJS, which either
 * can import.
 */
export async function emitDeclarations() {
  await runPackage('typescript/bin/tsc', ['--project', 'bindings/ts']);
  fs.rmSync(join(ROOT, 'dist/types'), { recursive: true, force: true });
  await copyDeclarations(['host', ...ENTRY_POINTS]);
  fs.writeFileSync(join(ROOT, 'dist/types/package.json'), '{ "type": "commonjs" }\n');

  for (const [file, name] of Object.entries({ ...SOURCES, ...EXTERNAL })) {
    const text = `import './types/host.js';\nexport * from './types/${name}.js';\n`;
    for (const { declarations } of FORMATS) {
      fs.writeFileSync(join(ROOT, 'dist', file + declarations), text);
    }
  }

  // Hosts that import wasm, such as edge runtimes, give the compiled module.
  const core = "import './types/host.js';\ndeclare const core: WebAssembly.Module;\n";
  fs.writeFileSync(join(ROOT, 'dist/stoa.d.ts'), `${core}export default core;\n`);
  fs.writeFileSync(join(ROOT, 'dist/stoa.d.cts'), `${core}export = core;\n`);
}
