/**
 * Tells which messages an earlier import stored. Where a format has no ids, messages that are alike share a key, be it
 * "ok" twice in a minute or one greeting sent to two chats. They are stored as numbered copies of that key.
 */
import type { Store } from "../../home/store.ts";
import { findMessage, findTombstone, type Identity, isLastInThread, wasSaidBy } from "../messages.ts";
import type { Staged } from "./staging.ts";

/** So many different messages in a row, from more than one person, are not alike by chance. */
const TELLING_RUN = 3;

interface Copy {
  id: number;
  thread: number;
}

export function identityOf(key: string, copy: number): string {
  return `${key} ${copy}`;
}

/** A forgotten message counts, so that it does not come back and the copies after it keep their numbers. */
export function findCopy(store: Store, identity: Identity): Copy | undefined {
  return findMessage(store, identity) ?? findTombstone(store, identity);
}

export function copiesOf(store: Store, key: string): Copy[] {
  const copies: Copy[] = [];
  for (let copy; (copy = findCopy(store, identityOf(key, copies.length)));) copies.push(copy);
  return copies;
}

/** The thread that holds another export of the chat that `messages` come from, if one does. */
export function threadOfSameChat(store: Store, messages: () => Iterable<Staged>): number | undefined {
  return threadWithRun(store, messages()) ?? threadWithOpening(store, messages());
}

/** This finds exports that overlap anywhere, even if the people in them have since been renamed. */
function threadWithRun(store: Store, messages: Iterable<Staged>): number | undefined {
  let runs = new Map<number, { keys: Set<string>; speakers: Set<string> }>();
  for (const { key, speaker } of messages) {
    const before = runs;
    runs = new Map();
    for (const { thread } of copiesOf(store, key)) {
      const run = before.get(thread) ?? { keys: new Set(), speakers: new Set() };
      runs.set(thread, run);
      run.keys.add(key);
      run.speakers.add(speaker);
      if (run.keys.size >= TELLING_RUN && run.speakers.size > 1) return thread;
    }
  }
}

/** A short or one-sided chat is the same if it agrees from the export's start until it or the export ends. */
function threadWithOpening(store: Store, messages: Iterable<Staged>): number | undefined {
  let agreeing: Copy[] | undefined;
  for (const { key, speaker } of messages) {
    const copies = copiesOf(store, key).filter(({ id, thread }) =>
      (agreeing?.some((copy) => copy.thread === thread) ?? true) &&
      wasSaidBy(store, { id, thread }, speaker)
    );
    const last = copies.find((copy) => isLastInThread(store, copy));
    if (last || copies.length === 0) return last?.thread;
    agreeing = copies;
  }
  return agreeing?.[0].thread;
}
