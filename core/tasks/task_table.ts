/** What is to be said or done later. */
import { FORGOTTEN, type TextTest } from "../home/erasing.ts";
import { BadInput } from "../home/errors.ts";
import { readState, writeState } from "../home/state.ts";
import type { Store } from "../home/store.ts";
import type { Schedule } from "./schedule.ts";

/** Where a task was made, and so where it runs and what it may recall. */
export interface Place {
  chat: string;
  topic: string;
  ownerOnly: boolean;
}

export interface Task {
  id: number;
  place: Place;
  /** A reminder's text is sent as it is. A prompt's is given to the model. */
  kind: "reminder" | "prompt";
  text: string;
  /** False for a reminder that the model worded while tainted. The owner has approved any prompt that it did. */
  trusted: boolean;
  /** Whom its runs may write to without asking. */
  sendsTo: string[];
  schedule: Schedule;
  /** How late a run may still be made. */
  lateHours: number;
  /** A task that has ended keeps its history. */
  state: "active" | "paused" | "done" | "cancelled";
  /** Set only while it is active. */
  nextRun?: number;
  /** How many runs have failed in a row. */
  failures: number;
}

export const taskId = (id: number): string => `t${id}`;

function select(store: Store, where: string, ...values: (string | number)[]): Task[] {
  return store.all<{ id: number; task: string }>(`SELECT id, task FROM tasks WHERE ${where}`, ...values)
    .map(({ id, task }) => ({ ...JSON.parse(task), id }));
}

/** Gives it an id, if it has none. */
export function saveTask(store: Store, { id, ...task }: Omit<Task, "id"> & { id?: number }): Task {
  const values = [id, task.place.chat, task.state, task.nextRun, JSON.stringify(task)];
  const saved = store.value(
    `INSERT INTO tasks (id, chat, state, next_run, task) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET chat = excluded.chat, state = excluded.state, next_run = excluded.next_run, task = excluded.task RETURNING id`,
    ...values,
  );
  return { ...task, id: saved! };
}

export function taskById(store: Store, id: number): Task {
  return select(store, "id = ?", id)[0];
}

/** The owner alone reaches every task, and a group only its own. */
function reaches(place: Omit<Place, "topic">, task: Task): boolean {
  return place.ownerOnly || place.chat === task.place.chat;
}

export function taskNamed(store: Store, name: string, from: Omit<Place, "topic">): Task {
  const [, number = 0] = /^[t#]?(\d{1,9})$/i.exec(name.trim()) ?? [];
  const task = taskById(store, Number(number));
  if (task && reaches(from, task)) return task;
  throw new BadInput(`There is no task ${name}. Its id, such as t3, is in the list of tasks.`);
}

/** The next to run comes first. */
export function listTasks(store: Store, from: Omit<Place, "topic">, ended = false): Task[] {
  return select(store, "? OR state IN ('active', 'paused') ORDER BY next_run NULLS LAST, id", Number(ended))
    .filter((task) => reaches(from, task));
}

/** Cancels the tasks whose words must go, and keeps their ids. Returns them. */
export function eraseTasks(store: Store, has: TextTest): number[] {
  return select(store, "1").filter(({ text, sendsTo }) => [text, ...sendsTo].some(has)).map((task) => {
    const state = task.state === "done" ? "done" : "cancelled";
    return saveTask(store, { ...task, text: FORGOTTEN, sendsTo: [], state, nextRun: undefined }).id;
  });
}

export function dueTasks(store: Store, now: number): Task[] {
  return select(store, "next_run <= ? ORDER BY next_run, id", now);
}

/** A reply to one of deus's messages quotes it, and so must not be trusted if that may have held an untrusted task. */
export function noteShown(store: Store, { trusted }: Task, chat: string, now: number): void {
  if (!trusted) writeState(store, `untrusted task shown in ${chat}`, String(now));
}

export function untrustedShownSince(store: Store, chat: string, time: number): boolean {
  return Number(readState(store, `untrusted task shown in ${chat}`)) >= time;
}
