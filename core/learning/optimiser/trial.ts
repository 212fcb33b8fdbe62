/** Sets a finalist against the present addition, on conversations that no search and no earlier trial has seen. */
import type { Store } from "../../home/store.ts";
import { type Attempt, nextQueuedTurn, pairsOf, queuePairs, savePair, spentConversations } from "./attempt_table.ts";
import { type Evaluate, isHeldOut, type Sample } from "./samples.ts";
import { weigh } from "./verdict.ts";

/** A conversation counts as one piece of evidence, so further turns of it would add cost and little else. */
const TURNS_OF_A_CONVERSATION = 8;

/** Goes on until there is a verdict, or until no held-out conversation is left among `samples`. */
export async function runTrial(
  store: Store,
  { id, domain, finalist, trial }: Attempt,
  present: string,
  samples: Sample[],
  evaluate: Evaluate,
): Promise<ReturnType<typeof weigh>> {
  const spent = spentConversations(store, domain);
  const unspent = samples.filter((sample) => isHeldOut(sample) && !spent.has(sample.conversation));
  const conversations = Map.groupBy(unspent, ({ conversation }) => conversation).values();
  while (true) {
    for (let turn; (turn = nextQueuedTurn(store, id)) !== undefined;) {
      // The stored score is not used: it came from another prompt, and may hold the owner's verdict.
      const before = await evaluate(turn, present);
      const after = before && await evaluate(turn, finalist!);
      savePair(store, id, turn, after && [before.score, after.score]);
    }
    const weighed = weigh(pairsOf(store, id), trial!);
    const next = weighed.verdict === "undecided" && conversations.next().value;
    if (!next) return weighed;
    queuePairs(store, id, next.slice(0, TURNS_OF_A_CONVERSATION));
  }
}
