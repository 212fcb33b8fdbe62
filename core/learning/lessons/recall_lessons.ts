/** Which lessons go with a message. */
import { canSee, type Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { stemsOf } from "../../memory/words.ts";
import { estimateTokens } from "../../models/chat.ts";
import { endsOf } from "../domains.ts";
import { type Lesson, lessonsWhere } from "./lesson_table.ts";

export const MAX_LESSONS = 3;
const MAX_LESSON_TOKENS = 500;

export interface Asking {
  text: string;
  viewer: Viewer;
  conversation: number;
  /** The message being answered, which needs no reminder of what it says itself. */
  message?: number;
}

/** The relevant ones that the conversation does not have in view, oldest first. */
export function recallLessons(store: Store, asking: Asking): Lesson[] {
  const { text, viewer, conversation, message = 0 } = asking;
  if (!store.value("SELECT 1 FROM lessons LIMIT 1")) return [];
  const relevant = lessonsWhere(
    store,
    `l.id IN (SELECT lesson FROM lesson_topics WHERE stem IN (SELECT value FROM json_each(?1))) AND state = 'active'
     AND l.id NOT IN (
       SELECT lesson FROM turns t JOIN lesson_uses ON turn = t.id WHERE conversation = ?2 AND live
       UNION ALL SELECT lesson FROM turns t JOIN lesson_occasions USING (message) WHERE conversation = ?2 AND live
       UNION ALL SELECT lesson FROM lesson_occasions WHERE message = ?3)`,
    ...[JSON.stringify(["", ...new Set(stemsOf(endsOf(text)))]), conversation, message],
  ).filter(({ origin }) => canSee(viewer, origin));

  const chosen: Lesson[] = [];
  let tokens = MAX_LESSON_TOKENS;
  for (const lesson of relevant.sort(byClaim)) {
    const cost = estimateTokens(lessonLine(lesson));
    if (cost > tokens) continue;
    tokens -= cost;
    if (chosen.push(lesson) === MAX_LESSONS) break;
  }
  return chosen.sort((a, b) => Number(isOwners(a)) - Number(isOwners(b)) || a.activeSince - b.activeSince);
}

const isOwners = ({ kind }: Lesson): boolean => kind === "preference";

/**
 * The owner's come first, and among them one never given, then one on the topic, then the one that has waited longest.
 * So those that do not fit go with the conversation's next message, and lead in the next conversation.
 */
function byClaim(a: Lesson, b: Lesson): number {
  const first = (test: (lesson: Lesson) => boolean): number => Number(test(b)) - Number(test(a));
  const onTopic = first(({ topic }) => topic.length > 0);
  const [waited, stronger] = [(a.usedAt ?? 0) - (b.usedAt ?? 0), b.occasions - a.occasions];
  return first(isOwners) ||
    (isOwners(a) ? first(({ usedAt }) => usedAt === null) || onTopic || waited || stronger : onTopic || stronger) ||
    b.id - a.id;
}

/** In the owner's own words, "I" and "me" need a speaker. */
export function lessonLine(lesson: Lesson): string {
  return `- ${isOwners(lesson) ? "From the owner: " : ""}${lesson.text}\n`;
}

export function recordUses(store: Store, turn: number, lessons: Lesson[], now: number): void {
  for (const { id } of lessons) {
    store.run("INSERT OR IGNORE INTO lesson_uses VALUES (?, ?)", turn, id);
    store.run("UPDATE lessons SET used_at = ? WHERE id = ?", now, id);
  }
}
