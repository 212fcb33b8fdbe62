/** Which memories have been forgotten. It is for work that read one before it went, and is about to write. */
import type { Store } from "../../home/store.ts";
import { parseMemoryId } from "../memory_id.ts";
import { unbarred } from "./barred_notes.ts";

export function markForgotten(store: Store, ids: string[]): void {
  for (const id of ids) store.run("INSERT OR IGNORE INTO forgotten VALUES (?)", id);
}

/** A note can be forgotten in part, so give the `text` that was read of one. */
export function isForgotten(store: Store, id: string, text?: string): boolean {
  const { kind, row } = parseMemoryId(id);
  if (kind === "note" && text && unbarred(store, row, text) !== text) return true;
  return store.value("SELECT 1 FROM forgotten WHERE memory = ?", id) === 1;
}
