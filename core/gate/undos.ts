/** Calls that went ahead with only a notice, and that the owner can still take back. */
import type { TextTest } from "../home/erasing.ts";
import type { Store } from "../home/store.ts";

export interface Undo {
  tool: string;
  handle: string;
}

export function addUndo(store: Store, decision: string, { tool, handle }: Undo): void {
  store.run("INSERT INTO undos (decision, tool, handle) VALUES (?, ?, ?)", decision, tool, handle);
}

export function findUndo(store: Store, decision: string): Undo | undefined {
  return store.get("SELECT tool, handle FROM undos WHERE decision = ?", decision);
}

export function removeUndo(store: Store, decision: string): void {
  store.run("DELETE FROM undos WHERE decision = ?", decision);
}

/** Drops those that hold the words, or that would take back one of these `memories`. */
export function eraseUndos(store: Store, has: TextTest, memories: string[]): number {
  const undos = store.all<Undo & { decision: string }>("SELECT decision, handle FROM undos")
    .filter(({ handle }) => memories.includes(handle) || has(handle));
  for (const { decision } of undos) removeUndo(store, decision);
  return undos.length;
}
