/** Whether two wordings state one belief. Joining two that differ is the worse mistake, so no word may stand for another. */
import { STOP_WORDS } from "../../memory/search/stop_words.ts";
import { stemOf, wordsOf } from "../../memory/words.ts";

/** The share of the longer wording's terms that the shorter must have. */
export const MIN_SHARE = 2 / 3;

const NEGATIONS = new Set("no not never nor t cannot without avoid avoids stop stopped".split(" "));
/** With one of these, the order of the words carries the meaning: tea over coffee. */
const ORDERING = new Set("over than before after instead from to not".split(" "));
const FILLERS = new Set("owner user always usually generally really won".split(" "));
const LIKING = new Set("prefer like want love".split(" "));

/** The stems that carry a wording's meaning, in its order. */
export function termsOf(wording: string): string[] {
  return wordsOf(wording).flatMap((word) => {
    if (NEGATIONS.has(word)) return "not";
    if (ORDERING.has(word)) return word;
    if (STOP_WORDS.has(word) || FILLERS.has(word)) return [];
    return LIKING.has(stemOf(word)) ? "like" : stemOf(word);
  });
}

export function areAlike(one: string[], other: string[]): boolean {
  const [short, long] = one.length <= other.length ? [one, other] : [other, one];
  if (short.length === 0 || short.length < long.length * MIN_SHARE) return false;
  const decisive = (terms: string[]): string => terms.filter((term) => /^not$|\d/.test(term)).join();
  if (decisive(short) !== decisive(long)) return false;
  if (!long.some((term) => ORDERING.has(term))) return short.every((term) => long.includes(term));
  let from = 0;
  return short.every((term) => (from = long.indexOf(term, from) + 1) > 0);
}
