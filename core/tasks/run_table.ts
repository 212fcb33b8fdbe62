/** Each time that a task fell due, and what came of it. */
import { FORGOTTEN, type TextTest } from "../home/erasing.ts";
import type { Store } from "../home/store.ts";

export type Outcome = "running" | "sent" | "silent" | "failed" | "missed" | "skipped" | "stopped";

export interface Run {
  id: number;
  task: number;
  due: number;
  /** When it came to its outcome. */
  time: number;
  outcome: Outcome;
  /** Why it failed or was not made. */
  reason: string | null;
  /** The remembered message in which the model gave its result. */
  message: number | null;
}

export interface Ending extends Pick<Run, "time" | "outcome"> {
  reason?: string;
  message?: number;
  /** The chat that was sent something, where the model has yet to hear of that. */
  newsFor?: string;
}

/** Enough to see a pattern in, while a task that runs every minute cannot fill the disk. */
const RUNS_KEPT = 100;

export function startRun(store: Store, task: number, due: number, time: number): number {
  store.run(
    "DELETE FROM task_runs WHERE id IN (SELECT id FROM task_runs WHERE task = ? AND outcome <> 'running' ORDER BY id DESC LIMIT -1 OFFSET ?)",
    ...[task, RUNS_KEPT - 1],
  );
  return store.insert("INSERT INTO task_runs (task, due, time, outcome) VALUES (?, ?, ?, 'running')", task, due, time);
}

/** Shows that a run is being worked on. */
export function touchRun(store: Store, id: number, time: number): void {
  store.run("UPDATE task_runs SET time = ? WHERE id = ?", time, id);
}

export function endRun(store: Store, id: number, { time, outcome, reason, message, newsFor }: Ending): void {
  store.run(
    "UPDATE task_runs SET time = ?, outcome = ?, reason = ?, message = ?, news_for = ? WHERE id = ?",
    ...[time, outcome, reason, message, newsFor, id],
  );
}

export function runById(store: Store, id: number): Run | undefined {
  return store.get("SELECT * FROM task_runs WHERE id = ?", id);
}

/** The latest first. */
export function runsOf(store: Store, task: number, limit = RUNS_KEPT): Run[] {
  return store.all("SELECT * FROM task_runs WHERE task = ? ORDER BY id DESC LIMIT ?", task, limit);
}

export function unfinishedRun(store: Store, task: number): Run | undefined {
  return store.get("SELECT * FROM task_runs WHERE task = ? AND outcome = 'running'", task);
}

/** What tasks have sent to the chat since this was last asked, oldest first. */
export function takeNews(store: Store, chat: string): Run[] {
  return store.all<Run>("UPDATE task_runs SET news_for = NULL WHERE news_for = ? RETURNING *", chat)
    .sort((a, b) => a.id - b.id);
}

export function eraseReasons(store: Store, has: TextTest): number {
  const runs = store.all<Run>("SELECT id, reason FROM task_runs WHERE reason NOT NULL").filter(({ reason }) =>
    has(reason!)
  );
  for (const { id } of runs) store.run("UPDATE task_runs SET reason = ? WHERE id = ?", FORGOTTEN, id);
  return runs.length;
}
