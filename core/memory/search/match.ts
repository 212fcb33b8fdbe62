/** How well one passage fits a question by itself: by its words, and by its meaning. */
import { componentsOf, type Quantized } from "../../../wasm/record.ts";
import { closeness } from "../vectors/calibration.ts";
import type { VectorSpace } from "../vectors/vector_table.ts";
import { stemsAmong } from "../words.ts";
import type { Passage } from "./candidates.ts";

/** BM25's k1 and b, and a typical passage's length in words. A low b suits chat, where longer usually says more. */
const SATURATION = 0.9;
const LENGTH_BIAS = 0.3;
const TYPICAL_WORDS = 40;

export interface Meaning {
  space: VectorSpace;
  vector: Quantized;
}

export interface Probe {
  terms: string[];
  /** Each term's share of the question. They add up to 1. */
  weights: number[];
  /** Absent when the search is by keywords only. */
  meaning?: Meaning;
}

export interface Match {
  passage: Passage;
  length: number;
  /** A bit for each of the question's terms that it holds. */
  held: number;
  /** BM25, where 1 is each term once in a passage of typical length. */
  keywords: number;
  closeness: number;
  vector?: Float32Array;
  /** Keywords and closeness together. */
  fit: number;
  /** The best of the matches whose notes have a wikilink to or from its own. */
  linkedFrom?: Match;
}

export function matcher({ terms, weights, meaning }: Probe): (passage: Passage) => Match {
  const words = new Map(terms.map((term, i) => [term, i]));
  const phrases = [...words].filter(([term]) => term.includes(" "));
  const stemsOf = stemsAmong(terms.flatMap((term) => term.split(" ")));
  const asked = meaning && componentsOf(meaning.vector);
  return (passage) => {
    const stems = stemsOf(`${passage.label} ${passage.text}`);
    const counts = terms.map(() => 0);
    for (const stem of stems) {
      const term = stem ? words.get(stem) : undefined;
      if (term !== undefined) counts[term]++;
    }
    for (const [phrase, term] of phrases) counts[term] = ` ${stems.join(" ")} `.split(` ${phrase} `).length - 1;

    const damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * stems.length / TYPICAL_WORDS);
    let held = 0;
    let keywords = 0;
    counts.forEach((count, term) => {
      if (count > 0) held |= 1 << term;
      keywords += weights[term] * count * (SATURATION + 1) / (count + damping);
    });
    const vector = asked && passage.vector ? componentsOf(passage.vector) : undefined;
    // Until a passage has its vector, its words have to speak for its meaning too.
    const close = vector ? closeness(dot(asked!, vector), meaning!.space) : Math.min(1, keywords * 1.5);
    return { passage, length: stems.length, held, keywords, closeness: close, vector, fit: (keywords + close) / 2 };
  };
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** The share of the question that these terms make up. */
export function coverage(held: number, weights: number[]): number {
  let sum = 0;
  for (let rest = held >>> 0, term = 0; rest > 0 && term < weights.length; rest >>>= 1, term++) {
    if (rest & 1) sum += weights[term];
  }
  return sum;
}
