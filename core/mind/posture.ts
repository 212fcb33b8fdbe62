import type { Posture } from "../gate/policy.ts";

/** The earlier program's thresholds. */
const STABLE_ABOVE = 0.85;
const REVIEW_ABOVE = 0.8;

/** Coherence is the share of the held beliefs that have no open conflict. */
export function postureAt(coherence: number): Posture {
  return coherence > STABLE_ABOVE ? "stable" : coherence > REVIEW_ABOVE ? "review" : "repair";
}
