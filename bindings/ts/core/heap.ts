// Typed views of one wasm memory.

/** Views of a whole memory. Any call that allocates may replace them, so never keep one across it. */
export class Heap {
  buffer = new ArrayBuffer(0);
  u8 = new Uint8Array(0);
  i8 = new Int8Array(0);
  u16 = new Uint16Array(0);
  i16 = new Int16Array(0);
  u32 = new Uint32Array(0);
  i32 = new Int32Array(0);
  f32 = new Float32Array(0);
  f64 = new Float64Array(0);
  /** Changes whenever typed arrays made earlier must be made again. */
  epoch = 0;

  protected view(buffer: ArrayBuffer): void {
    this.buffer = buffer;
    this.u8 = new Uint8Array(buffer);
    this.i8 = new Int8Array(buffer);
    this.u16 = new Uint16Array(buffer);
    this.i16 = new Int16Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
    this.epoch++;
  }

  /** Makes these views again, after the memory has grown. */
  refresh(memory: WebAssembly.Memory): void {
    this.view(memory.buffer);
  }

  /** Empties every typed array over an unshared memory, as growing does. */
  detach(memory: WebAssembly.Memory): void {
    memory.grow(0);
    this.refresh(memory);
  }

  /** Reads a 32-bit count, id or pointer. All of them are below 2^31. */
  word(address: number): number {
    return this.i32[address >> 2];
  }

  /** Writes a 32-bit word. The value is computed first, so it may come from a call that allocates. */
  setWord(address: number, value: number): void {
    this.i32[address >> 2] = value;
  }

  /** Reads a double or a handle. */
  double(address: number): number {
    return this.f64[address >> 3];
  }

  /** Writes a double or a handle. */
  setDouble(address: number, value: number): void {
    this.f64[address >> 3] = value;
  }
}
