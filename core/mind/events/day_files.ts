/** A day's two files: every event in `logs/`, and the salient ones in `memory/`. */
import type { FileTally, GeneratedFiles } from "../../home/generated_files.ts";
import { escapeMarkdown, GENERATED_MARK, generatedMarkdown } from "../../home/generated_text.ts";
import { OWNER } from "../../home/privacy.ts";
import { formatTime, isoTime } from "../../home/time.ts";
import { eventsOn, markDay, type StoredEvent } from "./event_table.ts";

export function logKey(day: string): string {
  return `events-${day}`;
}

export function writeDayFiles(files: GeneratedFiles, day: string, tally: FileTally): void {
  const { home } = files;
  const { store, config: { timezone, name } } = home;
  // Before the reading, so that an event that another process adds meanwhile marks the day again.
  markDay(store, day, "written");
  let isWritten = false;
  try {
    const events = eventsOn(store, OWNER, day);
    // An edited daily memory goes into the prompt as the owner's own, so nothing untrusted may stand in it.
    const notes = events.filter(({ salient, origin }) => salient && origin.trusted)
      .map(({ time, description }) => `- ${formatTime(time, timezone).slice(-5)} ${escapeMarkdown(description)}`);
    const properties = { type: "daily-memory", date: day, privacy: "private" };
    const daily = notes.length > 0 ? generatedMarkdown(properties, `# ${day}\n\n${notes.join("\n")}`) : "";
    const log = events.map((event) => logLine(event, name)).join("");
    const wanted = [[logKey(day), `logs/${day}.jsonl`, log], [`daily-${day}`, `memory/${day}.md`, daily]];
    isWritten = !wanted.map(([key, path, text]) =>
      tally.count(home, key, () => text ? files.write({ key, path, text, privacy: "private" }) : files.remove(key))
    ).includes("unreachable");
  } finally {
    if (!isWritten) markDay(store, day, "unwritten");
  }
}

function logLine({ id, time, type, description, context, sources, origin }: StoredEvent, agent: string): string {
  const more = { event: `event-${id}`, sources, trusted: origin.trusted };
  const line = { timestamp: isoTime(time), type, description, context: { ...context, ...more }, agent };
  return `${JSON.stringify({ ...line, ...GENERATED_MARK })}\n`;
}
