/** Finds a model's quotation in a passage, and the sentence around it. */

/** Models change case, spacing and punctuation's shape, and drop Markdown's emphasis. */
function fold(character: string): string {
  return character.normalize("NFKD").toLowerCase().replace(/[‘’‚‛ʼ´“”„«»"]/g, "'").replace(/[‐-―−]/g, "-")
    .replace(/[\s*_`[\]\p{Cf}]/gu, "").replace("ς", "σ");
}

export interface Range {
  start: number;
  end: number;
}

/** Where `quote` stands in `text`, as whole words. */
export function locate(quote: string, text: string): Range | undefined {
  const wanted = [...quote].map(fold).join("").replace(/^['.]+|['.,!]+$/g, "");
  if (!wanted) return undefined;
  let folded = "";
  const ranges: Range[] = [];
  for (const { 0: character, index } of text.matchAll(/[^]/gu)) {
    folded += fold(character);
    while (ranges.length < folded.length) ranges.push({ start: index, end: index + character.length });
  }
  const splitsWord = (at: number): boolean => /^[\p{sc=Latin}\d]{2}$/u.test(text.slice(Math.max(0, at - 1), at + 1));
  for (let at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, at + 1)) {
    const [{ start }, { end }] = [ranges[at], ranges[at + wanted.length - 1]];
    if (!splitsWord(start) && !splitsWord(end)) return { start, end };
  }
}

/** A line break ends a sentence, unless the next line goes on in small letters, as wrapped text does. */
const SENTENCE_END = /(?<!\b(?:Dr|Mrs?|Ms|St|Prof|\p{Lu}))[.!?]+['"’”)]*(?=\s|$)|[。！？]|\n(?!\p{Ll})/gu;

export function sentencesOf(text: string): Range[] {
  const ends = [...text.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  return [...ends, text.length].map((end, i) => ({ start: ends[i - 1] ?? 0, end }));
}
