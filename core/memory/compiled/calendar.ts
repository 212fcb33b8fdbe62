/** The weeks and months that get digests. A week starts on Monday. */
import type { Store } from "../../home/store.ts";
import { zoned } from "../../home/time.ts";
import type { Period } from "../search/periods.ts";

export interface CalendarPeriod extends Period {
  type: "week" | "month";
  /** Such as 2026-W10 or 2026-03. */
  name: string;
  title: string;
  /** The names of a month's weeks, or of a week's months. */
  overlaps: string[];
}

const MONTHS = "January February March April May June July August September October November December".split(" ");

const weekName = (day: Temporal.PlainDate): string => `${day.yearOfWeek}-W${String(day.weekOfYear).padStart(2, "0")}`;
const monthName = (day: Temporal.PlainDate): string => day.toPlainYearMonth().toString();

function periodAt(type: CalendarPeriod["type"], time: number, zone: string): CalendarPeriod {
  const day = zoned(time, zone).toPlainDate();
  const first = day.subtract({ days: (type === "week" ? day.dayOfWeek : day.day) - 1 });
  const after = first.add(type === "week" ? { weeks: 1 } : { months: 1 });
  const last = after.subtract({ days: 1 });
  const [since, until] = [first, after].map((each) => each.toZonedDateTime(zone).epochMilliseconds);
  if (type === "week") {
    const overlaps = [...new Set([first, last].map(monthName))];
    return { type, since, until, overlaps, name: weekName(first), title: `The week of ${first} to ${last}` };
  }
  const days = [1, 8, 15, 22, 28, last.day].map((day) => first.with({ day }));
  const overlaps = [...new Set(days.map(weekName))];
  return { type, since, until, overlaps, name: monthName(first), title: `${MONTHS[first.month - 1]} ${first.year}` };
}

/** Those that have begun, and in which anything was said or noted. The gaps between them cost nothing. */
export function* periodsInUse(store: Store, zone: string, now: number): Generator<CalendarPeriod> {
  const next = (from: number): number | undefined =>
    store.value(
      `SELECT min(time) FROM (SELECT min(time) AS time FROM passages WHERE time >= ?1
         UNION ALL SELECT min(said_at) FROM statements WHERE said_at >= ?1)`,
      from,
    );
  for (const type of ["week", "month"] as const) {
    // A time of 0 is that of a file which has none.
    for (let time = next(1); time !== undefined;) {
      const period = periodAt(type, time, zone);
      if (period.since > now) break;
      yield period;
      time = next(period.until);
    }
  }
}

/** Changes when a passage or a statement enters or leaves the period. It reads only indexes. */
export function stampOfPeriod(store: Store, { since, until }: Period): string {
  return store.value(
    `SELECT (SELECT count(*) || ' ' || total(id) FROM passages WHERE time >= ?1 AND time < ?2) || ' ' ||
       (SELECT count(*) || ' ' || total(id) FROM statements WHERE said_at >= ?1 AND said_at < ?2) || ' ' || ?1`,
    ...[since, until],
  )!;
}
