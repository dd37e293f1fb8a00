// Turns the core into one that imports a shared memory, so that only one has to be shipped.

/** The core for shared memory. */
export interface SharedCore {
  readonly module: WebAssembly.Module;
  readonly initialPages: number;
  /** What a new memory must hold. Left in the module, each worker would write it there again. */
  readonly data: readonly { readonly address: number; readonly bytes: Uint8Array }[];
}

const enum Section {
  Imports = 2,
  Memories = 5,
  Exports = 7,
  Data = 11,
  DataCount = 12,
}

const HEADER_SIZE = 8;

/** Reads the numbers of a module, which have seven bits in each byte. */
class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  number(): number {
    for (let number = 0, shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  take(size = this.bytes.length - this.at): Uint8Array {
    return this.bytes.subarray(this.at, (this.at += size));
  }
}

function numberBytes(number: number): number[] {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...numberBytes(number >> 7)];
}

function nameBytes(name: string): number[] {
  return [name.length, ...new TextEncoder().encode(name)];
}

function entriesToAdd(): Map<Section, number[]> {
  // A shared memory of 0 to 65,536 pages; and global 0, which is the stack pointer.
  const memory = [...nameBytes('env'), ...nameBytes('memory'), 2, 3, 0, ...numberBytes(65536)];
  return new Map([
    [Section.Imports, memory],
    [Section.Exports, [...nameBytes('stack'), 3, 0]],
  ]);
}

/** Each segment is a flag, `i32.const address end`, and its bytes. */
function readData(section: Reader): SharedCore['data'] {
  return Array.from({ length: section.number() }, () => {
    section.take(2);
    const address = section.number();
    section.take(1);
    return { address, bytes: section.take(section.number()).slice() };
  });
}

/** Rewrites and compiles the core. */
export async function compileShared(bytes: Uint8Array): Promise<SharedCore> {
  const additions = entriesToAdd();
  const whole = new Reader(new Uint8Array(bytes));
  const pieces: ArrayLike<number>[] = [whole.take(HEADER_SIZE)];
  let initialPages = 0;
  let data: SharedCore['data'] = [];
  while (whole.at < bytes.length) {
    const id: Section = whole.number();
    const section = new Reader(whole.take(whole.number()));
    const added = additions.get(id);
    if (id === Section.Memories) {
      section.take(2);
      initialPages = section.number();
    } else if (id === Section.Data) {
      data = readData(section);
    } else if (id !== Section.DataCount) {
      const head = added ? numberBytes(section.number() + 1) : [];
      const content = [head, section.take(), added ?? []];
      const size = content.reduce((sum, { length }) => sum + length, 0);
      pieces.push([id, ...numberBytes(size)], ...content);
    }
  }
  const code = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const piece of pieces) {
    code.set(piece, end);
    end += piece.length;
  }
  return { module: await WebAssembly.compile(code), initialPages, data };
}
