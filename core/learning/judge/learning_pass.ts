/** One bounded round of learning. It is safe to repeat or interrupt. */
import type { Home } from "../../home/home.ts";
import type { Clock } from "../../home/time.ts";
import { metered } from "../../models/budget.ts";
import { type ChatModel, ModelError } from "../../models/chat.ts";
import { nextToReword, reword } from "../lessons/reword.ts";
import { tidyLessons } from "../lessons/upkeep.ts";
import { distil, principlesDue } from "../principles/distil.ts";
import { judgeTurn } from "./judge_turn.ts";
import { nextToJudge, skipStale } from "./queue.ts";

/** More than a busy day's turns. */
const MAX_JUDGED = 200;
const MAX_REWORDED = 10;

export interface Learner {
  home: Home;
  clock: Clock;
  /** The utility model, which the pass meters. Without one, it only retires and archives. */
  model?: ChatModel;
}

export interface PassOptions {
  signal: AbortSignal;
  /** Leaves out the conversations in which something was said after this. */
  quietSince?: number;
  maxJudged?: number;
}

export interface LearningPass {
  judged: number;
  /** Interactions on which the judge gave no usable verdict. */
  failed: number;
  /** New ones. */
  lessons: number;
  reworded: number;
  retired: number;
  archived: number;
  principles: number;
  /** Why the parts that need a model did not run. */
  skipped?: string;
  /** What ended them early, such as the budget. */
  stoppedBy?: ModelError;
}

export async function learningPass({ home, clock, model }: Learner, options: PassOptions): Promise<LearningPass> {
  const { store, config } = home;
  const { signal, quietSince, maxJudged = MAX_JUDGED } = options;
  const pass: LearningPass = { judged: 0, failed: 0, lessons: 0, reworded: 0, retired: 0, archived: 0, principles: 0 };
  skipStale(store, clock());
  if (!model || !config.learning.judge) {
    return { ...pass, ...tidyLessons(store, clock()), skipped: model ? "learning.judge is off" : "there is no model" };
  }
  const paid = (purpose: string): ChatModel => metered(model, home, clock, { purpose, background: true });
  const attempt = (work: () => Promise<void>): Promise<void> =>
    work().catch((error) => {
      if (signal.aborted) return;
      if (!(error instanceof ModelError)) throw error;
      pass.stoppedBy = error;
    });

  await attempt(async () => {
    for (let i = 0, turn; i < maxJudged && (turn = nextToJudge(home, model, clock(), quietSince)); i++) {
      signal.throwIfAborted();
      const outcome = await judgeTurn(store, paid("judge"), turn, clock, signal);
      if (outcome === "failed") pass.failed++;
      if (outcome === "scored" || outcome === "taught") pass.judged++;
      if (outcome === "taught") pass.lessons++;
    }
  });
  // Before principles, so that none is made of a lesson that is about to go.
  Object.assign(pass, tidyLessons(store, clock()));
  if (pass.stoppedBy) return pass;
  await attempt(async () => {
    for (let i = 0, lesson; i < MAX_REWORDED && (lesson = nextToReword(store)); i++) {
      signal.throwIfAborted();
      if (await reword(store, paid("lessons"), lesson, signal)) pass.reworded++;
    }
    for (const due of principlesDue(store, clock())) {
      signal.throwIfAborted();
      if (await distil(store, paid("lessons"), due, clock(), signal)) pass.principles++;
    }
  });
  return pass;
}
