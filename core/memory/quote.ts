import { formatDate, formatTime } from "../home/time.ts";
import type { Hit, Outdated, Standing } from "./search/search.ts";

/** A memory as a model is shown it. Names and text are JSON strings, so that no memory can pose as anything else. */
export function quoteHit(hit: Hit, zone: string): string {
  const caution = hit.origin.trusted ? "" : " (untrusted: not the owner's words)";
  const mark = hit.outdated ? ` (${describeOutdated(hit.outdated, zone)})` : "";
  return `- ${formatTime(hit.time, zone)}, ${from(hit, zone)}${caution}: ${JSON.stringify(hit.text)}${mark}`;
}

function from({ kind, ref, speaker, standing }: Hit, zone: string): string {
  if (standing) return `a fact, ${describeStanding(standing, zone)}`;
  return kind === "message" ? JSON.stringify(speaker) : `${kind} ${JSON.stringify(ref)}`;
}

export function describeOutdated({ since, by }: Outdated, zone: string): string {
  return `outdated since ${formatDate(since, zone)}${by ? `, and now: ${JSON.stringify(by.text)}` : ""}`;
}

/** Such as "true from 2026-03-02", or "disputed, from 2024-05-01 until 2026-03-02". */
export function describeStanding(
  { status, from, until }: Pick<Standing, "status" | "from" | "until">,
  zone: string,
): string {
  const ends = Object.entries({ from, until }).filter(([, time]) => Number.isFinite(time))
    .map(([end, time]) => `${end} ${formatDate(time, zone)}`);
  return [["current", "past", "future"].includes(status) ? "true" : `${status},`, ...ends].join(" ");
}
