/** Facts that cannot both be true, and that no change over time explains. Only the owner settles one. */
import { BadInput } from "../../home/errors.ts";
import { memoryId } from "../memory_id.ts";
import { setRivals } from "./fact_table.ts";
import type { Fact, Facts } from "./facts.ts";

/** Each conflict once, as the facts that are in it. */
export function openConflicts(facts: Facts): Fact[][] {
  const seen = new Set<number>();
  const conflicts: Fact[][] = [];
  for (const fact of facts.all()) {
    if (fact.disputedBy.length === 0 || seen.has(fact.id)) continue;
    const ids = [fact.id, ...fact.disputedBy].sort((a, b) => a - b);
    for (const id of ids) seen.add(id);
    conflicts.push(ids.map((id) => facts.get(id)!));
  }
  return conflicts;
}

function rivalsOf(facts: Facts, id: number): number[] {
  const rivals = facts.get(id)?.disputedBy ?? [];
  if (rivals.length > 0) return rivals;
  throw new BadInput(`${memoryId("fact", id)} is in no conflict. \`deus memory conflicts\` lists those that are.`);
}

/** This one is right. Its rivals are kept as what the owner has called wrong, and their ids are returned. */
export function keepFact(facts: Facts, id: number, now: number): number[] {
  const rivals = rivalsOf(facts, id);
  facts.store.run(
    "UPDATE facts SET rejected_at = ? WHERE id IN (SELECT value FROM json_each(?))",
    ...[now, JSON.stringify(rivals)],
  );
  return rivals;
}

/** This one and its rivals are true together. Returns their ids. */
export function keepAll(facts: Facts, id: number, now: number): number[] {
  const ids = [id, ...rivalsOf(facts, id)];
  facts.store.transaction(() =>
    ids.forEach((a, i) => ids.slice(0, i).forEach((b) => setRivals(facts.store, a, b, false, now)))
  );
  return ids;
}
