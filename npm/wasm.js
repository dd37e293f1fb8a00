// Builds the wasm modules, and generates the TypeScript that describes and embeds them.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { compile, configure } from './cmake.js';
import { declareBuiltIns, declareExports, readDescription } from './declarations.js';
import { Failure, findFiles, ROOT } from './shell.js';

/** The CMake tree of the wasm modules. */
export const WASM_TREE = 'build/wasm';

/**
 * The bytes of a built module.
 * @param {'stoa' | 'stoa_validating' | 'describe'} target
 */
export function readModule(target) {
  return readFileSync(join(ROOT, WASM_TREE, `${target}.wasm`));
}

/**
 * The text of bindings/ts/generated/binary.ts.
 * @param {'stoa' | 'stoa_validating'} target
 * @param {{ smallest?: boolean }} [options] whether to take a few seconds to save a twentieth
 */
export function declareBinary(target, { smallest = false } = {}) {
  const module = readModule(target);
  const deflated = smallest
    ? execFileSync('zopfli', ['--deflate', '-c', `${target}.wasm`], { cwd: join(ROOT, WASM_TREE) })
    : deflateRawSync(module, { level: 9 });
  return [
    `// Generated from ${target}.wasm.`,
    `export const CORE_SIZE: number = ${module.length};`,
    `export const DEFLATED_CORE: string = '${deflated.toString('base64')}';`,
    '',
  ].join('\n');
}

/**
 * Fails if a module imports what the host does not declare. The linker makes an import of every
 * undefined function, and libc reaches for WASI; either would otherwise fail only at run time.
 * @param {'stoa' | 'stoa_validating'} target
 */
function checkImports(target) {
  const host = findFiles('bindings/wasm', /\.[ch]$/)
    .map((file) => readFileSync(join(ROOT, file), 'utf8'))
    .join('\n');
  const strays = WebAssembly.Module.imports(new WebAssembly.Module(readModule(target)))
    .filter(({ module, name }) => module !== 'env' || !host.includes(`"${name}"`))
    .map(({ module, name }) => `${module}.${name}`);
  if (strays.length > 0) {
    throw new Failure(
      `${target}.wasm imports ${strays.join(', ')}. Define the function, avoid the libc call ` +
        'that needs it, or declare it with import_name("...") in bindings/wasm.',
    );
  }
}

/**
 * Builds the modules and writes bindings/ts/generated.
 * @param {{ forDevelopment: boolean }} options whether to build stoa_validating.wasm too
 */
export async function buildWasm({ forDevelopment }) {
  /** @type {('stoa' | 'stoa_validating')[]} */
  const cores = forDevelopment ? ['stoa', 'stoa_validating'] : ['stoa'];
  if (!existsSync(join(ROOT, WASM_TREE, 'stoa.wasm'))) {
    console.error('Compiling the core. The first build takes about half a minute.');
  }
  await configure(WASM_TREE, { emscripten: true });
  await compile(WASM_TREE, ['describe', ...cores]);
  cores.forEach(checkImports);

  const generated = join(ROOT, 'bindings/ts/generated');
  mkdirSync(generated, { recursive: true });
  const { rows, builtIns } = readDescription(readModule('describe'));
  writeFileSync(join(generated, 'exports.ts'), declareExports(rows));
  writeFileSync(join(generated, 'built-ins.ts'), declareBuiltIns(builtIns));
  writeFileSync(join(generated, 'binary.ts'), declareBinary('stoa'));
}
