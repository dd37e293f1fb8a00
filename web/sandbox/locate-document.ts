// Turns the document and the JSON Pointer of an error into a line of one of the project's files.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { EcsError } from 'stoa-ecs';
import type { Place } from '../protocol.js';
import { fileAt } from './fetch.js';
import { placeAt, source } from './source.js';

/** The node that a pointer leads to, or the last on the way that the file has. */
function follow(root: Node, pointer: string): Node {
  let node = root;
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    const next = findNodeAtLocation(node, [node.type === 'array' ? Number(key) : key]);
    if (!next) break;
    node = next;
  }
  return node;
}

/** The place of an error that is about one of the project's JSON files. */
export function locateInDocument(error: EcsError): Place | undefined {
  const { document, pointer = '', line, column = 1 } = error;
  const file = document && URL.canParse(document) ? fileAt(new URL(document)) : undefined;
  if (file === undefined) return undefined;
  if (line !== undefined) return { file, line, column };
  const root = parseTree(source.files[file]);
  const node = root && follow(root, pointer);
  // A member is marked at its key.
  const marked = node?.parent?.type === 'property' ? node.parent : node;
  return placeAt(file, marked?.offset ?? 0);
}
