/** What a turn needs of the optimiser: the addition that is in use for a domain. */
import { canSee, type Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { type OriginRow, toOrigin } from "../../memory/origins.ts";

export interface Addition {
  version: number;
  /** One line. */
  text: string;
}

const OPENING = "For this kind of request: ";

/** Absent if none has been adopted, or if `viewer` may not see what it was written from. */
export function promptAddition(store: Store, domain: string, viewer: Viewer): Addition | undefined {
  const row = store.get<Addition & OriginRow>(
    `SELECT version, text, privacy, chat, trusted FROM prompt_versions JOIN origins o ON o.id = origin
     WHERE domain = ? AND state = 'kept' ORDER BY version DESC LIMIT 1`,
    domain,
  );
  return row && canSee(viewer, toOrigin(row)) ? { version: row.version, text: row.text } : undefined;
}

/** How an addition stands in a turn's context. A replay finds it there by its opening. */
export function additionLine(text: string): string {
  return OPENING + text;
}

/** A turn's context with `text` as its addition, or with none. It goes just before the last line, which asks for the reply. */
export function withAddition(context: string, text: string): string {
  const lines = context.split("\n").filter((line) => !line.startsWith(OPENING));
  return lines.toSpliced(-1, 0, ...text ? [additionLine(text)] : []).join("\n");
}
