import type { Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { countTokens } from "../../models/chat.ts";
import { heldWordings } from "./belief_table.ts";
import { linesWithin, type PromptPart } from "./prompt_part.ts";

const HEADING = "# What you believe\n";
const MORE = "(Weaker beliefs are left out.)";

/** Axioms, and then the strongest beliefs, as many as fit. */
export function beliefsPart(store: Store, viewer: Viewer, tokens: number): PromptPart {
  const held = heldWordings(store, viewer);
  const lines = held.map(({ content, status }) => `- ${content}${status === "review_needed" ? " (in doubt)" : ""}`);
  const count = linesWithin(lines, tokens - countTokens([HEADING, MORE]));
  const rest = held.slice(count).map(({ id }) => id);
  return {
    name: "beliefs",
    text: count === 0 ? "" : [HEADING, ...lines.slice(0, count), ...rest.length > 0 ? [MORE] : []].join("\n"),
    leftOut: rest.length > 0 ? `${rest.join(", ")}, for want of room` : undefined,
  };
}
