/** The personalities, single behaviours and starter lessons that ship in seeds/. */
import { parse } from "smol-toml";
import * as z from "zod";
import { asset } from "../../home/assets.ts";
import { BadInput } from "../../home/errors.ts";
import { OWNER } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { GENERAL } from "../domains.ts";
import { type Lesson, listLessons } from "./lesson_table.ts";
import { subjectsOf } from "./stance.ts";
import { teach } from "./teach.ts";

const description = z.string();

const SCHEMAS = {
  /** `voice` suits IDENTITY.md. The lists name other seeds. */
  personalities: z.strictObject({
    description,
    voice: z.string(),
    behaviours: z.array(z.string()),
    lessons: z.array(z.string()),
  }),
  behaviours: z.strictObject({ description, text: z.string() }),
  lessons: z.strictObject({
    description,
    domain: z.string().default(GENERAL),
    lesson: z.array(z.strictObject({ text: z.string(), topic: z.string() })),
  }),
};

export type SeedKind = keyof typeof SCHEMAS;

export function seedNames(kind: SeedKind): string[] {
  return [...Deno.readDirSync(asset(`seeds/${kind}`))].map(({ name }) => name.replace(/\.toml$/, "")).sort();
}

export function readSeed<Kind extends SeedKind>(kind: Kind, typed: string): z.output<typeof SCHEMAS[Kind]> {
  const [name, names] = [typed.trim().toLowerCase(), seedNames(kind)];
  if (!names.includes(name)) {
    throw new BadInput(`${JSON.stringify(typed)} is not among the starter ${kind}. Choose from ${names.join(", ")}.`);
  }
  const seed = parse(Deno.readTextFileSync(asset(`seeds/${kind}/${name}.toml`)));
  return SCHEMAS[kind].parse(seed) as z.output<typeof SCHEMAS[Kind]>;
}

/** A personality's voice and behaviours, as the text of an IDENTITY.md. */
export function identityOf(personality: string): string {
  const { voice, behaviours } = readSeed("personalities", personality);
  const lines = behaviours.map((name) => `- ${readSeed("behaviours", name).text}\n`);
  return `# Your voice\n\n${voice.trim()}\n\n${lines.join("")}`;
}

/** Returns the lessons that are new. They tell nothing about the owner, so any chat may be given them. */
export function addStarterLessons(store: Store, name: string, now: number): Lesson[] {
  const { domain, lesson: seeds } = readSeed("lessons", name);
  const starter = {
    kind: "starter" as const,
    domain,
    origin: { privacy: "public" as const, trusted: true },
    sources: [],
  };
  return store.transaction(() => {
    const known = new Set(listLessons(store, OWNER).map(({ text }) => text));
    return seeds.filter(({ text }) => !known.has(text))
      .flatMap(({ text, topic }) =>
        teach(store, { ...starter, text, topic: subjectsOf(topic) }, { time: now }, OWNER) ?? []
      )
      .filter(({ text }) => !known.has(text));
  });
}
