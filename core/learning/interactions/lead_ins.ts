/** How the blocks that learning adds to a turn begin, so that a replay can swap one and forgetting can drop one. */
import type { Block } from "../../models/chat.ts";

export const ADDITION_LEAD_IN = "Guidance for this kind of request:\n";
export const LESSONS_LEAD_IN = "Follow these without mentioning them. Where two disagree, the later one holds:\n";

export function startsWith(block: Block, leadIn: string): boolean {
  return block.type === "text" && block.text.startsWith(leadIn);
}
