/** What it would cost to have a hosted model read the folders and imports that wait for a yes. */
import type { Home } from "../../home/home.ts";
import { BYTES_PER_TOKEN, type ChatModel, estimateTokens } from "../../models/chat.ts";
import { costOf } from "../../models/prices.ts";
import { MAX_PASSAGES, tokensInBatch } from "./batch.ts";
import { INSTRUCTIONS } from "./propose.ts";
import { unagreed } from "./queue.ts";

/** A fact's JSON is about 110 tokens, and this allows one for every 55 tokens that are read. */
const OUTPUT_PER_INPUT = 2;

/** The schema, and the call that compares facts. */
const OVERHEAD_TOKENS = 700;

export interface Estimate {
  messages: number;
  notes: number;
  tokens: number;
  dollars: number;
  /** For `agreeUpTo`, so that a yes covers just this. */
  lastId: number;
}

/** Undefined if nothing needs a yes. */
export function estimateFor({ store, config }: Home, model: ChatModel): Estimate | undefined {
  if (!model.hosted) return undefined;
  const estimate = { messages: 0, notes: 0, tokens: 0, lastId: 0 };
  let calls = 0;
  for (const { isNote, entries, bytes, lastId } of unagreed(store, model)) {
    const tokens = Math.ceil(bytes / BYTES_PER_TOKEN);
    estimate[isNote ? "notes" : "messages"] += entries;
    estimate.tokens += tokens;
    estimate.lastId = Math.max(estimate.lastId, lastId);
    calls += Math.ceil(Math.max(tokens / tokensInBatch(model.contextTokens), entries / MAX_PASSAGES));
  }
  const dollars = costOf(model.name, {
    inputTokens: estimate.tokens + calls * (estimateTokens(INSTRUCTIONS) + OVERHEAD_TOKENS),
    outputTokens: estimate.tokens * OUTPUT_PER_INPUT,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
  }, config.budget.prices);
  return estimate.lastId > 0 ? { ...estimate, dollars } : undefined;
}
