/** A Deus session log: Markdown with `type: session`, a summary in sections, and sometimes the turns themselves. */
import { basename, dirname, extname } from "node:path";
import { BadInput } from "../../home/errors.ts";
import { readFrontMatter } from "../../home/front_matter.ts";
import { isoTime } from "./fields.ts";
import { type Format, keyOf, sideOf } from "./format.ts";
import { linesOf } from "./lines.ts";

const SUMMARY_PROPERTIES = ["tldr", "topics", "decisions", "project_path"];
const SUMMARY_HEADING = /^#+\s+(Decisions Made|Key Learnings|Files Modified|Pending Tasks)\s*$/i;
const HEADING = /^#+\s/;
const TURN = /^\*\*(user|assistant)(?:\*\*:|:\*\*)\s*(.*)/is;

interface Part {
  kind: "summary" | "user" | "assistant";
  lines: string[];
}

export const sessionLog: Format = {
  recognises: (head) =>
    /^type\s*:\s*["']?session["']?\s*$/im.test(/^---(.*?)^---/ms.exec(head)?.[1] ?? "") &&
    head.startsWith("---"),

  async *read(file, { zone }) {
    const lines = await Array.fromAsync(linesOf(file.text(), file.name), ({ text }) => text);
    const { properties, body, privacy } = readFrontMatter(lines.join("\n"));
    // Front matter that is not valid YAML stays in the body, and the log's folder is named for its day.
    const date = properties.date ?? /^date:\s*["']?([^"'\n]+)/m.exec(body)?.[1] ??
      /^\d{4}-\d\d-\d\d$/.exec(basename(dirname(file.name)))?.[0];
    if (!date) throw new BadInput(`${file.name} has no date. Add one to its front matter, as in "date: 2026-03-02".`);
    const time = isoTime(String(date), zone, "date", file.name);
    const title = basename(file.name, extname(file.name));

    const summary = SUMMARY_PROPERTIES.filter((name) => properties[name])
      .map((name) => `${name}: ${[properties[name]].flat().map(plain).join("; ")}`);
    const parts = [{ kind: "summary", lines: summary }, ...partsOf(body)]
      .filter(({ kind, lines }) => lines.some((line) => line.trim() && !(kind === "summary" && HEADING.test(line))))
      .map(({ kind, lines }) => ({ kind, text: lines.join("\n").trim() }));
    // One that deus wrote after reading a stranger's text says so.
    const standing = { privacy, exported: properties.trust === "untrusted" ? { trusted: false } : undefined };
    const repeats = new Map<string, number>();
    for (const [i, { kind, text }] of parts.entries()) {
      const repeat = repeats.set(text, (repeats.get(text) ?? 0) + 1).get(text)!;
      // A log has no id, so it is known by its day and its opening.
      const key = keyOf("session-log", String(date), parts[0].text, kind, text, repeat);
      yield {
        ...sideOf(kind === "user"),
        conversation: "",
        title,
        ref: `${title}#${i + 1}`,
        key,
        time,
        text,
        ...standing,
      };
    }
  },
};

/** A heading within a turn belongs to that turn, unless it is one of the summary's own. */
function partsOf(body: string): Part[] {
  const parts: Part[] = [{ kind: "summary", lines: [] }];
  let fenced = false;
  for (const line of body.split("\n")) {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    const open = parts.at(-1)!;
    const turn = TURN.exec(line);
    if (turn) {
      // A turn that was cut short may leave a code block open.
      fenced = /^(```|~~~)[^`]*$/.test(turn[2]);
      parts.push({ kind: turn[1].toLowerCase() as Part["kind"], lines: [turn[2]] });
    } else if (!fenced && (open.kind === "summary" ? HEADING : SUMMARY_HEADING).test(line)) {
      parts.push({ kind: "summary", lines: [line] });
    } else open.lines.push(line);
  }
  return parts;
}

/** YAML reads an item such as `Cache: keep it` as a map. */
function plain(value: unknown): string {
  if (typeof value !== "object" || !value) return String(value).trim();
  return Object.entries(value).map(([key, inner]) => `${key}: ${plain(inner)}`).join(", ");
}
