import { canSee, type Origin, type Privacy, type Viewer } from "../home/privacy.ts";
import type { Store } from "../home/store.ts";

export function originId(store: Store, { privacy, chat = "", trusted }: Origin): number {
  const values = [privacy, chat, trusted];
  return store.transaction(() =>
    store.value("SELECT id FROM origins WHERE privacy = ? AND chat = ? AND trusted = ?", ...values) ??
      store.insert("INSERT INTO origins (privacy, chat, trusted) VALUES (?, ?, ?)", ...values)
  );
}

export interface OriginRow {
  privacy: Privacy;
  chat: string;
  trusted: number;
}

export function toOrigin({ privacy, chat, trusted }: OriginRow): Origin {
  return { privacy, chat: chat || undefined, trusted: trusted === 1 };
}

export function originById(store: Store, id: number): Origin {
  return toOrigin(store.get("SELECT privacy, chat, trusted FROM origins WHERE id = ?", id)!);
}

/** The ids of the origins that `viewer` may see, and whether those are all that there are. */
export function visibleOrigins(store: Store, viewer: Viewer): { ids: number[]; all: boolean } {
  const origins = store.all<OriginRow & { id: number }>("SELECT id, privacy, chat, trusted FROM origins");
  const ids = origins.filter((row) => canSee(viewer, toOrigin(row))).map(({ id }) => id);
  return { ids, all: ids.length === origins.length };
}
