/**
 * When a fact was true. This is a pure function of what was stated, by the dates of the statements, so the order in
 * which deus learns them cannot change it.
 */
import type { Telling } from "./claim.ts";

export interface Span {
  /** -Infinity if nobody said. */
  from: number;
  /** Exclusive, and Infinity while it lasts. */
  until: number;
  /** The fact that ended it. */
  replacedBy?: number;
}

export interface Rival {
  id: number;
  tellings: Telling[];
}

/** The moments at which a statement vouches for its fact: its start, and the time of speaking if it still held then. */
function momentsOf({ saidAt, since, until = Infinity }: Telling): number[] {
  const start = since ?? (until <= saidAt ? -Infinity : saidAt);
  return start < saidAt && saidAt < until ? [start, saidAt] : [start];
}

/** The last moment up to `time` at which any of these vouches for its fact. */
export function lastVouched(tellings: Telling[], time: number): number {
  return tellings.flatMap(momentsOf).reduce(
    (last, moment) => moment <= time ? Math.max(last, moment) : last,
    -Infinity,
  );
}

/** From each moment at which it was vouched for, a fact holds until a rival is vouched for, or until a stated end. */
export function spansOf(own: Telling[], rivals: Rival[]): Span[] {
  const ends = [
    ...rivals.flatMap(({ id, tellings }) => tellings.flatMap(momentsOf).map((until) => ({ until, replacedBy: id }))),
    ...own.map(({ until = Infinity }): Omit<Span, "from"> => ({ until })),
  ].sort((a, b) => Number(a.until > b.until) - Number(a.until < b.until));
  const spans: Span[] = [];
  for (const from of own.flatMap(momentsOf).sort((a, b) => Number(a > b) - Number(a < b))) {
    const end = ends.find(({ until }) => until > from) ?? { until: Infinity };
    const last = spans.at(-1);
    if (last && from <= last.until) spans[spans.length - 1] = { from: last.from, ...end };
    else spans.push({ from, ...end });
  }
  return spans;
}

export function spanAt(spans: Span[], time: number): Span | undefined {
  return spans.find(({ from, until }) => from <= time && time < until);
}
