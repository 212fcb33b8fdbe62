/** Topics that the owner often raises, and of which little is known. It needs no model. */
import { factsHolding } from "../facts/fact_search.ts";
import type { Facts } from "../facts/facts.ts";
import { STOP_WORDS } from "../search/stop_words.ts";
import { stemsOf } from "../words.ts";
import { keyOf } from "./names.ts";

const MIN_CONVERSATIONS = 3;
const MAX_FACTS = 1;
/** The owner's latest messages, and the start of each: a year or two of talk, without what was pasted. */
const MESSAGES = 20_000;
const MESSAGE_LENGTH = 1000;

/** A name within a sentence, or the word after an article, a possessive or "about". The cues are English. */
const TOPIC = /(?<=[\p{Ll},] )\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*|(?<=\b(?:[Mm]y|[Oo]ur|[Tt]he|about) )\p{Ll}{3,}\b/gu;

/** Words in those places that name no topic. */
const EMPTY = new Set(stemsOf(
  `afternoon answer best better biggest day end evening fact first following future good great hour idea kind last
   latest little lot main minute moment month more morning most new next night old one only other own past place point
   question reason rest right same second something sort stuff thing time today tomorrow top two way week weekend whole
   world wrong year yesterday monday tuesday wednesday thursday friday saturday sunday january february march april may
   june july august september october november december ok`,
));

export interface Gap {
  topic: string;
  conversations: number;
  facts: number;
  lastRaised: number;
}

/** The most often raised first. A topic that has a note of its own is no gap. */
export function findGaps(facts: Facts): Gap[] {
  const { store, origins } = facts;
  const topics = new Map<string, { topic: string; threads: Set<number>; lastRaised: number }>();
  const messages = store.iterate<{ thread: number; time: number; text: string }>(
    `SELECT thread, time, substr(text, 1, ${MESSAGE_LENGTH}) AS text FROM messages
     WHERE role = 'owner' AND origin IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ${MESSAGES}`,
    origins,
  );
  for (const { thread, time, text } of messages) {
    for (const [topic] of text.matchAll(TOPIC)) {
      const stems = stemsOf(topic).join(" ");
      if (EMPTY.has(stems) || STOP_WORDS.has(topic.toLowerCase())) continue;
      const raised = topics.getOrInsertComputed(stems, () => ({ topic, threads: new Set(), lastRaised: time }));
      raised.threads.add(thread);
      raised.lastRaised = Math.max(raised.lastRaised, time);
    }
  }
  const hasNote = (topic: string): boolean =>
    store.value(
      "SELECT 1 FROM note_names WHERE key = ? AND origin IN (SELECT value FROM json_each(?))",
      ...[keyOf(topic), origins],
    ) === 1;
  return [...topics].filter(([, { topic, threads }]) => threads.size >= MIN_CONVERSATIONS && !hasNote(topic))
    .map(([stems, { topic, threads, lastRaised }]) => {
      const known = factsHolding(store, [stems]).filter((id) => facts.isVisible(id));
      return { topic, conversations: threads.size, facts: known.length, lastRaised };
    })
    .filter((gap) => gap.facts <= MAX_FACTS)
    .sort((a, b) => b.conversations - a.conversations || b.lastRaised - a.lastRaised);
}
