/** Which interaction the judge looks at next. */
import type { Home } from "../../home/home.ts";
import type { Store } from "../../home/store.ts";
import { DAY, HOUR } from "../../home/time.ts";
import { BACKGROUND_SHARE, budgetAt } from "../../models/budget.ts";
import type { ChatModel } from "../../models/chat.ts";

const MAX_ATTEMPTS = 3;
const RETRY_MS = HOUR;

/** A backlog older than this is not worth paying for, unless the owner gave feedback. */
const PATIENCE_DAYS = 7;

/**
 * Of the day's background budget. With less than `plenty` left a falling share of interactions is judged, and the
 * `reserve` is kept for those with feedback, and for other work.
 */
const LEFT = { plenty: 0.5, reserve: 0.2 };

/** Spreads turns evenly from 0 to 1 by their ids (Fibonacci hashing), so that a sample owes nothing to their content. */
const DRAW = "(turn * 2654435769 % 4294967296) / 4294967296.0";
const HAS_FEEDBACK = "coalesce(reaction, remark) IS NOT NULL";

export function samplingRate(home: Home, { hosted }: ChatModel, now: number): number {
  if (!hosted) return 1;
  const { limit, spent, spentInBackground } = budgetAt(home, now);
  const allowance = limit * BACKGROUND_SHARE;
  const left = allowance > 0 ? Math.min(allowance - spentInBackground, limit - spent) / allowance : 0;
  return Math.max(0, Math.min(1, (left - LEFT.reserve) / (LEFT.plenty - LEFT.reserve)));
}

/** The turn to judge, among conversations in which nothing was said after `quietSince`. */
export function nextToJudge(home: Home, model: ChatModel, now: number, quietSince = Infinity): number | undefined {
  return home.store.value(
    `SELECT turn FROM interactions i JOIN turns t ON t.id = turn JOIN conversations c ON c.id = conversation
       JOIN origins o ON o.id = origin
     WHERE state = 'waiting' AND not_before <= ? AND active_at <= ? AND NOT (? AND privacy = 'sensitive')
       AND (${HAS_FEEDBACK} OR (i.time > ? AND ${DRAW} < ?))
     ORDER BY ${HAS_FEEDBACK} DESC, ${DRAW} LIMIT 1`,
    ...[now, quietSince, model.hosted, now - PATIENCE_DAYS * DAY, samplingRate(home, model, now)],
  );
}

export function skipStale(store: Store, now: number): void {
  store.run(
    `UPDATE interactions SET state = 'skipped' WHERE state = 'waiting' AND time <= ? AND NOT ${HAS_FEEDBACK}`,
    now - PATIENCE_DAYS * DAY,
  );
}

export function recordFailure(store: Store, turn: number, now: number): void {
  store.run(
    `UPDATE interactions SET attempts = attempts + 1, not_before = ?,
       state = iif(attempts + 1 < ${MAX_ATTEMPTS}, state, 'failed') WHERE turn = ?`,
    ...[now + RETRY_MS, turn],
  );
}

/** Gives a fresh start to those that the judge failed on. */
export function retryFailed(store: Store): void {
  store.run(
    "UPDATE interactions SET state = 'waiting', attempts = 0, not_before = 0 WHERE attempts > 0 AND state <> 'judged'",
  );
}

export function countWaiting(store: Store): number {
  return store.value("SELECT count(*) FROM interactions WHERE state = 'waiting'")!;
}
