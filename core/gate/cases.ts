/** Pauses that share a trigger, a type and a target are one case, so that a loop of them reads as one matter. */
import { FORGOTTEN, type TextTest } from "../home/erasing.ts";
import type { Store } from "../home/store.ts";
import { DAY } from "../home/time.ts";
import { hashOf } from "./ledger.ts";

export type CaseStatus = "open" | "overridden" | "resolved" | "expired";

export interface Matter {
  trigger_type: string;
  action_type: string;
  target: string;
}

export interface Case extends Matter {
  case_id: string;
  status: CaseStatus;
  occurrences: number;
  first_seen_at: string;
  last_seen_at: string;
}

/** An open case that does not come up again for this long has expired. */
const EXPIRES_MS = 7 * DAY;

export function caseIdOf({ trigger_type, action_type, target }: Matter): string {
  return `c${hashOf(JSON.stringify([trigger_type, action_type, target])).slice(0, 12)}`;
}

/** A pause opens its case, or opens it again. */
export function openCase(store: Store, id: string, { trigger_type, action_type, target }: Matter, now: number): void {
  store.run(
    `INSERT INTO cases (id, trigger_type, action_type, target, status, occurrences, first_seen, last_seen)
     VALUES (?1, ?2, ?3, ?4, 'open', 1, ?5, ?5)
     ON CONFLICT DO UPDATE SET status = 'open', occurrences = occurrences + 1, last_seen = ?5`,
    ...[id, trigger_type, action_type, target, now],
  );
}

export function closeCase(store: Store, id: string, status: Exclude<CaseStatus, "open">): void {
  store.run("UPDATE cases SET status = ? WHERE id = ?", status, id);
}

/** The latest first. */
export function listCases(store: Store, now: number, limit: number): Case[] {
  const iso = (column: string): string => `strftime('%Y-%m-%dT%H:%M:%fZ', ${column} / 1000.0, 'unixepoch')`;
  return store.all(
    `SELECT id AS case_id, iif(status = 'open' AND last_seen < ?, 'expired', status) AS status, trigger_type,
       action_type, target, occurrences, ${iso("first_seen")} AS first_seen_at, ${iso("last_seen")} AS last_seen_at
     FROM cases ORDER BY last_seen DESC LIMIT ?`,
    ...[now - EXPIRES_MS, limit],
  );
}

export function eraseCases(store: Store, has: TextTest): number {
  const cases = store.all<{ id: string; target: string }>("SELECT id, target FROM cases").filter(({ target }) =>
    has(target)
  );
  for (const { id } of cases) store.run("UPDATE cases SET target = ? WHERE id = ?", FORGOTTEN, id);
  return cases.length;
}
