/** Deleted rows linger in three places that `secure_delete` does not reach. None of these steps needs their words. */
import { giveWay } from "./erasing.ts";
import type { Store } from "./store.ts";

const KEYS_AT_ONCE = 200;
/** About a tenth of a second of merging. */
const PAGES_AT_ONCE = 500;
/** Long enough for a writer that is waiting for the lock to wake up and take it. */
const WRITERS_TURN_MS = 25;
/** A row that no passage or fact has, with a word that no text gives. */
const SPARE = { row: 0n, word: "\uf8ff" };

/**
 * An FTS5 index files each of its pages under the start of the page's first word, and keeps that key when the word is
 * deleted. Returns whether any key is the start of no word in the index.
 */
export async function hasStaleKey(store: Store, index: string): Promise<boolean> {
  store.exec(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.${index}_terms USING fts5vocab (main, ${index}, instance)`);
  const keys = store.all<{ key: Uint8Array }>(`SELECT substr(term, 2) AS key FROM ${index}_idx WHERE length(term) > 1`);
  for (const [i, { key }] of keys.entries()) {
    const isLive = store.value(
      `SELECT substr(CAST(term AS BLOB), 1, length(?1)) = ?1 FROM ${index}_terms WHERE term >= CAST(?1 AS TEXT) LIMIT 1`,
      key,
    );
    if (!isLive) return true;
    if (i % KEYS_AT_ONCE === KEYS_AT_ONCE - 1) await giveWay();
  }
  return false;
}

/** If a deleted word is still a key, merges the index into new pages, in short transactions. */
export async function renewKeys(store: Store, index: string): Promise<void> {
  function setSpare(present: boolean): void {
    const isThere = store.value(`SELECT 1 FROM ${index} WHERE ${index} MATCH ? AND rowid = ?`, SPARE.word, SPARE.row);
    if (Boolean(isThere) === present) return;
    store.run(
      `INSERT INTO ${index} (${index}, rowid, text) VALUES (?, ?, ?)`,
      ...[present ? undefined : "delete", SPARE.row, SPARE.word],
    );
  }
  /** Returns whether there was work to do. A negative number starts a merge of everything. */
  function merge(pages: number): boolean {
    const before = store.value("SELECT total_changes()")!;
    store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ?)`, BigInt(pages));
    return store.value("SELECT total_changes()")! - before > 1;
  }
  if (!await hasStaleKey(store, index)) return;
  // An index that is in one piece is not merged, so it is given a second.
  setSpare(false);
  setSpare(true);
  for (let pages = -PAGES_AT_ONCE; merge(pages); pages = PAGES_AT_ONCE) await giveWay(WRITERS_TURN_MS);
  setSpare(false);
}

/** Rewriting more than this would hold up every writer for more than about two seconds. */
const QUICK_VACUUM_BYTES = 100_000_000;

export function isQuickToVacuum(store: Store): boolean {
  return store.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")! <= QUICK_VACUUM_BYTES;
}

/** A row that SQLite once moved to another page can leave a copy in the old page's free space. Only this clears it. */
export function vacuum(store: Store): void {
  store.exec("VACUUM");
}

const ATTEMPT_MS = 50;

/** Empties the write-ahead log. Returns false if another process kept on reading for all of `patienceMs`. */
export async function emptyLog(store: Store, patienceMs: number): Promise<boolean> {
  const usual = store.value("PRAGMA busy_timeout")!;
  for (let waited = 0;; waited += 2 * ATTEMPT_MS) {
    store.exec(`PRAGMA busy_timeout = ${ATTEMPT_MS}`);
    try {
      if (store.value("PRAGMA wal_checkpoint(TRUNCATE)") === 0) return true;
    } finally {
      store.exec(`PRAGMA busy_timeout = ${usual}`);
    }
    if (waited >= patienceMs) return false;
    await giveWay(ATTEMPT_MS);
  }
}
