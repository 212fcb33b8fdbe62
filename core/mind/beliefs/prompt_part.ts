import { countTokens } from "../../models/chat.ts";

export interface PromptPart {
  name: string;
  /** Exactly as it is sent. An empty one is not. */
  text: string;
  /** What the model does not get of it, and why, for the owner. */
  leftOut?: string;
}

/** How many of the first lines fit in `tokens`. */
export function linesWithin(lines: string[], tokens: number): number {
  let room = tokens;
  const over = lines.findIndex((line) => (room -= countTokens(line)) < 0);
  return over === -1 ? lines.length : over;
}
