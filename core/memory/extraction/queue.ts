/** What is yet to be extracted. Triggers fill the queue, and erasing a message or a note takes it out. */
import type { Store } from "../../home/store.ts";
import { HOUR } from "../../home/time.ts";
import type { ChatModel } from "../../models/chat.ts";

export interface Entry {
  id: number;
  message: number | null;
  note: number | null;
  thread: number | null;
  done: number;
  batchLimit: number | null;
}

/** Whose entries to take. */
export interface Taker {
  model: Pick<ChatModel, "name" | "hosted">;
  /** Leaves the conversations and notes that have been active since then. */
  quietSince?: number;
}

/** A group may never go quiet. */
const LONGEST_WAIT = 6 * HOUR;

const ENTRY = "SELECT id, message, note, thread, done, batch_limit AS batchLimit FROM extraction_queue q";

const SENSITIVE = `EXISTS (SELECT 1 FROM origins WHERE privacy = 'sensitive' AND id = iif(q.note IS NULL,
  (SELECT origin FROM messages WHERE id = q.message), (SELECT origin FROM passages WHERE note = q.note LIMIT 1)))`;

/** Here and below, ?1 is whether the model is hosted and ?2 is its name. */
const MAY_READ = `(NOT ?1 OR allowed IN ('*', ?2) AND NOT ${SENSITIVE})`;
const NEEDS_A_YES = `(?1 AND allowed NOT IN ('*', ?2) AND NOT ${SENSITIVE})`;

/** In the middle of a rebuild, a note has no passages for a while. */
const INDEXED = `(q.note IS NULL OR EXISTS (SELECT 1 FROM passages WHERE note = q.note)
  OR (SELECT stamp FROM notes WHERE id = q.note) <> '')`;

const QUIET = `(?3 IS NULL OR iif(q.note IS NULL, queued_at < ?3 - ${LONGEST_WAIT}
  OR thread NOT IN (SELECT thread FROM conversations WHERE current AND active_at > ?3), queued_at <= ?3))`;

/** The oldest that may be taken. Chats go first, so that a large import holds none of them up. */
export function nextEntry(store: Store, { model: { hosted, name }, quietSince }: Taker): Entry | undefined {
  const among = (those: string): Entry | undefined =>
    store.get(
      `${ENTRY} WHERE ${those} AND ${MAY_READ} AND ${INDEXED} AND ${QUIET} ORDER BY id LIMIT 1`,
      ...[hosted, name, quietSince],
    );
  return among("allowed = '*'") ?? among(hosted ? "allowed = ?2" : "TRUE");
}

/** From `first` on, the entries of its conversation that have its origin, and are the owner's only if it is. */
export function entriesLike(store: Store, first: Entry, { hosted, name }: Taker["model"], limit: number): Entry[] {
  const kind = (message: string): string => `(SELECT origin, role FROM messages WHERE id = ${message})`;
  return store.all(
    `${ENTRY} INDEXED BY extraction_queue_by_thread
     WHERE thread = ?3 AND id >= ?4 AND ${kind("q.message")} = ${kind("?5")} AND ${MAY_READ} ORDER BY id LIMIT ?6`,
    ...[hosted, name, first.thread, first.id, first.message, limit],
  );
}

export function isQueued(store: Store, entry: number): boolean {
  return store.value("SELECT 1 FROM extraction_queue WHERE id = ?", entry) === 1;
}

/** Records how far an entry has been read. Without `done`, to its end. */
export function advance(store: Store, entry: number, done?: number): void {
  if (done === undefined) store.run("DELETE FROM extraction_queue WHERE id = ?", entry);
  else store.run("UPDATE extraction_queue SET done = ?, batch_limit = NULL WHERE id = ?", done, entry);
}

export function limitBatches(store: Store, entry: number, passages: number): void {
  store.run("UPDATE extraction_queue SET batch_limit = ? WHERE id = ?", passages, entry);
}

/** Notes down the entry's next passage, which the caller then advances past. */
export function setAside(store: Store, entry: number): void {
  store.run(
    "INSERT INTO extraction_set_aside SELECT message, note, thread, done, allowed FROM extraction_queue WHERE id = ?",
    entry,
  );
}

/** A note may have changed since its yes, and so needs another. */
export function requeueSetAside(store: Store): void {
  store.transaction(() =>
    store.exec(
      `REPLACE INTO extraction_queue (message, note, thread, done, allowed, queued_at)
         SELECT message, note, thread, min(done), iif(note IS NULL, allowed, ''), 0 FROM extraction_set_aside
         GROUP BY message, note ORDER BY message, note;
       DELETE FROM extraction_set_aside`,
    )
  );
}

/** In messages and notes, but for `setAside`, which is in passages. */
export interface Backlog {
  waiting: number;
  /** Of those waiting, the notes and imported messages that this hosted model has no leave to read. */
  needingYes: number;
  /** Of those waiting, the ones that only a local model may read. */
  needingLocalModel: number;
  setAside: number;
}

export function backlogFor(store: Store, model?: Taker["model"]): Backlog {
  return store.get(
    `SELECT count(*) AS waiting, total(${NEEDS_A_YES}) AS needingYes, total(?1 AND ${SENSITIVE}) AS needingLocalModel,
       (SELECT count(*) FROM extraction_set_aside) AS setAside FROM extraction_queue q`,
    ...[model?.hosted ?? false, model?.name ?? ""],
  )!;
}

/** What needs a yes of one note, or of one side of one conversation. */
export interface Unagreed {
  isNote: number;
  entries: number;
  bytes: number;
  lastId: number;
}

export function unagreed(store: Store, { hosted, name }: Taker["model"]): Iterable<Unagreed> {
  return store.iterate(
    `SELECT q.note IS NOT NULL AS isNote, count(*) AS entries, max(q.id) AS lastId,
       total(coalesce(octet_length(m.text) - done, (SELECT total(octet_length(text)) FROM passages p
         JOIN excerpts ON passage = p.id WHERE p.note = q.note AND p.id > done))) AS bytes
     FROM extraction_queue q LEFT JOIN messages m ON m.id = q.message
     WHERE ${NEEDS_A_YES} AND ${INDEXED} GROUP BY q.thread, q.note, role`,
    ...[hosted, name],
  );
}

/** Entries to a commit, few enough that other writers hardly wait. */
const AGREED_AT_ONCE = 20_000;

/** Lets a hosted model read what was queued up to `lastId`, and nothing that came or changed later. */
export function agreeUpTo(store: Store, { hosted, name }: Taker["model"], lastId: number): void {
  for (let after = 0; after < lastId; after += AGREED_AT_ONCE) {
    store.run(
      `UPDATE extraction_queue AS q SET allowed = ?2 WHERE id > ?3 AND id <= ?4 AND ${NEEDS_A_YES} AND ${INDEXED}`,
      ...[hosted, name, after, Math.min(lastId, after + AGREED_AT_ONCE)],
    );
  }
}
