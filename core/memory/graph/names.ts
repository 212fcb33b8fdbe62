/** An entity is a name, together with the other names that facts and notes give it. */
import type { Store } from "../../home/store.ts";
import { ALIAS, THE_OWNER } from "../facts/claim.ts";
import { wordsOf } from "../words.ts";

/** The same for "the Halden Labs" and "halden labs". A name without a word in it stays as it is. */
export function keyOf(name: string): string {
  return wordsOf(name).join(" ").replace(/^(the|an?) /, "") || name.trim();
}

export const OWNER_KEY: string = keyOf(THE_OWNER);

/** Nobody has more names than this, and a chain of careless aliases must not join everything. */
const MAX_NAMES = 16;

/** Every key of the entity, in order. Only trusted aliases count, and only those from `origins`, a JSON list. */
export function keysOfEntity(store: Store, key: string, origins: string, knownAt = Infinity): string[] {
  const alias = `attribute = '${ALIAS}' AND is_relation AND trusted AND NOT negated AND rejected_at IS NULL
    AND origin IN (SELECT value FROM json_each(?2))
    AND EXISTS (SELECT 1 FROM statements WHERE fact = facts.id AND learned_at <= ?3)`;
  const keys = new Set([key]);
  for (const each of keys) {
    const others = store.all<{ key: string }>(
      `SELECT value AS key FROM facts WHERE subject = ?1 AND ${alias}
       UNION SELECT subject FROM facts WHERE value = ?1 AND ${alias}
       UNION SELECT b.key FROM note_names a JOIN note_names b USING (note)
         WHERE a.key = ?1 AND a.origin IN (SELECT value FROM json_each(?2)) LIMIT ${MAX_NAMES}`,
      ...[each, origins, knownAt],
    );
    for (const other of others) if (keys.size < MAX_NAMES) keys.add(other.key);
  }
  return [...keys].sort();
}
