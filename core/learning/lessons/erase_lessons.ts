import type { TextTest } from "../../home/erasing.ts";
import type { Store } from "../../home/store.ts";
import { lessonsWhere } from "./lesson_table.ts";

/**
 * Deletes the lessons that rest on these memories or have their words, and the principles made of them. Returns how
 * many went, and the turns that were given one.
 */
export function eraseLessons(store: Store, memories: string[], has: TextTest): { count: number; turns: number[] } {
  const ids = (sql: string, values: unknown[]): number[] =>
    store.all<{ id: number }>(`${sql} IN (SELECT value FROM json_each(?))`, JSON.stringify(values)).map(({ id }) => id);
  const resting = new Set(ids("SELECT lesson AS id FROM lesson_sources WHERE memory", memories));
  const lessons = lessonsWhere(store, "true")
    .filter(({ id, text, said, topic }) => resting.has(id) || [text, said ?? "", topic.join(" ")].some(has))
    .map(({ id }) => id);
  const principles = new Set([
    ...ids("SELECT principle AS id FROM principle_lessons WHERE lesson", lessons),
    ...store.all<{ id: number; text: string }>("SELECT id, text FROM principles").filter(({ text }) => has(text))
      .map(({ id }) => id),
  ]);
  const turns = new Set([
    ...ids("SELECT turn AS id FROM lesson_uses WHERE lesson", lessons),
    ...ids("SELECT turn AS id FROM interactions WHERE principle", [...principles]),
  ]);
  for (const id of lessons) store.run("DELETE FROM lessons WHERE id = ?", id);
  for (const id of principles) store.run("DELETE FROM principles WHERE id = ?", id);
  // These turns lose the whole block, so whatever else it held is no longer in view.
  for (const turn of turns) {
    store.run("DELETE FROM lesson_uses WHERE turn = ?", turn);
    store.run("UPDATE interactions SET principle = NULL WHERE turn = ?", turn);
  }
  return { count: lessons.length + principles.size, turns: [...turns] };
}
