// Lays out scenes and prefabs as text that diffs well: a fixed order, and a component to a line.
import type { Json } from '../../schema/inference.js';
import { type Members, membersOf, sortedEntries } from './written.js';

type Layout = (value: Json, indent: string) => string;

const STEP = '  ';

/** A value on one line. Unlike `JSON.stringify`, this keeps -0. */
function inline(value: Json): string {
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return `"${value}"`;
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  const members = Object.entries(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`);
  return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
}

function block([opening, closing]: string, lines: readonly string[], indent: string): string {
  if (lines.length === 0) return opening + closing;
  const inner = indent + STEP;
  return `${opening}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${closing}`;
}

function listOf(layout: Layout): Layout {
  return (value, indent) => {
    const lines = (value as Json[]).map((item) => layout(item, indent + STEP));
    return block('[]', lines, indent);
  };
}

function mapOf(layout: Layout): Layout {
  return (value, indent) => {
    const lines = sortedEntries(value as Members).map(
      ([key, item]) => `${inline(key)}: ${layout(item, indent + STEP)}`,
    );
    return block('{}', lines, indent);
  };
}

/** An object with known members, in the order given, after notes such as "$schema". */
function recordOf(layouts: Record<string, Layout>): Layout {
  return (value, indent) => {
    const members = membersOf(value);
    const notes = Object.keys(members).filter((key) => key.startsWith('$'));
    const lines = [...notes.sort(), ...Object.keys(layouts).filter((key) => key in members)].map(
      (key) => `${inline(key)}: ${(layouts[key] ?? inline)(members[key], indent + STEP)}`,
    );
    return block('{}', lines, indent);
  };
}

const lineEach = mapOf(inline);

const prefab: Layout = recordOf({
  version: inline,
  versions: lineEach,
  components: lineEach,
  children: listOf((child, indent) => prefab(child, indent)),
});

const scene = recordOf({
  version: inline,
  name: inline,
  versions: lineEach,
  properties: lineEach,
  prefabs: mapOf((value, indent) => (typeof value === 'string' ? inline : prefab)(value, indent)),
  entities: listOf(
    recordOf({ name: inline, parent: inline, prefab: inline, components: lineEach }),
  ),
});

/** The text of a prefab file. */
export function prefabText(document: Members): string {
  return `${prefab(document, '')}\n`;
}

/** The text of a scene file. */
export function sceneText(document: Members): string {
  return `${scene(document, '')}\n`;
}
