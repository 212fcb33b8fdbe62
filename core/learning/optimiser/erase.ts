import { FORGOTTEN, holdsText, type TextTest } from "../../home/erasing.ts";
import type { Store } from "../../home/store.ts";
import { closeAttempt } from "./attempt_table.ts";

interface Erasing {
  has: TextTest;
  /** The conversations whose model was shown the words. */
  exposures: { conversation: number }[];
}

/**
 * Erases every addition and unfinished attempt that has the words. One that was written from a conversation that had
 * them goes too, since it may put them another way. Returns how many went, and the turns that were given one.
 */
export function erasePrompts(store: Store, { has, exposures }: Erasing): { count: number; turns: number[] } {
  const exposed = new Set(
    store.all<{ attempt: number }>(
      "SELECT attempt FROM prompt_sources WHERE conversation IN (SELECT value FROM json_each(?))",
      JSON.stringify(exposures.map(({ conversation }) => conversation)),
    ).map(({ attempt }) => attempt),
  );
  const versions = store.all<{ attempt: number; domain: string; version: number; replaces: number; text: string }>(
    "SELECT attempt, domain, version, replaces, text FROM prompt_versions WHERE state <> 'forgotten' ORDER BY attempt",
  );
  const gone: typeof versions = [];
  for (const each of versions) {
    const inherits = gone.some(({ domain, version }) => domain === each.domain && version === each.replaces);
    if (inherits || exposed.has(each.attempt) || has(each.text)) gone.push(each);
  }
  for (const { attempt } of gone) {
    store.run("UPDATE prompt_versions SET text = ?, state = 'forgotten' WHERE attempt = ?", FORGOTTEN, attempt);
  }
  const attempts = store.all<{ id: number; domain: string; search: string | null; finalist: string | null }>(
    "SELECT id, domain, search, finalist FROM prompt_attempts WHERE outcome IS NULL",
  ).filter(({ id, domain, search, finalist }) =>
    exposed.has(id) || gone.some((each) => each.domain === domain) ||
    holdsText([JSON.parse(search ?? "null"), finalist], has)
  );
  for (const { id } of attempts) closeAttempt(store, id, "withdrawn");
  const turns = gone.flatMap(({ domain, version }) =>
    store.all<{ turn: number }>("SELECT turn FROM interactions WHERE domain = ? AND addition = ?", domain, version)
  ).map(({ turn }) => turn);
  return { count: gone.length + attempts.length, turns };
}
