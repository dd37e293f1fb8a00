// Strings to and from UTF-8. Lone surrogates take three bytes like any other code point (WTF-8),
// so every JavaScript string comes back as it went in.

/** Below this length a loop is quicker than a call to the platform's decoder. */
const SHORT_TEXT = 32;
const UNITS_PER_CALL = 4096;

let decoder: TextDecoder | undefined;

/** The most bytes that {@link encodeText} can write for a string. */
export function mostBytes(text: string): number {
  return text.length * 3;
}

/** Writes a string at `address` and returns its size in bytes. */
export function encodeText(text: string, bytes: Uint8Array, address: number): number {
  let at = address;
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index) as number;
    if (point < 0x80) {
      bytes[at++] = point;
      continue;
    }
    if (point < 0x800) {
      bytes[at++] = 0xc0 | (point >> 6);
    } else if (point < 0x10000) {
      bytes[at++] = 0xe0 | (point >> 12);
      bytes[at++] = 0x80 | ((point >> 6) & 0x3f);
    } else {
      bytes[at++] = 0xf0 | (point >> 18);
      bytes[at++] = 0x80 | ((point >> 12) & 0x3f);
      bytes[at++] = 0x80 | ((point >> 6) & 0x3f);
      index++;
    }
    bytes[at++] = 0x80 | (point & 0x3f);
  }
  return at - address;
}

function decodeByHand(bytes: Uint8Array, address: number, end: number): string {
  let text = '';
  let points: number[] = [];
  for (let at = address; at < end;) {
    let point = bytes[at++];
    if (point >= 0xc0) {
      let following = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : 1;
      point &= 0x3f >> following;
      for (; following > 0 && at < end; following--) point = (point << 6) | (bytes[at++] & 0x3f);
    }
    points.push(point > 0x10ffff ? 0xfffd : point);
    if (points.length === UNITS_PER_CALL) {
      text += String.fromCodePoint(...points);
      points = [];
    }
  }
  return text + String.fromCodePoint(...points);
}

/** Reads `size` bytes at `address` as a string. */
export function decodeText(bytes: Uint8Array, address: number, size: number): string {
  if (size > SHORT_TEXT) {
    try {
      decoder ??= new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
      // Browsers refuse to decode shared memory.
      const copy = bytes.buffer instanceof ArrayBuffer ? 'subarray' : 'slice';
      return decoder.decode(bytes[copy](address, address + size));
    } catch {
      // The text has a lone surrogate, which only the loop below keeps.
    }
  }
  return decodeByHand(bytes, address, address + size);
}

/** Reads the string at `address` that ends in a zero byte. */
export function decodeName(bytes: Uint8Array, address: number): string {
  return decodeText(bytes, address, bytes.indexOf(0, address) - address);
}
