/** What a session log says, from a model's notes or from the conversation's own words. */
import { escapeMarkdown, generatedMarkdown, oneLine } from "../../home/generated_text.ts";
import type { Origin } from "../../home/privacy.ts";
import type { Said } from "../messages.ts";
import { STOP_WORDS } from "../search/stop_words.ts";

export interface Summary {
  title: string;
  tldr: string;
  topics: string[];
  /** Each heading's items. */
  sections: Map<string, string[]>;
}

const DECISIONS = "Decisions Made";
const HEADINGS = [DECISIONS, "Key Learnings", "Files Modified", "Pending Tasks"];

/** Added to the instructions for summarising. It asks for lines and not JSON, because small models keep to those. */
export const SUMMARY_LAYOUT = `Lay the notes out like this, and leave out a heading that has nothing under it:
Title: three to six words
TLDR: one or two sentences
Topics: up to five, with commas between them
${HEADINGS.map((heading) => `## ${heading}\n- one item a line`).join("\n")}`;

const MAX_TOPICS = 5;
const TITLE_LENGTH = 60;
const TLDR_LENGTH = 300;

const FIELD = /^[#*\s]*(title|tl;?dr|topics)[*\s]*:[*\s]*(.*)/i;
const HEADING = new RegExp(`^[#*\\s]*(${HEADINGS.join("|")})[*:\\s]*$`, "i");
const NOTHING = /^(none|nothing|n\/a|one item a line|-*)\.?$/i;

/** Loses nothing of notes that ignore the layout: what is under no known heading goes under "Summary". */
export function readSummary(notes: string): Summary {
  const fields = new Map<string, string>();
  const sections = new Map<string, string[]>(["Summary", ...HEADINGS].map((heading) => [heading, []]));
  const loose = sections.get("Summary")!;
  let open = loose;
  for (const line of notes.split("\n")) {
    const [, name, value] = FIELD.exec(line) ?? [];
    const field = name?.toLowerCase().replace(";", "");
    const heading = HEADING.exec(line)?.[1].toLowerCase();
    const item = oneLine(line.replace(/^\s*([-*•]|\d+\.|#+)\s+(\[ \]\s+)?/, ""));
    if (field && !fields.has(field)) fields.set(field, oneLine(value));
    else if (heading) open = sections.get(HEADINGS.find((known) => known.toLowerCase() === heading)!)!;
    else if (!NOTHING.test(item)) open.push(item);
  }
  const tldr = fields.get("tldr") || (loose[0]?.length <= TLDR_LENGTH && loose.shift()) ||
    oneLine([...sections.values()].flat()[0] ?? notes, TLDR_LENGTH);
  const topics = fields.get("topics")?.split(",").map((topic) => oneLine(topic, TITLE_LENGTH)).filter(Boolean);
  return {
    title: oneLine(fields.get("title") || tldr, TITLE_LENGTH),
    tldr,
    topics: topics?.slice(0, MAX_TOPICS) ?? topicsOf([notes]),
    sections,
  };
}

/** How a conversation began and how it ended, in this many messages from each end. */
export const ENDS = 4;
const QUOTE_LENGTH = 200;

/** A greeting says nothing of what a conversation was about. */
const TELLING_LENGTH = 20;

/** Quotes instead of summing up, so it needs no model. `said` is not empty. */
export function plainSummary(said: Said[]): Summary {
  const asked = said.filter(({ role }) => role !== "assistant").map(({ text }) => text.slice(0, 2 * TLDR_LENGTH));
  const tldr = oneLine(asked.find(({ length }) => length >= TELLING_LENGTH) ?? asked[0] ?? said[0].text, TLDR_LENGTH);
  const quotes = said.filter((_, i) => i < ENDS || i >= said.length - ENDS)
    .map(({ speaker, text }) => `${oneLine(speaker)}: ${oneLine(text.slice(0, 2 * QUOTE_LENGTH), QUOTE_LENGTH)}`);
  return {
    title: oneLine(tldr, TITLE_LENGTH),
    tldr,
    topics: topicsOf(asked),
    sections: new Map([["Excerpts", quotes]]),
  };
}

/** The commonest telling words. */
function topicsOf(texts: string[]): string[] {
  const words = texts.flatMap((text) => text.toLowerCase().match(/\p{L}{4,30}/gu) ?? []);
  return [...Map.groupBy(words.filter((word) => !STOP_WORDS.has(word)), (word) => word)]
    .sort((a, b) => b[1].length - a[1].length).slice(0, MAX_TOPICS).map(([word]) => word);
}

export function markdownOfSummary(
  { title, tldr, topics, sections }: Summary,
  { date, project, origin }: { date: string; project?: string; origin: Origin },
): string {
  const body = [...sections].filter(([, items]) => items.length > 0)
    .map(([heading, items]) => `## ${heading}\n\n${items.map((item) => `- ${escapeMarkdown(item)}`).join("\n")}`);
  const decisions = sections.get(DECISIONS);
  return generatedMarkdown({
    ...{ type: "session", date, topics, project_path: project, tldr },
    decisions: decisions?.length ? decisions : undefined,
    privacy: origin.privacy,
    trust: origin.trusted ? undefined : "untrusted",
  }, [`# ${escapeMarkdown(title)}`, ...body].join("\n\n"));
}
