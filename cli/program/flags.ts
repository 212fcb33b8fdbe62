/** The flags and arguments that several commands share. */
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { BadInput } from "../../core/home/errors.ts";
import { type Privacy, PRIVACY_LEVELS } from "../../core/home/privacy.ts";

export const JSON_FLAG = ["--json", "print the result as JSON"] as const;
export const SINCE_FLAG = [
  "--since <when>",
  'only from the start of this: 2026-03-02, 2026-03, a full time, or "last week"',
] as const;
export const UNTIL_FLAG = ["--until <when>", "only up to the end of this"] as const;
export const LIMIT_FLAG = ["--limit <n>", "how many of the latest to show", countUpTo(1_000_000), 50] as const;
export const PRIVACY_FLAG = [
  "--privacy <levels>",
  "only these levels, with commas between them (default: all but sensitive)",
  levels,
] as const;
export const AS_OF_FLAG = ["--as-of <when>", "what was true at the end of this"] as const;
export const KNOWN_AT_FLAG = ["--known-at <when>", "only what deus had learned by the end of this"] as const;

/** Text may start with a dash, as "-x" or "- milk" do. What looks like a long flag is a slip, unless it follows `--`. */
export function freeText(words: string[]): string {
  const quoted = Deno.args.includes("--") ? Deno.args.slice(Deno.args.indexOf("--") + 1) : [];
  const flag = words.find((word) => /^--[a-z][\w-]*(=\S*)?$/.test(word) && !quoted.includes(word));
  if (flag) throw new BadInput(`unknown option '${flag}'`);
  return words.join(" ");
}

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

function levels(text: string, earlier: Privacy[] = []): Privacy[] {
  const named = text.toLowerCase().split(",").map((name) => PRIVACY_LEVELS.find((level) => level === name.trim()));
  if (named.every((level) => level !== undefined)) return [...earlier, ...named];
  throw new InvalidArgumentError(`Choose from ${PRIVACY_LEVELS.join(", ")}.`);
}
