import { Store } from "../../home/store.ts";
import type { Imported } from "./format.ts";

export interface StagedConversation {
  id: number;
  /** The absolute path of its file. */
  source: string;
  title?: string;
  anonymous?: boolean;
}

export interface Staged extends Pick<Imported, "ref" | "key" | "role" | "speaker" | "privacy" | "time" | "text"> {
  /** In an anonymous conversation, how many earlier messages have the same key. */
  repeat: number;
  /** As JSON. */
  exported: string | null;
}

/**
 * Holds messages on disk while their files are read, so that a fault on the last line leaves nothing half imported, a
 * huge file needs little memory, and each conversation comes out whole and in order.
 */
export class Staging implements Disposable {
  readonly #store = new Store("");
  readonly #conversations = new Map<string, StagedConversation & { start: number }>();
  count = 0;

  constructor() {
    this.#store.exec(`
      PRAGMA journal_mode = OFF;
      CREATE TABLE staged (conversation, anonymous, rank, ref, key, role, speaker, privacy, time, text, exported);
      CREATE INDEX in_order ON staged (conversation, rank);
      CREATE INDEX alike ON staged (conversation, key) WHERE anonymous;
      BEGIN`);
  }

  /** `file` tells apart the readings of files, which may name their conversations alike. */
  add(file: number, source: string, message: Imported): void {
    const { title, anonymous, rank, ref, key, role, speaker, privacy, time, text, exported } = message;
    const conversation = this.#conversations.getOrInsertComputed(
      `${file} ${message.conversation}`,
      () => ({ id: this.#conversations.size, source, title, anonymous, start: time }),
    );
    conversation.start = Math.min(conversation.start, time);
    this.#store.run(
      "INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...[conversation.id, anonymous, rank, ref, key, role, speaker, privacy, time, text, JSON.stringify(exported)],
    );
    this.count++;
  }

  /** Oldest first. */
  conversations(): StagedConversation[] {
    return [...this.#conversations.values()].sort((a, b) => a.start - b.start);
  }

  messagesOf({ id }: StagedConversation): Iterable<Staged> {
    return this.#store.iterate(
      `SELECT *, (
         SELECT count(*) FROM staged WHERE anonymous AND conversation = s.conversation AND key = s.key AND rowid < s.rowid
       ) AS repeat FROM staged s WHERE conversation = ? ORDER BY rank, rowid`,
      id,
    );
  }

  /** Those who said the most come first. */
  speakers(): string[] {
    return this.#store.all<Staged>("SELECT speaker FROM staged GROUP BY 1 ORDER BY count(*) DESC, 1")
      .map(({ speaker }) => speaker);
  }

  [Symbol.dispose](): void {
    this.#store[Symbol.dispose]();
  }
}
