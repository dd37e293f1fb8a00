// Writes the TypeScript side of the export table, from the rows that describe.wasm reports.

/** @typedef {{ text: string, value: number }} Row */
/** @typedef {{ result: string, name: string, parameters: string }} Signature */

/**
 * @param {BufferSource} describeWasm
 * @returns {{ rows: Row[], builtIns: string }}
 */
export function readDescription(describeWasm) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(describeWasm));
  const rowText = /** @type {(index: number) => number} */ (exports.row_text);
  const rowValue = /** @type {(index: number) => number} */ (exports.row_value);
  const memory = Buffer.from(/** @type {WebAssembly.Memory} */ (exports.memory).buffer);
  const builtIns = /** @type {() => number} */ (exports.built_ins);
  /** @param {number} start */
  const textAt = (start) => memory.toString('utf8', start, memory.indexOf(0, start));
  const rows = [];
  for (let index = 0; rowText(index) !== 0; index++) {
    rows.push({ text: textAt(rowText(index)), value: rowValue(index) });
  }
  return { rows, builtIns: textAt(builtIns()) };
}

/**
 * The text of bindings/ts/generated/built-ins.ts.
 * @param {string} members
 */
export function declareBuiltIns(members) {
  return [
    '// Generated from src/schema/built_ins.def. Edit that file, not this one.',
    'export function builtInTypes<Text, Float>(t: { string: Text; f32(initial: number): Float }) {',
    `  return { ${members}};`,
    '}',
    '',
  ].join('\n');
}

/**
 * @param {Row} row such as `STATUS, despawn, (ENTITY, entity)`
 * @returns {Signature}
 */
function parseFunction(row) {
  const [result, name] = row.text.split(',').map((word) => word.trim());
  const pairs = [...row.text.matchAll(/\(\s*\w+\s*,\s*(\w+)\s*\)/g)];
  return { result, name, parameters: pairs.map((pair) => `${pair[1]}: number`).join(', ') };
}

/**
 * The text of bindings/ts/generated/exports.ts.
 * @param {Row[]} rows
 */
export function declareExports(rows) {
  const constants = rows.filter((row) => !row.text.includes(','));
  const functions = rows.filter((row) => row.text.includes(',')).map(parseFunction);
  const checked = functions.filter(({ result }) => result === 'STATUS');
  return [
    '// Generated from bindings/wasm/table.def. Edit that file, not this one.',
    '',
    // esbuild inlines only the constants that come before any other statement.
    ...constants.map(({ text, value }) => `export const ${text} = ${value};`),
    '',
    '/** What an instance of stoa.wasm exports. */',
    'export interface Exports {',
    '  memory: WebAssembly.Memory;',
    '  _initialize(): void;',
    ...functions.map(
      ({ result, name, parameters }) =>
        `  ${name}(${parameters}): ${result === 'VOID' ? 'void' : 'number'};`,
    ),
    '}',
    '',
    '/** The functions that return a status, once wrapped to throw instead. */',
    'export interface CheckedExports {',
    ...checked.map(({ name, parameters }) => `  ${name}(${parameters}): void;`),
    '}',
    '',
    '/** The names of the functions that return a status. */',
    'export const STATUS_FUNCTIONS = [',
    ...checked.map(({ name }) => `  '${name}',`),
    '] as const;',
    '',
  ].join('\n');
}
