/** Each turn's domain, what it was given, and how it scored. */
import type { Store } from "../../home/store.ts";

/** Enough that a reply which the owner liked passes 0.85, and one that they did not stays far under 0.6. */
const OWNER_WEIGHT = 0.85;

export type Sign = -1 | 0 | 1;

export interface Interaction {
  turn: number;
  domain: string;
  /** 1 if the owner was alone with the assistant. */
  ownerOnly: number;
  state: "open" | "waiting" | "judged" | "skipped" | "failed";
  attempts: number;
  judged: number | null;
  /** The owner's emoji. */
  reaction: Sign | null;
  /** The owner's thanks or correction. */
  remark: Sign | null;
  score: number | null;
}

export interface Opening {
  turn: number;
  domain: string;
  ownerOnly: boolean;
  time: number;
  /** The version of the domain's prompt addition that the model could see. */
  addition?: number;
  principle?: number;
}

export function openInteraction(store: Store, { turn, domain, ownerOnly, time, addition, principle }: Opening): void {
  store.run(
    `INSERT OR IGNORE INTO interactions (turn, domain, owner_only, addition, principle, time, state)
     VALUES (?, ?, ?, ?, ?, ?, 'open')`,
    ...[turn, domain, ownerOnly, addition, principle, time],
  );
}

/** The turn has its whole reply, and can be scored. Returns whether it had an open interaction. */
export function finishInteraction(store: Store, turn: number): boolean {
  return store.run("UPDATE interactions SET state = 'waiting' WHERE turn = ? AND state = 'open'", turn) > 0;
}

const COLUMNS = "turn, domain, owner_only AS ownerOnly, state, attempts, judged, reaction, remark, score";

export function interactionOf(store: Store, turn: number): Interaction | undefined {
  return store.get(`SELECT ${COLUMNS} FROM interactions WHERE turn = ?`, turn);
}

export function lastInteraction(store: Store, conversation: number): Interaction | undefined {
  return store.get(
    `SELECT ${COLUMNS} FROM interactions WHERE turn = (SELECT max(id) FROM turns t WHERE conversation = ?
       AND EXISTS (SELECT 1 FROM interactions WHERE turn = t.id))`,
    conversation,
  );
}

export function isInView(store: Store, conversation: number, principle: number): boolean {
  return store.value(
    "SELECT 1 FROM turns JOIN interactions ON turn = id WHERE conversation = ? AND live AND principle = ?",
    ...[conversation, principle],
  ) === 1;
}

/** Where the owner's emoji and words disagree, the complaint counts. */
export function feedbackOn({ reaction, remark }: Pick<Interaction, "reaction" | "remark">): Sign {
  return reaction === -1 || remark === -1 ? -1 : reaction ?? remark ?? 0;
}

/** An emoji on a turn's reply. Sign 0 takes it back. Returns whether the turn is one that can be scored. */
export function recordReaction(store: Store, turn: number, sign: number, now: number): boolean {
  return recordFeedback(store, turn, "reaction", Math.sign(sign), now);
}

export function recordRemark(store: Store, turn: number, sign: Sign, now: number): boolean {
  return recordFeedback(store, turn, "remark", sign, now);
}

function recordFeedback(store: Store, turn: number, column: "reaction" | "remark", sign: number, now: number): boolean {
  return store.transaction(() => {
    const before = interactionOf(store, turn);
    if (!before || before.state === "open") return false;
    store.run(`UPDATE interactions SET ${column} = ? WHERE turn = ?`, sign || null, turn);
    if (feedbackOn(interactionOf(store, turn)!) === feedbackOn(before)) return true;
    // The judge looks again, since what the turn teaches depends on what the owner made of it.
    store.run("UPDATE interactions SET state = 'waiting', attempts = 0, not_before = 0 WHERE turn = ?", turn);
    rescore(store, turn, now);
    return true;
  });
}

/** Returns the interaction's score, in which the owner's feedback has its share. */
export function recordJudgement(store: Store, turn: number, judged: number, now: number): number {
  store.run("UPDATE interactions SET state = 'judged', judged = ? WHERE turn = ?", judged, turn);
  return rescore(store, turn, now)!;
}

function rescore(store: Store, turn: number, now: number): number | null {
  const interaction = interactionOf(store, turn)!;
  const { judged } = interaction;
  const feedback = feedbackOn(interaction);
  const owners = feedback > 0 ? 1 : 0;
  const score = feedback === 0 ? judged : OWNER_WEIGHT * owners + (1 - OWNER_WEIGHT) * (judged ?? owners);
  store.run("UPDATE interactions SET score = ?, scored_at = coalesce(scored_at, ?) WHERE turn = ?", score, now, turn);
  return score;
}
