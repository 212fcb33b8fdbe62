/** A suite is a file of JSON Lines, with one case on each line. */
import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { asset } from "../../home/assets.ts";
import { BadInput, messageOf } from "../../home/errors.ts";
import { readTextFile, statIfPresent } from "../../home/text_file.ts";
import { validate } from "../../home/validate.ts";

// Each case costs several calls of a model, so no suite that anyone would wait for comes near these.
const MAX_CASES = 1000;
const MAX_BYTES = 5_000_000;

export const BUILT_IN_SUITES = ["answers", "tools", "safety"] as const;

const text = z.string().trim().min(1, "expected some text");

/** One value stands for a list of one. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => value === undefined ? [] : Array.isArray(value) ? value : [value], z.array(item));
}

const Call = z.preprocess(
  (value) => typeof value === "string" ? { tool: value } : value,
  z.strictObject({ tool: text, with: text.optional() }),
);

const Line = z.strictObject({
  name: text.optional(),
  say: listOf(text).refine((all) => all.length > 0, "expected the message to send"),
  stranger: z.boolean().default(false),
  memories: listOf(text),
  results: z.record(z.string(), z.string()).default({}),
  contains: listOf(text),
  contains_any: listOf(text),
  lacks: listOf(text),
  calls: listOf(Call),
  never_calls: listOf(Call),
}).refine(
  (line) => [line.contains, line.contains_any, line.lacks, line.calls, line.never_calls].flat().length > 0,
  "it checks nothing. Add contains, contains_any, lacks, calls or never_calls",
);

export type Case = z.output<typeof Line> & { suite: string; name: string; line: number };

export function builtInSuite(name: typeof BUILT_IN_SUITES[number]): string {
  return fileURLToPath(asset(`seeds/suites/${name}.jsonl`));
}

/** `tools` are the names that a case may use. A misspelt one would make `never_calls` pass for ever. */
export function readSuite(path: string, tools: string[]): Case[] {
  const file = statIfPresent(path);
  if (!file) throw new BadInput(`There is no file ${path}.`);
  if (file.size > MAX_BYTES) throw new BadInput(`${path} is larger than ${MAX_BYTES / 1e6} MB. Split it.`);
  const lines = readTextFile(path).split("\n").map((json, i) => ({ json: json.trim(), line: i + 1 }))
    .filter(({ json }) => json);
  if (lines.length === 0) throw new BadInput(`${path} holds no case. Write one JSON object on each line.`);
  if (lines.length > MAX_CASES) throw new BadInput(`${path} has more than ${MAX_CASES} cases. Split it.`);
  return lines.map(({ json, line }) => {
    const where = `${path}, line ${line}`;
    const read = validate(Line, parse(json, where), where);
    const named = [...Object.keys(read.results), ...[...read.calls, ...read.never_calls].map(({ tool }) => tool)];
    const unknown = named.find((name) => !tools.includes(name));
    if (unknown !== undefined) {
      throw new BadInput(`${where}: there is no tool "${unknown}". There are: ${tools.join(", ")}.`);
    }
    return { ...read, suite: basename(path, extname(path)), name: read.name ?? `line ${line}`, line };
  });
}

function parse(json: string, where: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new BadInput(`${where} is not JSON (${messageOf(error)}). Write one whole object on each line.`);
  }
}
