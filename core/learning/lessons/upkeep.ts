/** Whether lessons helped, and the end of those that did not or are never needed. The owner's own stay. */
import type { Store } from "../../home/store.ts";
import { DAY } from "../../home/time.ts";
import { type Lesson, lessonsWhere, retireLesson, setAside } from "./lesson_table.ts";

const UNUSED_DAYS = 30;

/** With fewer scored uses, one bad day would retire a good lesson. */
const FAIR_TRIAL = 8;

/** A domain's usual score is the mean of its latest scores without the lesson, if there are at least a few. */
const USUAL = { latest: 50, least: 3 };

export interface Effect {
  /** The scored turns that were given the lesson, and that have a usual score to compare with. */
  trials: number;
  /** How far those scored above their domains' usual, on average. */
  lift: number | null;
}

export function effectOf(store: Store, { id, activeSince }: Lesson): Effect {
  const domains = store.all<{ domain: string; uses: number; mean: number }>(
    `SELECT domain, count(*) AS uses, avg(score) AS mean FROM lesson_uses JOIN interactions USING (turn)
     WHERE lesson = ? AND time >= ? AND score IS NOT NULL GROUP BY domain`,
    ...[id, activeSince],
  );
  let [trials, gain] = [0, 0];
  for (const { domain, uses, mean } of domains) {
    // Later turns of a conversation still have the lesson in view, so they are no comparison.
    const usual = store.value(
      `SELECT avg(score) FROM (
         SELECT score FROM interactions i JOIN turns t ON t.id = turn WHERE domain = ? AND score IS NOT NULL
           AND conversation NOT IN (SELECT conversation FROM lesson_uses u JOIN turns ON id = u.turn WHERE lesson = ?)
         ORDER BY i.time DESC LIMIT ${USUAL.latest}) HAVING count(*) >= ${USUAL.least}`,
      ...[domain, id],
    );
    if (usual === undefined) continue;
    trials += uses;
    gain += uses * (mean - usual);
  }
  return { trials, lift: trials > 0 ? Math.round(gain / trials * 1000) / 1000 : null };
}

export function tidyLessons(store: Store, now: number): { retired: number; archived: number } {
  const tidied = { retired: 0, archived: 0 };
  for (const lesson of lessonsWhere(store, "state IN ('active', 'waiting') AND kind <> 'preference'")) {
    const { trials, lift } = effectOf(store, lesson);
    if (trials >= FAIR_TRIAL && lift! <= 0) {
      retireLesson(store, lesson.id, `${trials} replies with it scored no better than usual`);
      tidied.retired++;
    } else if (now - Math.max(lesson.activeSince, lesson.usedAt ?? 0) >= UNUSED_DAYS * DAY) {
      setAside(store, lesson.id, "archived", `unused for ${UNUSED_DAYS} days`);
      tidied.archived++;
    }
  }
  return tidied;
}
