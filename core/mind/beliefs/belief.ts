/** What a belief is, and the numbers of each class. */
import type { Origin } from "../../home/privacy.ts";
import { isoTime } from "../../home/time.ts";

/** `rate` is the decay in a day. The numbers are the earlier program's, so that its beliefs keep their meaning. */
export const BELIEF_CLASSES = {
  axiom: { prefix: "I", rate: 0, floor: 1, reviewBelow: 0, archivable: false },
  self_model: { prefix: "S", rate: 0.01, floor: 0.85, reviewBelow: 0.9, archivable: false },
  user_model: { prefix: "M", rate: 0.01, floor: 0.75, reviewBelow: 0.8, archivable: false },
  operational: { prefix: "R", rate: 0.03, floor: 0.5, reviewBelow: 0.6, archivable: true },
  hypothesis: { prefix: "H", rate: 0.05, floor: 0.2, reviewBelow: 0.7, archivable: true },
} as const;
export type BeliefClass = keyof typeof BELIEF_CLASSES;
export const CLASS_NAMES = Object.keys(BELIEF_CLASSES) as BeliefClass[];

export const STATUSES = ["active", "review_needed", "deprecated", "archived"] as const;
export type Status = typeof STATUSES[number];

/** In characters. A belief is sent with every message, and anything longer is a note. */
export const MAX_BELIEF_LENGTH = 1000;

/** Enough to see how a belief got where it is, while its line in the file stays readable. */
export const MAX_DRIFT = 30;

/** A step in a belief's confidence. One that came from a file may have any fields. */
export interface Drift {
  timestamp?: string;
  old_confidence?: number;
  new_confidence?: number;
  reason?: string;
}

export interface Belief {
  /** Such as `M3`. */
  id: string;
  content: string;
  class: BeliefClass;
  status: Status;
  /** As of the last change or decay. */
  confidence: number;
  origin: Origin;
  /** `starter`, `owner`, `recurrence`, or what a file said. */
  source: string;
  createdAt: number;
  updatedAt: number;
  /** Decay runs from this confidence at this time. */
  anchor: { confidence: number; time: number };
  /** A starter, or one that the owner gave or approved. It decays only once contradicted. */
  vouched: boolean;
  /** Set while a conflict is open. */
  contradictedAt?: number;
  /** Archived by the owner, and so by nothing that new evidence could undo. */
  retired?: boolean;
  askedAt?: number;
  deferredUntil?: number;
  drift: Drift[];
  /** The other fields of its line in the file. */
  extra: Record<string, unknown>;
}

/** Whether it belongs in the prompt. */
export function isHeld({ status }: Belief): boolean {
  return status === "active" || status === "review_needed";
}

/** To four places, so that sums such as 0.4 + 0.2 meet their thresholds. */
export function rounded(confidence: number): number {
  return Math.round(confidence * 1e4) / 1e4;
}

/** The belief after a step in its drift. `reason` is in deus's own words. A run of decay is one step. */
export function drifted(belief: Belief, confidence: number, reason: string, now: number): Belief {
  const last = belief.drift.at(-1);
  const goesOn = reason === "decay" && last?.reason === "decay";
  const step = {
    timestamp: isoTime(now),
    old_confidence: goesOn ? last.old_confidence : belief.confidence,
    new_confidence: confidence,
    reason,
  };
  const drift = [...goesOn ? belief.drift.slice(0, -1) : belief.drift, step].slice(-MAX_DRIFT);
  return { ...belief, confidence, drift, updatedAt: now };
}

/** As `drifted`, and decay starts again from here. */
export function anchored(belief: Belief, confidence: number, reason: string, now: number): Belief {
  return { ...drifted(belief, confidence, reason, now), anchor: { confidence, time: now } };
}

export function newBelief(
  given: Pick<Belief, "id" | "content" | "class" | "origin" | "source" | "confidence" | "vouched">,
  now: number,
): Belief {
  const anchor = { confidence: given.confidence, time: now };
  return { ...given, status: "active", createdAt: now, updatedAt: now, anchor, drift: [], extra: {} };
}
