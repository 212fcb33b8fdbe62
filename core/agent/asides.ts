/** What the model is shown beside a message, and memory does not keep: an image, or the message that it replies to. */
import type { TextTest } from "../home/erasing.ts";
import type { Store } from "../home/store.ts";
import type { Image, Text } from "../models/chat.ts";

export interface Aside {
  block: Text | Image;
  trusted: boolean;
}

/** They wait here until a turn takes them, which may be a later message's. */
export function keepAsides(store: Store, message: number, asides: Aside[]): void {
  store.run("INSERT OR REPLACE INTO asides SELECT id, ? FROM messages WHERE id = ?", JSON.stringify(asides), message);
}

export function asidesOf(store: Store, message: number): Aside[] {
  return JSON.parse(store.value<string>("SELECT asides FROM asides WHERE message = ?", message) ?? "[]");
}

export function dropAsides(store: Store, thread: number, upTo: number): void {
  store.run(
    "DELETE FROM asides WHERE message <= ? AND (SELECT thread FROM messages WHERE id = message) = ?",
    ...[upTo, thread],
  );
}

/** Returns how many messages lost one. */
export function eraseAsides(store: Store, has: TextTest): number {
  return store.all<{ message: number }>("SELECT message FROM asides").filter(({ message }) => {
    const asides = asidesOf(store, message);
    const kept = asidesWithout(asides, has);
    if (kept.length < asides.length) keepAsides(store, message, kept);
    return kept.length < asides.length;
  }).length;
}

export function asidesWithout(asides: Aside[], has: TextTest): Aside[] {
  return asides.filter(({ block }) => block.type !== "text" || !has(block.text));
}
