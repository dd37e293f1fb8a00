// Lays out scenes and prefabs as text that diffs well: a fixed order, and a component to a line.
import type { Json } from '../../../schema/inference.js';
import { byKey, type Members, membersOf, stringify } from '../json.js';

type Layout = (value: Json, indent: string) => string;

const STEP = '  ';

function inline(value: Json): string {
  return stringify(value, 'The document', ' ');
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
    const entries = Object.entries(value as Members).sort(byKey);
    const lines = entries.map(([key, item]) => `${inline(key)}: ${layout(item, indent + STEP)}`);
    return block('{}', lines, indent);
  };
}

/** An object with known members, in the order given, after notes such as "$schema". */
function recordOf(layouts: Record<string, Layout>): Layout {
  return (value, indent) => {
    const members = membersOf(value);
    const notes = Object.keys(members).filter((key) => key.startsWith('$') && !(key in layouts));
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
  prefab: inline,
  components: lineEach,
  patch: lineEach,
  children: listOf((child, indent) => prefab(child, indent)),
});

const scene = recordOf({
  version: inline,
  name: inline,
  versions: lineEach,
  properties: lineEach,
  prefabs: mapOf((value, indent) => (typeof value === 'string' ? inline : prefab)(value, indent)),
  entities: listOf(
    recordOf({
      name: inline,
      parent: inline,
      prefab: inline,
      components: lineEach,
      patch: lineEach,
    }),
  ),
  $siblings: inline,
});

/** The text of a file. */
export function layOut(format: 'scene' | 'prefab', document: Members): string {
  return `${{ scene, prefab }[format](document, '')}\n`;
}
