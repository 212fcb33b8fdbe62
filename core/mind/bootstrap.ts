/** The system prompt. It holds no time and no confidence, so it stays the same from turn to turn and can be cached. */
import { join } from "node:path";
import { readFrontMatter } from "../home/front_matter.ts";
import type { Home } from "../home/home.ts";
import { canSee, type Viewer } from "../home/privacy.ts";
import { readTextFile, statIfPresent } from "../home/text_file.ts";
import { BOOTSTRAP_FILES, seedOf } from "../home/vault.ts";
import { countTokens } from "../models/chat.ts";
import { beliefsPart } from "./beliefs/beliefs_part.ts";
import type { PromptPart } from "./beliefs/prompt_part.ts";
import { dailyParts } from "./events/daily_memory.ts";

/** In tokens, for beliefs and daily memory together. With every tool on, the fixed prompt then stays under 3,500. */
export const MIND_TOKENS = 900;

/** The beliefs' share, which is some forty short ones. Daily memory has whatever they leave. */
const BELIEF_TOKENS = 650;

/** The beliefs and the recent daily memory that `viewer` may see. */
export function mindParts(home: Home, viewer: Viewer, now: number): PromptPart[] {
  const trusting = { ...viewer, trustedOnly: true };
  const beliefs = beliefsPart(home.store, trusting, BELIEF_TOKENS);
  return [beliefs, ...dailyParts(home, trusting, now, MIND_TOKENS - countTokens(beliefs.text))];
}

/** In the prompt's order. The bootstrap files are read afresh, so that an edit applies from the next turn. */
export function promptParts(
  vault: string,
  assistantName: string,
  viewer: Viewer,
  instructions?: string,
  mind: PromptPart[] = [],
): PromptPart[] {
  const files = BOOTSTRAP_FILES.map((name): PromptPart => {
    const path = join(vault, name);
    const { body, privacy } = readFrontMatter(statIfPresent(path) ? readTextFile(path) : seedOf(name));
    const origin = { privacy: privacy ?? (name === "USER.md" ? "private" : "public"), trusted: true };
    return canSee(viewer, origin)
      ? { name, text: body.replace(/<!--[^]*?-->/g, "").trim() }
      : { name, text: "", leftOut: `all of it, because it is ${origin.privacy}` };
  });
  return [
    { name: "name", text: `You are ${assistantName}, a personal assistant.` },
    ...files,
    ...mind,
    ...instructions
      ? [{ name: "instructions", text: `# The owner's instructions for this chat\n\n${instructions}` }]
      : [],
  ];
}

export function joinParts(parts: PromptPart[]): string {
  return parts.map(({ text }) => text).filter(Boolean).join("\n\n");
}

export function systemPrompt(...given: Parameters<typeof promptParts>): string {
  return joinParts(promptParts(...given));
}
