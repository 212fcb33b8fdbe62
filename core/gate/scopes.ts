/** What the owner has said "always" to. A scope holds only in the chat that it was given for. */
import type { TextTest } from "../home/erasing.ts";
import type { Store } from "../home/store.ts";
import type { Scope } from "./policy.ts";

export interface StoredScope extends Scope {
  id: string;
  chat: string;
}

export function addScope(store: Store, chat: string, { tool, effect, target }: Scope): void {
  store.run(
    "INSERT OR IGNORE INTO scopes (chat, tool, effect, target) VALUES (?, ?, ?, ?)",
    chat,
    tool,
    effect,
    target,
  );
}

/** Those of one chat, or of all. */
export function listScopes(store: Store, chat?: string): StoredScope[] {
  return store.all(
    "SELECT 's' || id AS id, chat, tool, effect, target FROM scopes WHERE chat = coalesce(?, chat)",
    chat,
  );
}

export function removeScope(store: Store, id: string): StoredScope | undefined {
  return store.get(
    "DELETE FROM scopes WHERE 's' || id = lower(?) RETURNING 's' || id AS id, chat, tool, effect, target",
    id,
  );
}

export function eraseScopes(store: Store, has: TextTest): number {
  return listScopes(store).filter(({ target }) => has(target)).map(({ id }) => removeScope(store, id)).length;
}
