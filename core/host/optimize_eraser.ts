import type { Home } from "../home/home.ts";
import { withAddition } from "../learning/optimiser/addition.ts";
import { erasePrompts } from "../learning/optimiser/erase.ts";
import type { Erasing } from "./forget_erasers.ts";

/** For forgetting: erases additions and open attempts, also from the turns that were given one. Returns how many went. */
export function eraseAdditions({ store }: Home, erasing: Pick<Erasing, "has" | "exposures">): number {
  const { count, turns } = erasePrompts(store, erasing);
  const openings = store.all<{ id: number; entry: string; conversation: number }>(
    `SELECT e.id, entry, conversation FROM turns t
       JOIN turn_entries e ON e.id = (SELECT min(id) FROM turn_entries WHERE turn = t.id)
     WHERE t.id IN (SELECT value FROM json_each(?))`,
    JSON.stringify(turns),
  );
  for (const { id, entry, conversation } of openings) {
    store.run(
      "UPDATE turn_entries SET entry = ? WHERE id = ?",
      JSON.stringify(withAddition(JSON.parse(entry), "")),
      id,
    );
    store.run("UPDATE conversations SET revision = revision + 1 WHERE id = ?", conversation);
  }
  return count;
}
