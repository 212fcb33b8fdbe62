/** What a message is about, told from its words alone, because the answer is needed before the reply. */
import { stemsOf } from "../memory/words.ts";

export const GENERAL = "general";

/** Words that are common outside a domain, such as "test", "plan" and "post", mark it only as part of a phrase. */
const MARKS: Record<string, string> = {
  engineering: "code, bug, debug, compiler, refactor, api, sql, database, regex, git, github, pull request, deploy, " +
    "docker, kubernetes, python, typescript, javascript, rust, golang, java, c++, css, html, bash, linux, npm, " +
    "stack trace, traceback, unit test, function, algorithm, server, json, script, segfault, backend, frontend",
  marketing: "marketing campaign, ad campaign, campaign, seo, brand, advert, advertising, ads, landing page, funnel, " +
    "conversion rate, newsletter, slogan, tagline, social media, click through, target audience, marketing plan, " +
    "influencer, press release, copywriting, instagram, linkedin",
  strategy: "strategy, roadmap, okr, competitor, business model, business plan, pricing, investor, fundraising, " +
    "prioritise, prioritize, trade off, tradeoff, swot, go to market, revenue, startup, pivot, pros and cons",
  study: "exam, homework, quiz, flashcard, lecture, syllabus, textbook, study, theorem, equation, derivative, " +
    "calculus, algebra, physics, chemistry, biology, coursework, semester, thesis, practice problem, teach me",
  writing: "essay, draft, proofread, rewrite, rephrase, reword, paragraph, poem, story, novel, chapter, blog, " +
    "grammar, cover letter, manuscript, speech, sentence, haiku, synopsis",
};

export const DOMAINS: string[] = [...Object.keys(MARKS), GENERAL];

/** `learning.domains`: the words that mark each of the owner's domains, or more words for a built-in one. */
export type OwnDomains = Record<string, string[]>;

/** The owner's word settles a tie with a built-in one. */
const OWN_WEIGHT = 1.5;

/** A request says what it wants at its start or its end. What lies between is pasted. */
const END_LENGTH = 1000;

interface Mark {
  domain: string;
  phrase: string;
  weight: number;
}

const marksByConfig = new WeakMap<OwnDomains, Mark[]>();
const NONE: OwnDomains = {};

export function domainNames(own: OwnDomains): string[] {
  return [...new Set([...DOMAINS, ...Object.keys(own)])];
}

/** A message that marks no domain is a follow-up, and keeps the `earlier` one of its conversation. */
export function domainOf(text: string, own: OwnDomains = NONE, earlier: string = GENERAL): string {
  const said = phraseOf(endsOf(text));
  const weights = new Map<string, number>(text.includes("```") ? [["engineering", 1]] : []);
  for (const { domain, phrase, weight } of marksByConfig.getOrInsertComputed(own, marksWith)) {
    if (said.includes(phrase)) weights.set(domain, (weights.get(domain) ?? 0) + weight);
  }
  const most = Math.max(0, ...weights.values());
  if (most === 0 || weights.get(earlier) === most) return earlier;
  return [...weights].find(([, weight]) => weight === most)![0];
}

export function endsOf(text: string): string {
  return text.length <= 2 * END_LENGTH ? text : `${text.slice(0, END_LENGTH)}\n${text.slice(-END_LENGTH)}`;
}

function marksWith(own: OwnDomains): Mark[] {
  const marks = (domain: string, words: string[], weight: number): Mark[] =>
    words.map((word) => ({ domain, phrase: phraseOf(word), weight })).filter(({ phrase }) => phrase.trim());
  return [
    ...Object.entries(own).flatMap(([domain, words]) => marks(domain, words, OWN_WEIGHT)),
    ...Object.entries(MARKS).flatMap(([domain, words]) => marks(domain, words.split(", "), 1)),
  ];
}

function phraseOf(text: string): string {
  return ` ${stemsOf(text).join(" ")} `;
}
