// Finds the line of a scene or a prefab that an error is about. Only a syntax error comes with one;
// the others name an entity, a field or a component, which this looks up in the file.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { EcsError } from 'stoa-ecs';
import type { Place } from '../protocol.js';
import { PROJECT_URL } from './fetch.js';
import { placeAt, source } from './source.js';

function addressOf({ value }: Node): string | undefined {
  const isAddress = typeof value === 'string' && URL.canParse(value, PROJECT_URL);
  return isAddress ? new URL(value, PROJECT_URL).href : undefined;
}

/** The first key or string, at or under a node, that has this text or leads to this address. */
function findText(node: Node, text: string): Node | undefined {
  if (node.value === text || addressOf(node) === text) return node;
  for (const child of node.children ?? []) {
    const found = findText(child, text);
    if (found) return found;
  }
  return undefined;
}

/** A prefab's entities, each before its children. */
function flatten(prefab: Node): Node[] {
  const children = findNodeAtLocation(prefab, ['children'])?.children ?? [];
  return [prefab, ...children.flatMap(flatten)];
}

/** The entity or the inline prefab that the start of a message names. */
function findSubject(root: Node, heading: string): Node {
  const prefab = /, prefab "([^"]*)"/.exec(heading)?.[1];
  const document = (prefab && findNodeAtLocation(root, ['prefabs', prefab])) || root;
  const entities = findNodeAtLocation(document, ['entities'])?.children ?? flatten(document);
  return entities[Number(/, entity (\d+)/.exec(heading)?.[1]) - 1] ?? document;
}

/** The texts that lead from the subject to the fault, each inside the one before. */
function cluesOf({ path, names, message }: EcsError): string[] {
  if (path) return path.replace(/^.*\//, '').split(/[.[\]]+/);
  const quoted = /: .*?"([^"]*)"/.exec(message)?.[1];
  return [names?.[0] ?? quoted ?? ''];
}

/** The place of an error that is about one of the project's JSON files. */
export function locateInDocuments(error: EcsError): Place | undefined {
  const { code, message, line, column = 1, url } = error;
  const documents = Object.keys(source.files).filter((name) => name.endsWith('.json'));
  const named = documents.find((name) => message.startsWith(PROJECT_URL + name));
  if (named && line !== undefined) return { file: named, line, column };
  if (!named && code !== 'ECS_FETCH') return undefined;

  // A missing prefab or an unknown component may be mentioned in any of the files.
  const clues = url ? [url] : cluesOf(error);
  let fallback: Place | undefined;
  for (const file of named ? [named, ...documents] : documents) {
    const root = parseTree(source.files[file]);
    if (!root) continue;
    const subject = findSubject(root, file === named ? message.split(': ')[0] : '');
    let found: Node | undefined;
    for (const clue of clues.filter(Boolean)) {
      found = findText(found?.parent ?? subject, clue) ?? found;
    }
    if (found) return placeAt(file, found.offset);
    if (file === named) fallback ??= placeAt(file, subject.offset);
    if (subject !== root) break;
  }
  return fallback;
}
