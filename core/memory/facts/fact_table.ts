/** Facts, and the statements that they rest on. A fact with no statement left does not exist. */
import { derivedFrom, type Origin } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { keyOf } from "../graph/names.ts";
import { originId, type OriginRow, toOrigin } from "../origins.ts";
import { stemsOf, wordsOf } from "../words.ts";
import { ALIAS, ATTRIBUTES, type Claim, type Evidence } from "./claim.ts";
import { useFacts } from "./warmth.ts";

export interface Learned {
  id: number;
  /** `known` if this source had stated it before. */
  outcome: "new" | "corroborated" | "known";
}

export interface Statement extends Evidence {
  claim: Claim;
  learnedAt: number;
}

function attributeOf({ attribute }: Claim): string {
  return wordsOf(attribute).join("_");
}

/** The columns that make two statements the same fact. An untrusted one never adds to what the owner has said. */
function identityOf(claim: Claim, trusted: boolean): [string, string, string, boolean, boolean] {
  return [keyOf(claim.subject), attributeOf(claim), keyOf(claim.value), claim.negated, trusted];
}

export function findFact(store: Store, claim: Claim, trusted: boolean): number | undefined {
  return store.value(
    "SELECT id FROM facts WHERE subject = ? AND attribute = ? AND value = ? AND negated = ? AND trusted = ?",
    ...identityOf(claim, trusted),
  );
}

/** The stems that a fact is found by. */
export function stemsOfClaim({ text, subject, attribute, value }: Claim): string[] {
  return stemsOf(`${text} ${subject} ${attribute} ${value}`.replaceAll("\0", ""));
}

/** `sameAs` is a fact that says the same in other words. It is ignored if that has gone, or is of another trust. */
export function learnFact(store: Store, claim: Claim, evidence: Evidence, now: number, sameAs?: number): Learned {
  const { source, quote, saidAt, since, until, origin } = evidence;
  return store.transaction(() => {
    const known = findFact(store, claim, origin.trusted) ??
      store.value("SELECT id FROM facts WHERE id = ? AND trusted = ?", sameAs, origin.trusted);
    const id = known ?? addFact(store, claim, origin, now);
    const added = store.run(
      `INSERT OR IGNORE INTO statements (fact, source, origin, said_at, since, until, learned_at, quote, claim)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[id, source, originId(store, origin), saidAt, since, until, now, quote, JSON.stringify(claim)],
    );
    if (!known || !added) return { id, outcome: known ? "known" : "new" };
    refreshFact(store, id);
    useFacts(store, [id], now);
    // Stated anew, it is no longer what the owner once called wrong, or what had expired.
    store.run(
      "UPDATE facts SET archived = NULL, rejected_at = iif(rejected_at < ?, NULL, rejected_at) WHERE id = ?",
      ...[saidAt, id],
    );
    return { id, outcome: "corroborated" };
  });
}

function addFact(store: Store, claim: Claim, origin: Origin, now: number): number {
  const attribute = attributeOf(claim);
  const id = store.insert(
    `INSERT INTO facts (subject, attribute, value, negated, trusted, holds, is_relation, origin, heat, used_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, ?)`,
    ...identityOf(claim, origin.trusted),
    ...[ATTRIBUTES.get(attribute) ?? claim.holds, Boolean(claim.valueType) || attribute === ALIAS],
    ...[originId(store, origin), now],
  );
  store.run("INSERT INTO fact_words (rowid, text) VALUES (?, ?)", BigInt(id), stemsOfClaim(claim).join(" "));
  return id;
}

/** Where statements differ on how many values there can be, the most tolerant wins, whichever came first. */
function refreshFact(store: Store, id: number): void {
  const statements = statementsOf(store, id);
  const said = new Set(statements.map(({ claim }) => claim.holds));
  const holds = ATTRIBUTES.get(attributeOf(statements[0].claim)) ??
    (said.has("many") ? "many" : said.has("one") ? "one" : "fixed");
  const origin = originId(store, derivedFrom(statements.map(({ origin }) => origin)));
  store.run("UPDATE facts SET origin = ?, holds = ? WHERE id = ?", origin, holds, id);
}

type Row = OriginRow & Pick<Statement, "source" | "quote" | "saidAt" | "learnedAt"> & {
  claim: string;
  since: number | null;
  until: number | null;
};

/** In the order of learning. The first gives the fact its wording. */
export function statementsOf(store: Store, fact: number): Statement[] {
  return store.all<Row>(
    `SELECT source, quote, said_at AS saidAt, since, until, learned_at AS learnedAt, claim, privacy, chat, trusted
     FROM statements s JOIN origins o ON o.id = origin WHERE fact = ? ORDER BY s.id`,
    fact,
  ).map(({ source, quote, saidAt, since, until, learnedAt, claim, ...origin }) => ({
    ...{ source, quote, saidAt, learnedAt, since: since ?? undefined, until: until ?? undefined },
    claim: JSON.parse(claim),
    origin: toOrigin(origin),
  }));
}

/** The facts that a message or a note states. */
export function factsFrom(store: Store, source: string): number[] {
  return store.all<{ fact: number }>("SELECT fact FROM statements WHERE source = ?", source).map(({ fact }) => fact);
}

/** Records whether two facts exclude each other, whatever their attributes suggest. Either may have gone. */
export function setRivals(store: Store, a: number, b: number, rivals: boolean, now: number): void {
  store.run(
    `INSERT OR REPLACE INTO rivalries SELECT a.id, b.id, ?3, ?4 FROM facts a, facts b
     WHERE a.id IN (?1, ?2) AND b.id IN (?1, ?2) AND a.id <> b.id`,
    ...[a, b, rivals, now],
  );
}

export function eraseFact(store: Store, id: number): void {
  const [first] = statementsOf(store, id);
  if (!first) return;
  const stems = stemsOfClaim(first.claim).join(" ");
  store.transaction(() => {
    store.run("INSERT INTO fact_words (fact_words, rowid, text) VALUES ('delete', ?, ?)", BigInt(id), stems);
    store.run("DELETE FROM facts WHERE id = ?", id);
  });
}

/** Takes back what a source said of a fact. If the wording was that source's, the others state it afresh, by a new id. */
export function retractFact(store: Store, id: number, source: string): void {
  store.transaction(() => {
    const [first, ...others] = statementsOf(store, id);
    if (first.source !== source) {
      store.run("DELETE FROM statements WHERE fact = ? AND source = ?", id, source);
      return refreshFact(store, id);
    }
    eraseFact(store, id);
    let heir: number | undefined;
    for (const each of others) heir = learnFact(store, each.claim, each, each.learnedAt, heir).id;
  });
}

/** Takes back all that a message or a note stated. */
export function retractFactsOf(store: Store, source: string): void {
  for (const id of factsFrom(store, source)) retractFact(store, id, source);
}

/** A note that has changed still vouches for what it still says, at the privacy level that it now has. */
export function followNote(store: Store, source: string, texts: string[], { privacy }: Origin): void {
  for (const id of factsFrom(store, source)) {
    const { quote, origin } = statementsOf(store, id).find((statement) => statement.source === source)!;
    if (!texts.some((text) => text.includes(quote))) retractFact(store, id, source);
    else if (origin.privacy !== privacy) {
      const changed = originId(store, { ...origin, privacy });
      store.run("UPDATE statements SET origin = ? WHERE fact = ? AND source = ?", changed, id, source);
      refreshFact(store, id);
    }
  }
}
