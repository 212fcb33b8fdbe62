/** A domain's lessons, in a sentence or two. */
import { canSee, type Origin, type Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { originId, type OriginRow, toOrigin } from "../../memory/origins.ts";

export interface Principle {
  id: number;
  domain: string;
  text: string;
  origin: Origin;
  /** It is `withdrawn` while a lesson that it was made of is retired or replaced. */
  state: "active" | "withdrawn" | "replaced" | "removed";
  time: number;
  lessons: number[];
}

function principlesWhere(store: Store, viewer: Viewer, condition: string, ...values: (string | number)[]): Principle[] {
  return store.all<Omit<Principle, "origin" | "lessons"> & OriginRow & { lessons: string }>(
    `SELECT p.id, domain, text, time, privacy, chat, trusted,
       (SELECT json_group_array(lesson) FROM principle_lessons WHERE principle = p.id) AS lessons,
       iif(p.state = 'active' AND EXISTS (SELECT 1 FROM principle_lessons JOIN lessons l ON l.id = lesson
         WHERE principle = p.id AND l.state IN ('retired', 'replaced')), 'withdrawn', p.state) AS state
     FROM principles p JOIN origins o ON o.id = origin WHERE ${condition} ORDER BY p.id`,
    ...values,
  ).map(({ privacy, chat, trusted, lessons, ...row }) => (
    { ...row, lessons: JSON.parse(lessons), origin: toOrigin({ privacy, chat, trusted }) }
  )).filter(({ origin }) => canSee(viewer, origin));
}

export function listPrinciples(store: Store, viewer: Viewer): Principle[] {
  return principlesWhere(store, viewer, "true");
}

export function principleFor(store: Store, domain: string, viewer: Viewer): Principle | undefined {
  return principlesWhere(store, viewer, "domain = ? AND p.state = 'active'", domain)
    .find(({ state }) => state === "active");
}

export function insertPrinciple(
  store: Store,
  { domain, text, origin, time, lessons }: Omit<Principle, "id" | "state">,
): void {
  store.run("UPDATE principles SET state = 'replaced' WHERE domain = ? AND state = 'active'", domain);
  const id = store.insert(
    "INSERT INTO principles (domain, text, origin, state, time) VALUES (?, ?, ?, 'active', ?)",
    ...[domain, text, originId(store, origin), time],
  );
  for (const lesson of lessons) store.run("INSERT INTO principle_lessons VALUES (?, ?)", id, lesson);
}

/** The lessons that it was made of are not summed up again. */
export function removePrinciple(store: Store, id: number): void {
  store.run("UPDATE principles SET state = 'removed' WHERE id = ?", id);
}
