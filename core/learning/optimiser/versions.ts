/** Every addition that was ever adopted, with its evidence. */
import { diffWords } from "diff";
import { appendToLedger } from "../../gate/ledger.ts";
import type { Home } from "../../home/home.ts";
import { canSee, type Origin, type Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { type OriginRow, toOrigin } from "../../memory/origins.ts";
import { type Attempt, closeAttempt, openAttempt } from "./attempt_table.ts";
import type { Evidence } from "./verdict.ts";

export interface Version {
  domain: string;
  version: number;
  /** The version that was in use before it. 0 is no addition. */
  replaces: number;
  attempt: number;
  origin: Origin;
  text: string;
  /** The highest `kept` version of a domain is in use. */
  state: "kept" | "rolled_back" | "forgotten";
  evidence: Evidence;
  adoptedAt: number;
}

/** Oldest first. */
export function listVersions(store: Store, viewer: Viewer, domain?: string): Version[] {
  return store.all<Omit<Version, "origin" | "evidence"> & OriginRow & { evidence: string }>(
    `SELECT domain, version, replaces, attempt, text, state, evidence, adopted_at AS adoptedAt, privacy, chat, trusted
     FROM prompt_versions JOIN origins o ON o.id = origin WHERE ?1 IS NULL OR domain = ?1 ORDER BY attempt`,
    domain,
  ).map(({ privacy, chat, trusted, evidence, ...rest }) => ({
    ...rest,
    origin: toOrigin({ privacy, chat, trusted }),
    evidence: JSON.parse(evidence),
  })).filter(({ origin }) => canSee(viewer, origin));
}

export function inUse(versions: Version[], domain: string): Version | undefined {
  return versions.findLast((each) => each.domain === domain && each.state === "kept");
}

/** All or nothing: the attempt ends, its finalist comes into use, and the ledger says so. Returns the new version. */
export function adopt(home: Home, attempt: Attempt, replaces: number, evidence: Evidence, now: number): number {
  const { store } = home;
  const { id, domain, origin, finalist } = attempt;
  return store.transaction(() => {
    closeAttempt(store, id, "adopted");
    const version = (store.value("SELECT max(version) FROM prompt_versions WHERE domain = ?", domain) ?? 0) + 1;
    store.run(
      `INSERT INTO prompt_versions (domain, version, replaces, attempt, origin, text, state, evidence, adopted_at)
       VALUES (?, ?, ?, ?, ?, ?, 'kept', ?, ?)`,
      ...[domain, version, replaces, id, origin, finalist, JSON.stringify(evidence), now],
    );
    record(home, "prompt adopted", { domain, version }, now);
    return version;
  });
}

/** Undoes the latest adoption that still stands, in `domain` or else in any. Returns the version that went. */
export function rollBack(home: Home, viewer: Viewer, now: number, domain?: string): Version | undefined {
  const { store } = home;
  return store.transaction(() => {
    const last = listVersions(store, viewer, domain).findLast(({ state }) => state === "kept");
    if (!last) return undefined;
    store.run("UPDATE prompt_versions SET state = 'rolled_back' WHERE attempt = ?", last.attempt);
    // It began from that version, and is being measured against it.
    const attempt = openAttempt(store, last.domain);
    if (attempt) closeAttempt(store, attempt.id, "withdrawn");
    record(home, "prompt rolled back", last, now);
    return last;
  });
}

/** Without the addition's words, so that forgetting need not look there. */
function record(
  { store, secrets }: Home,
  event: string,
  what: Pick<Version, "domain" | "version">,
  time: number,
): void {
  const target = `${what.domain}, version ${what.version}`;
  appendToLedger(store, secrets, { time, kind: "outcome", details: { event, target } });
}

/** A model seldom writes the same text twice, so one that repeats this share of a version's words counts as it. */
const REPEATED_SHARE = 0.8;

/** Whether `text` would bring back what the owner has undone. Only what a version added counts, not what it inherited. */
export function wasRolledBack(versions: Version[], text: string): boolean {
  const wordsOf = (each: string): string[] => each.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const words = new Set(wordsOf(text));
  return versions.filter(({ state }) => state === "rolled_back").some((undone) => {
    const before = new Set(wordsOf(textBefore(versions, undone)));
    const added = wordsOf(undone.text).filter((word) => !before.has(word));
    if (added.length === 0) return wordsOf(text).join() === wordsOf(undone.text).join();
    return added.filter((word) => words.has(word)).length >= added.length * REPEATED_SHARE;
  });
}

export function textBefore(versions: Version[], { domain, replaces }: Version): string {
  return versions.find((each) => each.domain === domain && each.version === replaces)?.text ?? "";
}

/** Word by word, as `git diff --word-diff` has it. */
export function diffOf(before: string, after: string): string {
  return diffWords(before, after)
    .map(({ added, removed, value }) => added ? `{+${value}+}` : removed ? `[-${value}-]` : value).join("");
}
