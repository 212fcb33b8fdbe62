import type { Origin } from "../../home/privacy.ts";

/** A scored turn that read nothing untrusted. */
export interface Sample {
  turn: number;
  conversation: number;
  origin: Origin;
  score: number;
}

/** How a turn went when it was answered again. */
export interface Replayed {
  request: string;
  reply: string;
  score: number;
  critique: string;
  /** What the owner made of the reply that they were really given. */
  feedback?: string;
}

/** Answers a turn again with this addition, and has it judged. Gives nothing if that turn cannot be scored. */
export type Evaluate = (turn: number, addition: string) => Promise<Replayed | undefined>;

/** The search can use its samples again and again, while each trial needs new ones. */
const HELD_OUT_SHARE = 0.6;

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** From 0 up to 1. Whole numbers spread evenly, even if only every second or seventh of them is taken. */
export function spread(count: number): number {
  return count * GOLDEN_RATIO % 1;
}

/** The same for ever and in every domain, so no search sees any part of a held-out conversation. */
export function isHeldOut({ conversation }: Pick<Sample, "conversation">): boolean {
  return spread(conversation) < HELD_OUT_SHARE;
}
