/**
 * What one call to the model reads: passages of one note, or of one conversation and one origin. The owner's words
 * never share a call with anyone else's, so nothing that was planted can steer what is made of them.
 */
import { isDeepStrictEqual } from "node:util";
import type { Origin } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { estimateTokens } from "../../models/chat.ts";
import { chunkText, PASSAGE_LENGTH } from "../chunks.ts";
import { memoryId, parseMemoryId } from "../memory_id.ts";
import { messageById } from "../messages.ts";
import { originById } from "../origins.ts";
import type { NotePassage } from "../passages.ts";
import { entriesLike, type Entry, isQueued, type Taker } from "./queue.ts";

/** The facts of a larger batch may not fit in a reply, and small models lose their place in one. */
export const MAX_PASSAGES = 24;
const MAX_TOKENS = 1200;

/** The rest of the model's context is for the instructions and the reply. */
const CONTEXT_SHARE = 1 / 8;

export interface Piece {
  entry: number;
  /** How much of the entry is read once this is. Absent if all of it. */
  done?: number;
  source: string;
  /** A note's passage. */
  passage?: number;
  /** Absent for the owner. */
  speaker?: string;
  /** A note's title and headings. */
  heading?: string;
  time: number;
  text: string;
  origin: Origin;
}

export function tokensInBatch(contextTokens: number): number {
  return Math.min(MAX_TOKENS, contextTokens * CONTEXT_SHARE);
}

/** Empty if the entry is a note with nothing left to read. */
export function batchFrom(store: Store, first: Entry, model: Taker["model"] & { contextTokens: number }): Piece[] {
  const limit = first.batchLimit ?? MAX_PASSAGES;
  const pieces = first.note
    ? ofNote(store, first, limit)
    : entriesLike(store, first, model, limit).values().flatMap((entry) => ofMessage(store, entry));
  const batch: Piece[] = [];
  let room = tokensInBatch(model.contextTokens);
  for (const piece of pieces) {
    room -= estimateTokens(piece.text);
    if (batch.length === limit || (room < 0 && batch.length > 0)) break;
    if (!(model.hosted && piece.origin.privacy === "sensitive")) batch.push(piece);
  }
  return batch;
}

function ofNote(store: Store, { id: entry, note, done }: Entry, limit: number): Piece[] {
  // The one past the limit shows that there are more.
  const passages = store.all<NotePassage>(
    `SELECT id, label, text, origin, time FROM passages JOIN excerpts ON passage = id
     WHERE note = ? AND id > ? ORDER BY id LIMIT ?`,
    ...[note, done, limit + 1],
  );
  return passages.map(({ id, label, text, origin, time }, i) => ({
    ...{ entry, source: memoryId("note", note!), passage: id, heading: label, time, text },
    done: i < passages.length - 1 ? id : undefined,
    origin: originById(store, origin),
  }));
}

function* ofMessage(store: Store, entry: Entry): Generator<Piece> {
  const message = messageById(store, entry.message!);
  if (!message) return;
  const { id, role, speaker, time, text: whole, origin } = message;
  const common = { entry: entry.id, source: memoryId("message", id), time, origin };
  for (let done: number | undefined = entry.done; done !== undefined;) {
    const window: string = whole.slice(done, done + 2 * PASSAGE_LENGTH);
    const text: string = chunkText(window)[0]?.text ?? window;
    const end: number = done + window.indexOf(text) + text.length;
    done = end < whole.length ? end : undefined;
    yield { ...common, done, text, speaker: role === "owner" ? undefined : speaker };
  }
}

/** False once its source has been erased or changed, or has another privacy level. */
export function isUnchanged(store: Store, { entry, source, passage, text, origin }: Piece): boolean {
  if (!isQueued(store, entry)) return false;
  if (passage) {
    const now = store.value("SELECT origin FROM passages WHERE id = ?", passage);
    return now !== undefined && isDeepStrictEqual(originById(store, now), origin);
  }
  const message = messageById(store, parseMemoryId(source).row);
  return message !== undefined && message.text.includes(text) && isDeepStrictEqual(message.origin, origin);
}
