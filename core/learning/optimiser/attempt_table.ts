/** An attempt's progress, stored step by step so that it can go on another night. */
import type { Origin } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { originId } from "../../memory/origins.ts";
import type { Sample } from "./samples.ts";
import type { SearchNotes } from "./search.ts";
import type { Pair } from "./verdict.ts";

/** `withdrawn` is by a rollback or by forgetting. */
export type Outcome = "adopted" | "unusable_replies" | "nothing_found" | "no_better" | "unsafe" | "withdrawn";

export interface Attempt {
  id: number;
  domain: string;
  origin: number;
  /** `SearchNotes` as JSON, until there is a finalist. */
  search: string | null;
  finalist: string | null;
  trial: number | null;
  safetyPassed: number;
}

/** Ends work on an attempt that was withdrawn while a model was answering, so that it writes nothing back. */
export class Withdrawn extends Error {}

export function openAttempt(store: Store, domain: string): Attempt | undefined {
  return store.get(
    `SELECT id, domain, origin, search, finalist, trial, safety_passed AS safetyPassed FROM prompt_attempts
     WHERE domain = ? AND outcome IS NULL`,
    domain,
  );
}

export interface Start {
  domain: string;
  origin: Origin;
  newestTurn: number;
  notes: SearchNotes;
  conversations: number[];
  /** The attempt behind the present addition. */
  buildsOn?: number;
}

export function startAttempt(store: Store, start: Start, now: number): Attempt {
  return store.transaction(() => {
    const id = store.insert(
      "INSERT INTO prompt_attempts (domain, origin, newest_turn, search, started_at) VALUES (?, ?, ?, ?, ?)",
      ...[start.domain, originId(store, start.origin), start.newestTurn, JSON.stringify(start.notes), now],
    );
    store.run(
      `INSERT INTO prompt_sources SELECT ?1, value FROM json_each(?2)
       UNION SELECT ?1, conversation FROM prompt_sources WHERE attempt = ?3`,
      ...[id, JSON.stringify(start.conversations), start.buildsOn],
    );
    return openAttempt(store, start.domain)!;
  });
}

/** The newest turn that the last attempt knew of, and how many attempts there have been since one was adopted. */
export function pastAttempts(store: Store, domain: string): { newestTurn: number; failures: number } {
  return store.get(
    `SELECT coalesce(max(newest_turn), 0) AS newestTurn, count(*) FILTER (WHERE id > (
       SELECT coalesce(max(id), 0) FROM prompt_attempts WHERE domain = ?1 AND outcome = 'adopted'
     )) AS failures FROM prompt_attempts WHERE domain = ?1`,
    domain,
  )!;
}

/** Those with an open attempt, and then those that have waited longest, so that a short budget starves none. */
export function inTurn(store: Store, domains: string[]): string[] {
  const isOpen = (domain: string): number => openAttempt(store, domain) ? 1 : 0;
  const last = (domain: string): number =>
    store.value("SELECT max(id) FROM prompt_attempts WHERE domain = ?", domain) ?? 0;
  return domains.toSorted((a, b) => isOpen(b) - isOpen(a) || last(a) - last(b));
}

export function checkOpen(store: Store, attempt: number): void {
  if (store.value("SELECT outcome FROM prompt_attempts WHERE id = ?", attempt)) throw new Withdrawn();
}

function change(store: Store, attempt: number, set: string, ...values: (string | number)[]): void {
  if (!store.run(`UPDATE prompt_attempts SET ${set} WHERE id = ? AND outcome IS NULL`, ...values, attempt)) {
    throw new Withdrawn();
  }
}

export function saveSearch(store: Store, attempt: number, notes: SearchNotes): void {
  change(store, attempt, "search = ?", JSON.stringify(notes));
}

/** Spends the trial's share of the allowed error, before any held-out turn is looked at. */
export function startTrial(store: Store, attempt: number, finalist: string): void {
  const next = "(SELECT coalesce(max(trial), 0) + 1 FROM prompt_attempts)";
  change(store, attempt, `search = NULL, finalist = ?, trial = ${next}`, finalist);
}

export function saveSafety(store: Store, attempt: number, passed: number): void {
  change(store, attempt, "safety_passed = ?", passed);
}

export function closeAttempt(store: Store, attempt: number, outcome: Outcome): void {
  change(store, attempt, "search = NULL, finalist = NULL, outcome = ?", outcome);
}

/** The conversations that any of the domain's trials has used. */
export function spentConversations(store: Store, domain: string): Set<number> {
  const rows = store.all<{ conversation: number }>(
    "SELECT DISTINCT conversation FROM prompt_pairs JOIN prompt_attempts a ON a.id = attempt WHERE domain = ?",
    domain,
  );
  return new Set(rows.map(({ conversation }) => conversation));
}

export function queuePairs(store: Store, attempt: number, samples: Sample[]): void {
  store.transaction(() => {
    for (const { turn, conversation } of samples) {
      store.run("INSERT INTO prompt_pairs (attempt, turn, conversation) VALUES (?, ?, ?)", attempt, turn, conversation);
    }
  });
}

export function nextQueuedTurn(store: Store, attempt: number): number | undefined {
  return store.value("SELECT turn FROM prompt_pairs WHERE attempt = ? AND NOT done", attempt);
}

/** Without scores, the pair is dropped. */
export function savePair(
  store: Store,
  attempt: number,
  turn: number,
  scores?: [present: number, candidate: number],
): void {
  store.run(
    "UPDATE prompt_pairs SET done = 1, present = ?, candidate = ? WHERE attempt = ? AND turn = ?",
    ...[scores?.[0], scores?.[1], attempt, turn],
  );
}

export function pairsOf(store: Store, attempt: number): Pair[] {
  return store.all("SELECT conversation, present, candidate FROM prompt_pairs WHERE attempt = ? AND done", attempt);
}
