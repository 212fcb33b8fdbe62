import { BadInput } from "../core/home/errors.ts";
import { type Period, readPeriod } from "../core/memory/search/periods.ts";

export interface PeriodFlags {
  since?: string;
  until?: string;
}

export interface MomentFlags {
  asOf?: string;
  knownAt?: string;
}

export function bounds(options: PeriodFlags, zone: string): Partial<Period> {
  const since = periodIn("since", options.since, zone)?.since;
  const until = periodIn("until", options.until, zone)?.until;
  if (since! >= until!) throw new BadInput(`--since ${options.since} is after --until ${options.until}.`);
  return { since, until };
}

/** The last millisecond of each period that the flags name. */
export function moments(options: MomentFlags, zone: string): { asOf?: number; knownAt?: number } {
  const [asOf, knownAt] = [periodIn("as-of", options.asOf, zone), periodIn("known-at", options.knownAt, zone)]
    .map((period) => period && period.until - 1);
  return { asOf, knownAt };
}

function periodIn(flag: string, text: string | undefined, zone: string): Period | undefined {
  if (text === undefined) return undefined;
  const period = readPeriod(text, Date.now(), zone);
  if (period) return period;
  throw new BadInput(`--${flag} is "${text}". Write it as in 2026-03-02, 2026-03 or "last week".`);
}
