/** The last days' memory as the prompt has it: from the owner's own or edited file for a day, or else from the events. */
import { join } from "node:path";
import { BadInput, messageOf } from "../../home/errors.ts";
import { readFrontMatter } from "../../home/front_matter.ts";
import { isGenerated } from "../../home/generated_files.ts";
import { oneLine } from "../../home/generated_text.ts";
import type { Home } from "../../home/home.ts";
import { canSee, derivedFrom, type Viewer } from "../../home/privacy.ts";
import { readTextFile, statIfPresent } from "../../home/text_file.ts";
import { zoned } from "../../home/time.ts";
import { unbarred } from "../../memory/forgetting/barred_notes.ts";
import { folderPrivacy } from "../../memory/notes/folder_privacy.ts";
import { countTokens } from "../../models/chat.ts";
import { linesWithin, type PromptPart } from "../beliefs/prompt_part.ts";
import { countSalientOn, salientOn } from "./event_table.ts";

/** Today and yesterday. Anything older is left to recall. */
const DAYS = 2;

/** More lines than the budget could ever hold. */
const MAX_LINES = 200;

/** In characters, so that one long paragraph does not shut out a whole day. */
const MAX_LINE_LENGTH = 600;

/** A day's file is read on every turn. */
const MAX_BYTES = 256_000;

interface Day {
  newestFirst: string[];
  total: number;
}

/** Oldest day first. The latest lines have first claim on the `tokens`. */
export function dailyParts(home: Home, viewer: Viewer, now: number, tokens: number): PromptPart[] {
  const today = zoned(now, home.config.timezone).toPlainDate();
  const parts: PromptPart[] = [];
  let room = tokens;
  for (let days = 0; days < DAYS; days++) {
    const part = partFor(home, viewer, today.subtract({ days }).toString(), room);
    if (part.text || part.leftOut) parts.unshift(part);
    room -= countTokens(part.text);
  }
  return parts;
}

function partFor(home: Home, viewer: Viewer, day: string, tokens: number): PromptPart {
  const name = `memory/${day}.md`;
  let own: Day | undefined;
  try {
    own = fromFile(home, viewer, name);
  } catch (error) {
    return { name, text: "", leftOut: `all of it. ${messageOf(error).replace(/\.$/, "")}` };
  }
  const { newestFirst, total } = own ?? fromEvents(home, viewer, day);
  const heading = `# Your notes of ${day}\n`;
  const count = linesWithin(newestFirst, tokens - countTokens(heading));
  return {
    name,
    text: count === 0 ? "" : [heading, ...newestFirst.slice(0, count).reverse()].join("\n"),
    leftOut: count < total ? `the earliest ${total - count} of ${total} lines, for want of room` : undefined,
  };
}

function fromEvents({ store }: Home, viewer: Viewer, day: string): Day {
  const newestFirst = salientOn(store, viewer, day, MAX_LINES).map((description) => `- ${description}`);
  return {
    newestFirst,
    total: newestFirst.length < MAX_LINES ? newestFirst.length : countSalientOn(store, viewer, day),
  };
}

/** Undefined unless the file is the owner's. It is private, unless its front matter or its folder's setting says otherwise. */
function fromFile(home: Home, viewer: Viewer, name: string): Day | undefined {
  const { store, config: { vault, notes } } = home;
  const path = join(vault, name);
  const info = statIfPresent(path);
  if (!info?.isFile || isGenerated(home, name)) return undefined;
  if (info.size > MAX_BYTES) throw new BadInput(`${path} is over the limit of ${MAX_BYTES / 1000} kB.`);
  const { body, privacy } = readFrontMatter(readTextFile(path));
  const usual = derivedFrom(
    (["private", folderPrivacy(notes.privacy, [vault], () => {})(path)] as const)
      .map((level) => ({ privacy: level, trusted: true })),
  );
  if (!canSee(viewer, privacy ? { privacy, trusted: true } : usual)) return { newestFirst: [], total: 0 };
  const note = store.value(
    "SELECT n.id FROM notes n JOIN folders f ON f.id = folder WHERE is_vault AND n.path = ?",
    name,
  );
  const lines = unbarred(store, note ?? 0, body.replace(/<!--[^]*?-->/g, "")).split("\n")
    .filter((line) => line.trim() && !/^# \d{4}-\d\d-\d\d\s*$/.test(line));
  const newestFirst = lines.slice(-MAX_LINES).reverse()
    .map((line) => line.length > MAX_LINE_LENGTH ? oneLine(line, MAX_LINE_LENGTH) : line);
  return { newestFirst, total: lines.length };
}
