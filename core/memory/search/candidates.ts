/** The passages that a search weighs closely, with all that ranking needs to know of them. */
import type { Quantized } from "../../../wasm/record.ts";
import type { Store } from "../../home/store.ts";
import type { Role } from "../messages.ts";
import type { PassageText } from "../passages.ts";
import { IN_SCOPE, type Scope, scopeValues } from "./scope.ts";

export interface Passage extends PassageText {
  id: number;
  time: number;
  vector: Quantized | null;
  note: number | null;
  message: number | null;
  thread: number | null;
  position: number | null;
  role: Role | null;
}

const COLUMNS = `p.id, p.time, p.note, p.message, m.thread, m.position, m.role, v.vector,
  coalesce(e.label, m.speaker) AS label, coalesce(e.text, m.text) AS text`;
const DETAILS = "LEFT JOIN excerpts e ON e.passage = p.id LEFT JOIN vectors v ON v.passage = p.id";

/** Whatever found them, only those that SQLite says are in scope come back. */
export function loadPassages(store: Store, ids: number[], scope: Scope): Passage[] {
  return store.all(
    `SELECT ${COLUMNS} FROM json_each(?) j CROSS JOIN passages p ON p.id = j.value
       LEFT JOIN messages m ON m.id = p.message ${DETAILS} WHERE ${IN_SCOPE}`,
    ...[JSON.stringify(ids), ...scopeValues(scope)],
  );
}

/** The first passage of the message at each of these places. */
export function loadMessagesAt(store: Store, places: [thread: number, position: number][], scope: Scope): Passage[] {
  return store.all(
    `SELECT ${COLUMNS} FROM json_each(?) j CROSS JOIN messages m ON m.thread = j.value ->> 0 AND m.position = j.value ->> 1
       CROSS JOIN passages p ON p.id = (SELECT min(id) FROM passages WHERE message = m.id) ${DETAILS} WHERE ${IN_SCOPE}`,
    ...[JSON.stringify(places), ...scopeValues(scope)],
  );
}

/** The first two passages of each of these notes: often its properties, and then its text. */
export function loadOpenings(store: Store, notes: number[], scope: Scope): Passage[] {
  const ids = notes.flatMap((note) => store.all<Passage>("SELECT id FROM passages WHERE note = ? LIMIT 2", note));
  return loadPassages(store, ids.map(({ id }) => id), scope);
}
