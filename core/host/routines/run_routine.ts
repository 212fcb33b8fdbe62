/** Takes a routine's steps in order, and keeps their outcomes. */
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { updateViews } from "../../gate/views.ts";
import { tryLock } from "../../home/lock.ts";
import { HOUR } from "../../home/time.ts";
import { finishRun, lastRun, recordStep, type RoutineName, type Run, startRun, type StepRecord } from "./run_table.ts";
import { STATUS_FILE, writeStatus } from "./state_of_mind.ts";
import { attempt, type Mind, type Step } from "./step.ts";

/** After this, a run that was cut off starts again, since what its first steps saw is out of date. */
const RESUMABLE_FOR = 6 * HOUR;

export interface RunOptions {
  /** Ends the run soon, and without an error. */
  signal: AbortSignal;
  /** Takes up the last run, if that was cut off. */
  resume?: boolean;
  onStep?(record: StepRecord): void;
}

const STATUS: Step = {
  name: "status",
  goal: "write the state of the routines",
  target: STATUS_FILE.path,
  run({ home, clock }) {
    const { edited, unreachable } = writeStatus(home, clock());
    if (edited.length > 0) {
      return { outcome: "skipped", summary: "You have edited it. Delete it to have it written again." };
    }
    return unreachable.length > 0
      ? { outcome: "skipped", summary: "The vault is out of reach." }
      : { outcome: "done", summary: "It is up to date." };
  },
};

/** One step's failure does not stop the rest. Throws if any routine is running on this home already. */
export async function runRoutine<Parts extends Mind>(
  routine: RoutineName,
  steps: Step<Parts>[],
  parts: Parts,
  { signal, resume, onStep }: RunOptions,
): Promise<Run> {
  const { home, clock, log } = parts;
  const { store } = home;
  using lock = tryLock(join(home.paths.home, "routines.lock"));
  if (!lock) throw new Error("A routine is running on this home already. `deus health` shows how far it is.");
  const last = resume ? lastRun(store, routine) : undefined;
  const age = last && last.finishedAt === null ? clock() - last.startedAt : Infinity;
  const run = last && age >= 0 && age < RESUMABLE_FOR ? last : startRun(store, routine, clock());
  const over = run.steps.filter(({ outcome }) => outcome !== "interrupted").map(({ step }) => step);

  async function take(step: Step<Parts>): Promise<void> {
    const record = await attempt(step, parts, signal);
    recordStep(store, run.id, record);
    onStep?.(record);
    // Steps that need no model never wait, and so would keep a signal from being heard.
    await setImmediate();
  }
  for (const step of steps) if (!signal.aborted && !over.includes(step.name)) await take(step);
  if (!signal.aborted) {
    finishRun(store, run.id, clock());
    await take(STATUS);
  }
  updateViews(home, clock(), log);
  return lastRun(store, routine)!;
}
