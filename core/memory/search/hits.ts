import { basename, join } from "node:path";
import type { Store } from "../../home/store.ts";
import { memoryId } from "../memory_id.ts";
import { type OriginRow, toOrigin } from "../origins.ts";
import type { Hit } from "./search.ts";

interface Row extends OriginRow {
  message: number | null;
  note: number | null;
  time: number;
  text: string;
  line: number;
  ref: string | null;
  speaker: string;
  source: string;
}

/** The hit for a passage, unless it has been removed since it was found. */
export function hitOf(store: Store, passage: number, score: number): Hit | undefined {
  const row = store.get<Row>(
    `SELECT p.message, p.note, p.time, coalesce(e.text, m.text) AS text, e.line, m.speaker, o.privacy, o.chat, o.trusted,
       coalesce(m.ref, n.path) AS ref, coalesce(t.source, f.path) AS source
     FROM passages p JOIN origins o ON o.id = p.origin LEFT JOIN excerpts e ON e.passage = p.id
       LEFT JOIN messages m ON m.id = p.message LEFT JOIN threads t ON t.id = m.thread
       LEFT JOIN notes n ON n.id = p.note LEFT JOIN folders f ON f.id = n.folder
     WHERE p.id = ?`,
    passage,
  );
  if (!row) return undefined;
  const { source, time, text, line, speaker } = row;
  const kind = row.message ? "message" : "note";
  const id = memoryId(kind, row.message ?? row.note!);
  const hit = { id, kind, ref: row.ref ?? id, source, time, text, score, origin: toOrigin(row) } as const;
  if (kind === "message") return { ...hit, speaker };
  // A file that was indexed by itself is its own folder.
  const path = basename(source) === hit.ref ? source : join(source, hit.ref);
  return { ...hit, text: [text, ...describedBy(store, row.note!, passage)].join("\n"), path, line };
}

/** A description only says what its note is for, so the note's opening comes with it. */
function describedBy(store: Store, note: number, passage: number): string[] {
  return store.all<{ text: string }>(
    `SELECT text FROM tree_notes t JOIN passages p USING (note) JOIN excerpts ON passage = p.id
     WHERE note = ? AND t.description = ? AND line > 1 ORDER BY line, p.id LIMIT 1`,
    ...[note, passage],
  ).map(({ text }) => text);
}
