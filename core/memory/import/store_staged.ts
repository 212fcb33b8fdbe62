import type { Progress } from "../../home/log.ts";
import { type Privacy, PRIVACY_LEVELS } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import type { Clock } from "../../home/time.ts";
import { rememberMessage, startThread } from "../messages.ts";
import type { Imported } from "./format.ts";
import { copiesOf, findCopy, identityOf, threadOfSameChat } from "./overlap.ts";
import type { Staging } from "./staging.ts";

/** Characters to a commit, few enough that other writers hardly wait. */
const BATCH_LENGTH = 250_000;
/** What a message costs besides its text, counted as characters. */
const MESSAGE_COST = 100;

export interface StoreOptions {
  privacy: Privacy;
  clock: Clock;
  progress: Progress;
}

export interface Stored {
  added: number;
  /** Messages that were stored already. */
  known: number;
}

/** Stores the staged messages that are new. If it is interrupted, the same import carries on where it was. */
export function storeStaged(store: Store, staging: Staging, options: StoreOptions): Stored {
  const stored: Stored = { added: 0, known: 0 };
  const steps = storeEach(store, staging, options);
  while (stored.added + stored.known < staging.count) {
    store.transaction(() => {
      for (let length = 0; length < BATCH_LENGTH;) {
        const { value: step } = steps.next();
        if (!step) return;
        stored[step.outcome]++;
        length += step.length + MESSAGE_COST;
      }
    });
    options.progress("Storing messages", stored.added + stored.known, staging.count);
  }
  return stored;
}

/** Deals with one message at each step, so that the caller decides when to commit. */
function* storeEach(
  store: Store,
  staging: Staging,
  options: StoreOptions,
): Generator<{ outcome: keyof Stored; length: number }, undefined> {
  for (const conversation of staging.conversations()) {
    const { anonymous, source, title } = conversation;
    let thread = anonymous ? threadOfSameChat(store, () => staging.messagesOf(conversation)) : undefined;
    for (const message of staging.messagesOf(conversation)) {
      const { key, repeat, text } = message;
      const { fingerprint, ...standing }: Imported["exported"] & object = JSON.parse(message.exported ?? "null") ??
        { trusted: true };
      const copies = copiesOf(store, key);
      const identity = fingerprint ? Uint8Array.fromHex(fingerprint) : identityOf(key, copies.length);
      const known = fingerprint
        ? findCopy(store, identity)
        : anonymous
        ? copies.filter((copy) => copy.thread === thread)[repeat]
        : copies[0];
      thread = known?.thread ?? thread ?? startThread(store, source, title);
      if (!known) {
        // The owner chose an exported message's level already, and only `sensitive` is never the default.
        const floor = fingerprint && message.privacy && options.privacy !== "sensitive" ? undefined : options.privacy;
        const privacy = PRIVACY_LEVELS.findLast((level) => level === floor || level === message.privacy)!;
        rememberMessage(store, { ...message, identity, thread, origin: { privacy, ...standing } }, options.clock());
      }
      yield { outcome: known ? "known" : "added", length: text.length };
    }
  }
}
