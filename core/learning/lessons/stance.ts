/** What a lesson is about and what it asks for, as far as its words tell with no model. */
import { STOP_WORDS } from "../../memory/search/stop_words.ts";
import { stemOf, stemsOf, wordsOf } from "../../memory/words.ts";

const stemSet = (words: string): Set<string> => new Set(stemsOf(words));

/** They frame an instruction, and say nothing of its subject. */
const FRAME = stemSet(
  `always never stop quit before after under please prefer rather instead want like hate use give keep make put add include show write
   answer reply respond response message now future forward going henceforth next time default ever anymore again ask
   whenever every avoid skip without don dont didn t d s suggest recommend tell say speak talk remember need must much
   more really usually generally just only mention provide unit thing something anything user owner assistant request`,
);

/** Words for how a reply is put, whatever it is about. */
const MANNER = stemSet(
  `emoji emoticon bullet list heading markdown bold table paragraph sentence word line tone jargon apologise apologize
   apology sorry greeting preamble disclaimer caveat exclamation question spelling joke humour humor swear flattery
   source cite summary direct blunt polite friendly plain simple first filler dash lowercase explanation guess
   confirmation mistake act time date hour clock format language name style`,
);

/** Ways to ask for one of several things that exclude each other. */
const CHOICES: Record<string, string[]> = {
  length: ["short shorter brief briefly concise terse succinct", "long longer detailed detail thorough verbose wordy"],
  register: ["formal formally", "casual casually informal informally"],
  measures: ["metric celsius kilometres kilometers", "imperial fahrenheit miles"],
  spelling: ["british", "american"],
  language: "english german french spanish portuguese italian dutch polish russian hebrew arabic chinese japanese"
    .split(" "),
};
const CHOICE_OF = new Map(
  Object.entries(CHOICES).flatMap(([choice, options]) =>
    options.flatMap((words, option) => stemsOf(words).map((stem) => [stem, { choice, option }] as const))
  ),
);

const NEGATING = new Set(
  "never not no stop quit avoid skip without don dont didn hate over than instead less".split(" "),
);
const NAMING = /\b(?:call(?:ing)?|address(?:ing)?) me(?: as)? (.+)/i;
const SCOPE =
  /\b(?:when|whenever|every time)\b([^,.]+)|^(?:for|in|with) (?!(?:the )?future)([^,]+),|\b(?:for|about|in(?! (?:the )?future)) ([^,.]+)/i;
const OF_THINGS = /\b(prefer(?! (it |if |that )*you)|suggest|recommend|book|schedul|order|choose|pick)/i;
const OF_REPLIES = /\b(answer|repl|respon|speak|talk)/i;

/** The share of their subjects that two lessons must have in common to be about the same thing. */
const SAME_SUBJECT = 0.6;

export function subjectsOf(text: string): string[] {
  return [...new Set(wordsOf(text).filter(isSubject).map(stemOf))];
}

function isSubject(word: string): boolean {
  return !STOP_WORDS.has(word) && !FRAME.has(stemOf(word)) && !NEGATING.has(word);
}

function isManner(stem: string): boolean {
  return MANNER.has(stem) || CHOICE_OF.has(stem);
}

/** For advice that a model gave no topic. Small ones often give none, which must not put it in every prompt. */
export function impliedTopic(advice: string): string[] {
  const subjects = subjectsOf(advice);
  return subjects.filter(isManner).length * 2 >= subjects.length ? [] : subjects.filter((stem) => !isManner(stem));
}

/** The stems that should call up an instruction, or none if it is about manner. */
export function topicOf(text: string): string[] {
  const topical = (part: string): string[] => subjectsOf(part).filter((stem) => !isManner(stem) && !/^\d/.test(stem));
  const scope = topical(SCOPE.exec(text)?.slice(1).join(" ") ?? "");
  const aboutWording = NAMING.test(text) || OF_REPLIES.test(text) || /\b(say|saying|be|being)\b/i.test(text);
  // With no sign of a topic it goes with every reply: a needless reminder costs less than a preference never given.
  const hasTopic = scope.length > 0 || OF_THINGS.test(text);
  if (hasTopic && !aboutWording && !subjectsOf(text).some(isManner)) return topical(text);
  // "Answer in Swedish" and "reply in full" name a way of replying, and no topic.
  return /\b(answer|repl|respon|speak|talk|writ)\w*( to me| only)? in\b/i.test(text) && !/\bwhen/i.test(text)
    ? []
    : scope;
}

/** Each subject, with what is asked of it. */
function stanceOf(text: string): Map<string, string> {
  const stance = new Map<string, string>();
  const name = NAMING.exec(text);
  if (name && !wordsOf(text).some((word) => NEGATING.has(word))) {
    return stance.set("a name", subjectsOf(name[1]).join());
  }
  for (const clause of text.split(/[,;.]| but /)) {
    let against = false;
    for (const word of wordsOf(clause)) {
      if (NEGATING.has(word)) against = true;
      if (!isSubject(word)) continue;
      const stem = stemOf(word);
      const { choice, option = 0 } = CHOICE_OF.get(stem) ?? {};
      if (/^\d/.test(stem)) stance.set("a number", stem);
      else if (!choice) stance.set(stem, against ? "against" : "for");
      else if (!against) stance.set(choice, `${option}`);
      else if (CHOICES[choice].length > 2) stance.set(stem, "against");
      else if (!stance.has(choice)) stance.set(choice, `${1 - option}`);
    }
  }
  return stance;
}

/** `repeats` adds nothing to the earlier lesson, and `resembles` says much the same with something more. */
export type Relation = "repeats" | "resembles" | "opposes" | "unrelated";

export function relationOf(later: string, earlier: string): Relation {
  if (wordsOf(later).join() === wordsOf(earlier).join()) return "repeats";
  const [now, then] = [stanceOf(later), stanceOf(earlier)];
  const shared = [...now.keys()].filter((subject) => then.has(subject));
  if (shared.length === 0 || shared.length < SAME_SUBJECT * (now.size + then.size - shared.length)) return "unrelated";
  if (shared.every((subject) => now.get(subject) === then.get(subject))) {
    return shared.length === now.size ? "repeats" : "resembles";
  }
  // "Tea in the morning" does not undo "no tea in the evening".
  return shared.length === Math.min(now.size, then.size) ? "opposes" : "unrelated";
}
