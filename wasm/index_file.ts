/** An index file is a header of JSON padded to a fixed size, then the records and the links as they lie in memory. */

const HEADER_BYTES = 1024;
const FORMAT = "deus-hnsw-2";

export interface Header {
  dimensions: number;
  /** Deleted records included. */
  count: number;
  deleted: number;
  lastId: number;
  recordsChecksum: string;
  linksChecksum: string;
  /** The saver's own note of how far the file is up to date. */
  label: string;
}

export class DamagedIndex extends Error {}

export class IndexFile implements Disposable {
  readonly header: Header;
  readonly #file: Deno.FsFile;

  constructor(readonly path: string) {
    this.#file = Deno.openSync(path);
    try {
      const bytes = new Uint8Array(HEADER_BYTES);
      this.read(bytes);
      const [format, json, check] = new TextDecoder().decode(bytes).split("\n");
      if (format !== FORMAT || check !== hash(json ?? "")) throw this.damaged();
      this.header = JSON.parse(json);
    } catch (error) {
      this.#file.close();
      throw error;
    }
  }

  /** Fills `target` with the next bytes. */
  read(target: Uint8Array): void {
    for (let filled = 0; filled < target.length;) {
      const length = this.#file.readSync(target.subarray(filled));
      if (!length) throw this.damaged();
      filled += length;
    }
  }

  damaged(): DamagedIndex {
    return new DamagedIndex(`${this.path} is damaged`);
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** Where a save is written first, and so what one that was cut off leaves behind. */
export function draftOf(path: string): string {
  return `${path}.draft`;
}

/** Replaces the file all at once, so that a reader sees the old one or the new one. Savers must take turns. */
export function writeIndexFile(path: string, header: Header, records: Uint8Array, links: Uint8Array): void {
  const json = JSON.stringify(header);
  const head = new Uint8Array(HEADER_BYTES);
  head.set(new TextEncoder().encode(`${FORMAT}\n${json}\n${hash(json)}\n`));
  const draft = draftOf(path);
  {
    using file = Deno.openSync(draft, { write: true, create: true, truncate: true, mode: 0o600 });
    for (const part of [head, records, links]) {
      for (let written = 0; written < part.length;) written += file.writeSync(part.subarray(written));
    }
    file.syncSync();
  }
  Deno.renameSync(draft, path);
}

function hash(text: string): string {
  return String([...text].reduce((sum, character) => Math.imul(sum, 31) + character.charCodeAt(0) >>> 0, 0));
}
