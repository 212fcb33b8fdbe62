/** Each run of a routine, and what came of its steps. */
import { FORGOTTEN, type TextTest } from "../../home/erasing.ts";
import type { Store } from "../../home/store.ts";

export const ROUTINES = ["sleep", "introspect", "nightly"] as const;
export type RoutineName = typeof ROUTINES[number];

/** A `partial` step left out what needs a model, a `skipped` one did nothing, and the gate stopped a `held` one. */
export type Outcome = "done" | "partial" | "skipped" | "held" | "failed" | "interrupted";

export interface StepRecord {
  step: string;
  outcome: Outcome;
  /** Counts, ids and causes. It quotes no memory, though a failure's message might. */
  summary: string;
  time: number;
}

export interface Run {
  id: number;
  routine: RoutineName;
  startedAt: number;
  /** Null while it runs, and if it was cut off. */
  finishedAt: number | null;
  steps: StepRecord[];
}

/** Of each routine: a month of nights. */
const RUNS_KEPT = 30;

export function startRun(store: Store, routine: RoutineName, now: number): Run {
  return store.transaction(() => {
    store.run(
      "DELETE FROM routine_runs WHERE id IN (SELECT id FROM routine_runs WHERE routine = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
      ...[routine, RUNS_KEPT - 1],
    );
    const id = store.insert("INSERT INTO routine_runs (routine, started_at) VALUES (?, ?)", routine, now);
    return { id, routine, startedAt: now, finishedAt: null, steps: [] };
  });
}

export function recordStep(store: Store, run: number, { step, outcome, summary, time }: StepRecord): void {
  store.run(
    "REPLACE INTO routine_steps (run, step, outcome, summary, time) VALUES (?, ?, ?, ?, ?)",
    ...[run, step, outcome, summary, time],
  );
}

export function finishRun(store: Store, run: number, now: number): void {
  store.run("UPDATE routine_runs SET finished_at = ? WHERE id = ?", now, run);
}

export function lastRun(store: Store, routine: RoutineName): Run | undefined {
  const run = store.get<Omit<Run, "steps">>(
    `SELECT id, routine, started_at AS startedAt, finished_at AS finishedAt FROM routine_runs WHERE routine = ?
     ORDER BY id DESC LIMIT 1`,
    routine,
  );
  const steps = "SELECT step, outcome, summary, time FROM routine_steps WHERE run = ? ORDER BY rowid";
  return run && { ...run, steps: store.all(steps, run.id) };
}

/** Each step's latest outcome, whichever routine it was part of. */
export function latestSteps(store: Store): StepRecord[] {
  return store.all(
    `SELECT step, outcome, summary, time FROM routine_steps
     WHERE rowid IN (SELECT max(rowid) FROM routine_steps GROUP BY step) ORDER BY rowid`,
  );
}

/** Whether a run that began within these times was finished. */
export function ranBetween(store: Store, routine: RoutineName, from: number, to: number): boolean {
  return store.value(
    "SELECT 1 FROM routine_runs WHERE routine = ? AND finished_at NOT NULL AND started_at BETWEEN ? AND ?",
    ...[routine, from, to],
  ) === 1;
}

export function eraseStepSummaries(store: Store, has: TextTest): number {
  const rows = store.all<{ id: number; summary: string }>(
    "SELECT rowid AS id, summary FROM routine_steps WHERE outcome <> 'done'",
  ).filter(({ summary }) => has(summary));
  for (const { id } of rows) store.run("UPDATE routine_steps SET summary = ? WHERE rowid = ?", FORGOTTEN, id);
  return rows.length;
}
