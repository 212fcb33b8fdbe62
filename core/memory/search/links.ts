/** One hop along wikilinks, for a question that no single note accounts for: "what does the lead of Atlas drink?". */
import type { Store } from "../../home/store.ts";
import { linkedNotes } from "../graph/note_links.ts";
import { coverage, type Match } from "./match.ts";

const SEEDS = 2;
/** Links are read for this many notes, and of those that nothing else has found, this many are loaded. */
const MAX_LINKS = 100;
const MAX_LOADED = 8;

/** Marks the matches that are linked to the best of `found`, and returns those that it had to `load`. */
export function followLinks(
  store: Store,
  found: Match[],
  weights: number[],
  load: (notes: number[]) => Match[],
): Match[] {
  const loaded: Match[] = [];
  for (const seed of found.slice(0, SEEDS)) {
    const { note } = seed.passage;
    if (note === null || !seed.held || coverage(~seed.held, weights) === 0) continue;
    const linked = new Set(linkedNotes(store, note, MAX_LINKS));
    const absent = linked.difference(new Set([...found, ...loaded].map(({ passage }) => passage.note)));
    if (absent.size > 0) loaded.push(...load([...absent].slice(0, MAX_LOADED)));
    for (const match of [...found, ...loaded]) if (linked.has(match.passage.note!)) match.linkedFrom ??= seed;
  }
  return loaded;
}
