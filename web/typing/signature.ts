// Makes a signature readable. A world's type lists all its components, and would fill a tooltip.
import type { SymbolDisplayPart } from 'typescript';

const LONGEST_ARGUMENTS = 40;

/** The text of a signature, with `...` for long type arguments. A plain value keeps its outermost. */
export function signatureOf(parts: SymbolDisplayPart[] = []): string {
  const isCallable = parts.some(({ kind }) => kind === 'parameterName' || kind === 'methodName');
  // The text so far, and then that of each list of type arguments that is open.
  const open = [''];
  parts.forEach(({ kind, text }, at) => {
    const sign = kind === 'punctuation' ? text : '';
    if (sign === '<') {
      open.push('');
    } else if (sign === '>' && open.length > 1) {
      const inside = (open.pop() as string).replace(/\s+/g, ' ');
      const isOfOwner = parts[at + 1]?.text === '.';
      const isKept = inside.length <= LONGEST_ARGUMENTS || (open.length === 1 && !isCallable);
      if (!isOfOwner) open[open.length - 1] += isKept ? `<${inside}>` : '<...>';
    } else {
      open[open.length - 1] += text;
    }
  });
  return open.join('<');
}
