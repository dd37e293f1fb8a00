// Counts the bytes of a load, which reads as done only when it is.

/** The bytes of a load so far. `loaded` is below `total` in every report but the last. */
export interface LoadProgress {
  /** The bytes that have arrived, after any decompression. */
  loaded: number;
  /** The bytes expected of the files found so far; an estimate while a size is unknown. */
  total: number;
}

/** The size at which a file of unknown length reads as half done. */
const HALFWAY = 65536;

/** One file's share of a load's progress. */
export class FileProgress {
  /** The size that the file is said to have; 0 if that is unknown. */
  length = 0;
  private size = 0;
  private expected = 0;

  constructor(private readonly load: LoadProgress) {
    this.advance(0);
  }

  /** Counts bytes that have arrived. */
  advance(bytes: number): void {
    const size = (this.size += bytes);
    this.load.loaded += bytes;
    // The estimate keeps ahead, by a share that shrinks, so a bar moves on and never fills.
    const estimate = size + Math.ceil(Math.sqrt(size * HALFWAY));
    this.expect(Math.max(1, size <= this.length ? this.length : estimate));
  }

  /** Notes that no more will come. */
  end(): void {
    this.expect(this.size);
  }

  private expect(bytes: number): void {
    this.load.total += bytes - this.expected;
    this.expected = bytes;
  }
}
