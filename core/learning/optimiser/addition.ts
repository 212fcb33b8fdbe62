/** What a turn needs of the optimiser: the addition that is in use for a domain. */
import { canSee, type Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { type OriginRow, toOrigin } from "../../memory/origins.ts";
import type { ChatMessage } from "../../models/chat.ts";
import { ADDITION_LEAD_IN, startsWith } from "../interactions/lead_ins.ts";

export interface Addition {
  version: number;
  /** One line. */
  text: string;
}

/** Absent if none has been adopted, or if `viewer` may not see what it was written from. */
export function promptAddition(store: Store, domain: string, viewer: Viewer): Addition | undefined {
  const row = store.get<Addition & OriginRow>(
    `SELECT version, text, privacy, chat, trusted FROM prompt_versions JOIN origins o ON o.id = origin
     WHERE domain = ? AND state = 'kept' ORDER BY version DESC LIMIT 1`,
    domain,
  );
  return row && canSee(viewer, toOrigin(row)) ? { version: row.version, text: row.text } : undefined;
}

/** A turn's first entry with `text` as its addition, or with none. */
export function withAddition({ role, blocks }: ChatMessage, text: string): ChatMessage {
  const rest = blocks.filter((block) => !startsWith(block, ADDITION_LEAD_IN));
  return { role, blocks: text ? [{ type: "text", text: ADDITION_LEAD_IN + text }, ...rest] : rest };
}
