import type { Config } from "../home/config.ts";
import type { Usage } from "./chat.ts";

type Prices = Config["budget"]["prices"];

/** Dollars for a million tokens in and out. A version that is not listed takes the dearest recent price of its family. */
const LIST_PRICES: [model: RegExp, input: number, output: number][] = [
  // Ollama's own hosting is paid for by the month.
  [/[:-]cloud$/, 0, 0],
  [/gemini.*flash-lite/, 0.3, 2.5],
  [/gemini.*flash/, 1.5, 9],
  [/gemini.*pro/, 4, 18],
  [/haiku/, 1, 5],
  [/sonnet-5(-5)?(-\d{8})?$/, 2, 10],
  [/sonnet/, 3, 15],
  [/opus-5-5/, 4, 20],
  [/opus-(4-[5-9]|5)/, 5, 25],
  [/fable|mythos/, 10, 50],
  [/(?:)/, 15, 75],
];

/** As multiples of the price of input. */
const CACHE_READ = 0.1;
const CACHE_WRITE = 1.25;

export function costOf(model: string, usage: Usage, own: Prices): number {
  const [, ...listed] = LIST_PRICES.find(([name]) => name.test(model))!;
  const [input, output] = Object.hasOwn(own, model) ? [own[model].input, own[model].output] : listed;
  const inputs = usage.inputTokens + usage.cacheReadTokens * CACHE_READ + usage.cacheWriteTokens * CACHE_WRITE;
  return (inputs * input + usage.outputTokens * output) / 1e6;
}
