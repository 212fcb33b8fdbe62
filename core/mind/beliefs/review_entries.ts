/** The text of `review/pending-beliefs.md`: `## <timestamp> — <label>`, and then `- key: value` lines. */

export interface Entry {
  /** The number of its heading's line. */
  line: number;
  timestamp: string;
  label: string;
  fields: Map<string, { value: string; line: number }>;
  /** Its lines that are no known field. */
  notes: string;
}

const FIELDS = "candidate category evidence recurrence confidence_proposal promotion_decision human_review_needed"
  .split(" ");
const HEADING = /^##\s+(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?)(?:\s+[—–-]+\s+(.*))?/;
const FIELD = /^\s*[-*+]\s+[*`]*([a-z_]+)[*`]*\s*:(?:\*\*)?(.*)$/i;

/** `preamble` is all that stands outside the entries, such as the earlier program's "Entry schema". */
export function parseEntries(text: string): { preamble: string; entries: Entry[] } {
  const entries: Entry[] = [];
  let preamble = "";
  let entry: Entry | undefined;
  for (const [i, raw] of text.split("\n").entries()) {
    const [heading, timestamp, label = ""] = HEADING.exec(raw) ?? [];
    const [, name = "", value] = FIELD.exec(raw) ?? [];
    const key = name.toLowerCase();
    if (heading) entries.push(entry = { line: i + 1, timestamp, label: label.trim(), fields: new Map(), notes: "" });
    else if (!entry || /^##?\s/.test(raw)) [entry, preamble] = [undefined, `${preamble}${raw}\n`];
    else if (FIELDS.includes(key)) entry.fields.set(key, { value: value.trim(), line: i + 1 });
    else if (raw.trim()) entry.notes += `${raw}\n`;
  }
  return { preamble: preamble.trim(), entries };
}

export function formatEntry(
  timestamp: string,
  label: string,
  fields: Record<string, string | number>,
  notes: string,
): string {
  const lines = Object.entries(fields).map(([key, value]) => `- ${key}: ${value}\n`);
  return `## ${timestamp} — ${label}\n\n${lines.join("")}${notes}`.trimEnd();
}
