/**
 * Facts made by rule, one from each sentence that starts "I" and a verb. A model would take hours over a labelled set.
 * These are more and worse than a model's, and so test what a crowd of facts costs search, and not what good ones add.
 */
import type { Store } from "../../core/home/store.ts";
import { THE_OWNER } from "../../core/memory/facts/claim.ts";
import { learnFact } from "../../core/memory/facts/fact_table.ts";
import { memoryId } from "../../core/memory/memory_id.ts";
import type { Said } from "../../core/memory/messages.ts";
import { claimOf } from "../../fixtures/stated_facts.ts";

const SENTENCE = /\bI(?:'m|'ve| am| have)?(?: just| really| also| recently)? ([a-z]{3,}) ([^.!?\n]{3,120})/g;
const NAME = /\b[A-Z][a-z]+(?: [A-Z][a-z]+)*/;
const ONE_AT_A_TIME = /^(work|liv|mov|stud|us|driv)/;

/** Returns how many facts there then are. */
export function addRuleMadeFacts(store: Store): number {
  const messages = store.all<Said & { id: number }>("SELECT * FROM messages WHERE role <> 'assistant'");
  store.transaction(() => {
    for (const { id, speaker, time, text } of messages) {
      const subject = speaker === "user" ? THE_OWNER : speaker;
      for (const [quote, attribute, rest] of text.matchAll(SENTENCE)) {
        const claim = claimOf(`owner ${attribute} ${NAME.exec(rest)?.[0] ?? rest}`, {
          subject,
          text: `${subject} ${attribute} ${rest}.`,
          holds: ONE_AT_A_TIME.test(attribute) ? "one" : "many",
        });
        const origin = { privacy: "private", trusted: true } as const;
        learnFact(store, claim, { source: memoryId("message", id), quote, saidAt: time, origin }, time);
      }
    }
  });
  return store.value("SELECT count(*) FROM facts")!;
}
