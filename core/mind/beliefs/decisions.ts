/** What only the owner may do to a belief or a candidate. Each change is entered in the ledger, by id and without words. */
import { appendToLedger } from "../../gate/ledger.ts";
import { BadInput } from "../../home/errors.ts";
import { oneLine } from "../../home/generated_text.ts";
import type { Home } from "../../home/home.ts";
import type { Origin, Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { DAY } from "../../home/time.ts";
import { anchored, type Belief, type BeliefClass, drifted, isHeld, MAX_BELIEF_LENGTH, newBelief } from "./belief.ts";
import { beliefById, freshId, listBeliefs, saveBelief } from "./belief_table.ts";
import { type Candidate, candidateById, promote, saveCandidate } from "./candidates.ts";

/** Four of the weekly questions go by without it. */
export const DEFERRAL_DAYS = 30;

export const VERBS = ["approve", "defer", "reject", "retire", "restore"] as const;
export type Verb = typeof VERBS[number];

/** The owner's hand: when, and through what. */
export interface Act {
  now: number;
  via: string;
}

export type Subject = Belief | Candidate;

export function isCandidate(subject: Subject): subject is Candidate {
  return "recurrence" in subject;
}

/** A candidate that has been promoted stands for its belief. */
export function subjectNamed(store: Store, id: string, viewer: Viewer, now: number): Subject {
  const candidate = candidateById(store, id, now, viewer);
  const subject = candidate?.belief ? beliefById(store, candidate.belief, viewer) : candidate;
  const found = subject ?? beliefById(store, id, viewer);
  if (!found) {
    throw new BadInput(`There is no belief or candidate ${oneLine(id, 40)}. "list" and "pending" show the ids.`);
  }
  return found;
}

export function recordChange({ store, secrets }: Home, change: string, id: string, { now, via }: Act): void {
  appendToLedger(store, secrets, { time: now, kind: "approval", details: { event: change, target: id, via } });
}

/** The same words again approve the belief that has them. */
export function addBelief(home: Home, text: string, kind: BeliefClass, origin: Origin, act: Act): Belief {
  const { store } = home;
  const content = oneLine(text).normalize();
  if (!content) throw new BadInput('Give the belief, as in: add "The owner takes the train to work."');
  if (content.length > MAX_BELIEF_LENGTH) {
    throw new BadInput(`That has ${content.length} characters, and the limit for a belief is ${MAX_BELIEF_LENGTH}.`);
  }
  return store.transaction(() => {
    const same = listBeliefs(store, { levels: [origin.privacy] }, { all: true })
      .find((belief) => belief.class === kind && belief.content.toLowerCase() === content.toLowerCase());
    if (same && (!origin.chat || origin.chat === same.origin.chat)) return decide(home, same, "approve", act) as Belief;
    const given = { id: freshId(store, kind), content, class: kind, origin, source: "owner" };
    recordChange(home, "belief added", given.id, act);
    return saveBelief(store, newBelief({ ...given, confidence: 1, vouched: true }, act.now));
  });
}

/** Decides on each of the ids, or on none if one is unknown to the viewer. */
export function decideAll(home: Home, ids: string[], verb: Verb, viewer: Viewer, act: Act): Subject[] {
  const { store } = home;
  return store.transaction(() => ids.map((id) => decide(home, subjectNamed(store, id, viewer, act.now), verb, act)));
}

/** Returns the subject as it is afterwards, which for an approved candidate is its belief. */
export function decide(home: Home, subject: Subject, verb: Verb, act: Act): Subject {
  return home.store.transaction(() => {
    const [after, change] = isCandidate(subject)
      ? decideCandidate(home.store, subject, verb, act.now)
      : decideBelief(home.store, subject, verb, act.now);
    recordChange(home, change, after.id, act);
    return after;
  });
}

function decideCandidate(store: Store, candidate: Candidate, verb: Verb, now: number): [Subject, string] {
  switch (verb) {
    case "approve":
      return decideBelief(store, promote(store, candidate, true, now), verb, now);
    case "defer": {
      const deferredUntil = now + DEFERRAL_DAYS * DAY;
      return [saveCandidate(store, { ...candidate, state: "deferred", deferredUntil }), "candidate deferred"];
    }
    case "restore":
      return [saveCandidate(store, { ...candidate, state: "pending", deferredUntil: now }), "candidate restored"];
    default:
      return [saveCandidate(store, { ...candidate, state: "rejected" }), "candidate rejected"];
  }
}

function decideBelief(store: Store, belief: Belief, verb: Verb, now: number): [Subject, string] {
  switch (verb) {
    case "approve":
    case "restore":
      return [saveBelief(store, approved(belief, now)), `belief ${verb}d`];
    case "defer":
      if (!isHeld(belief)) throw new BadInput(`${belief.id} is ${belief.status}, so there is no question to put off.`);
      return [saveBelief(store, { ...belief, deferredUntil: now + DEFERRAL_DAYS * DAY }), "belief deferred"];
    default:
      return [saveBelief(store, retired(belief, now)), "belief retired"];
  }
}

export function approved(belief: Belief, now: number): Belief {
  const cleared = { retired: undefined, contradictedAt: undefined, deferredUntil: undefined };
  return { ...anchored(belief, 1, "approved by the owner", now), ...cleared, status: "active", vouched: true };
}

function retired(belief: Belief, now: number): Belief {
  if (belief.retired) return belief;
  return { ...drifted(belief, belief.confidence, "retired by the owner", now), status: "archived", retired: true };
}
