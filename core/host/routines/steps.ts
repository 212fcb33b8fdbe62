/** The steps that sleep and introspection are made of. */
import { extractFacts } from "../../memory/extraction/extract.ts";
import { backlogFor } from "../../memory/extraction/queue.ts";
import { decayBeliefs } from "../../mind/beliefs/decay.ts";
import { takeInEdits, writeMindFiles } from "../../mind/beliefs/mind_files.ts";
import { BELIEFS_FILE } from "../../mind/beliefs/two_way_file.ts";
import { saveWorldModel, worldModelFrom } from "../../mind/world_model.ts";
import { metered, OverBudget } from "../../models/budget.ts";
import type { ModelError } from "../../models/chat.ts";
import { aggregate, retirePromotedLessons } from "./aggregate.ts";
import { askAboutPairs, scanWordings, unaskedPairs } from "./contradictions.ts";
import { findingsAt, saveFindings } from "./findings.ts";
import { observe } from "./observe.ts";
import { reflectOn, unreflected } from "./reflect.ts";
import { writeReports } from "./report.ts";
import type { Result, Step } from "./step.ts";

/** A few minutes of a local model. The rest waits for `serve`, or for `deus memory extract`. */
const MAX_BATCHES = 20;

export const NO_MODEL = "there is no model";

export function done(summary: string): Result {
  return { outcome: "done", summary };
}

export function skipped(why: string): Result {
  return { outcome: "skipped", summary: `Skipped: ${why}.` };
}

/** For work that a model's failure or the budget may have ended early. */
export function doneUnless(stoppedBy: ModelError | undefined, summary: string): Result {
  if (!stoppedBy) return done(summary);
  return {
    outcome: stoppedBy instanceof OverBudget ? "partial" : "failed",
    summary: `${summary} ${stoppedBy.message}`,
  };
}

/** Such as "Facts: 2 learned, 0 corroborated." */
export function tally(subject: string, counts: Record<string, number>): string {
  return `${subject}: ${Object.entries(counts).map(([what, count]) => `${count} ${what}`).join(", ")}.`;
}

/** The changes are the owner's own, so no posture stands in their way. */
export const EDITS: Step = {
  name: "edits",
  goal: "take in the owner's edits to the beliefs and the review",
  run({ home, clock }) {
    const { added, changed, retired, decided, problems } = takeInEdits(home, clock());
    if (problems.length > 0) return { outcome: "failed", summary: problems.join(" ") };
    return done(tally("Your edits", { "taken in": [added, changed, retired, decided].flat().length }));
  },
};

export const AGGREGATION: Step = {
  name: "aggregation",
  goal: "turn what has happened into events and candidate beliefs",
  target: "logs",
  run({ home, clock }) {
    const counts = Object.entries(aggregate(home, clock())).map(([source, count]) => [`from ${source}`, count]);
    const lessons = { "now beliefs": retirePromotedLessons(home.store) };
    return done(`${tally("Events", Object.fromEntries(counts))} ${tally("Lessons", lessons)}`);
  },
};

export const REFLECTION: Step = {
  name: "reflection",
  goal: "reflect on the recent events",
  target: "memory",
  async run({ home, clock, utility }, signal) {
    if (!utility) return skipped(NO_MODEL);
    const events = unreflected(home, clock());
    if (events.length === 0) return done("There is nothing new to reflect on.");
    const model = metered(utility, home, clock, { purpose: "sleep", background: true });
    const wrote = await reflectOn(events, { home, clock, model, signal });
    return done(tally("Events", { read: events.length }) + (wrote ? " The daily memory has the reflection." : ""));
  },
};

export const EXTRACTION: Step = {
  name: "extraction",
  goal: "extract facts from messages and notes",
  async run({ home, clock, utility: model }, signal) {
    if (!model) return skipped(NO_MODEL);
    if (!home.config.extraction.automatic) return skipped("extraction.automatic is off");
    const pass = await extractFacts({ home, clock, model }, { signal, maxBatches: MAX_BATCHES });
    const { learned, corroborated, stoppedBy } = pass;
    const { waiting } = backlogFor(home.store, model);
    return doneUnless(stoppedBy, `${tally("Facts", { learned, corroborated })} ${tally("Queue", { waiting })}`);
  },
};

export const WORLD_MODEL = {
  name: "world_model",
  goal: "refresh the world model",
  run(mind) {
    const model = worldModelFrom(observe(mind, mind.clock()), mind.clock());
    saveWorldModel(mind.home.store, model);
    return done(`Its confidence is ${model.confidence}.`);
  },
} satisfies Step;

export const CONTRADICTIONS = {
  name: "contradictions",
  goal: "put in doubt the beliefs that are contradicted in so many words",
  target: BELIEFS_FILE.path,
  run: ({ home, clock }) => done(tally("Contradictions", scanWordings(home, clock()))),
} satisfies Step;

export const SUSPICIONS: Step = {
  name: "suspicions",
  goal: "ask a model which beliefs are contradicted",
  async run({ home, clock, utility }, signal) {
    if (!utility) return skipped(NO_MODEL);
    const model = metered(utility, home, clock, { purpose: "introspection", background: true });
    const counts = await askAboutPairs(home, clock, model, signal);
    return done(tally("Pairs", { ...counts, left: unaskedPairs(home, clock()).length }));
  },
};

export const DECAY = {
  name: "decay",
  goal: "let beliefs decay, and archive those that have faded",
  target: BELIEFS_FILE.path,
  run({ home, clock }) {
    const decayed = decayBeliefs(home.store, clock());
    const moved = decayed.filter(({ was, status }) => was !== status).map(({ id, status }) => `${id} is ${status}.`);
    return done([tally("Beliefs", { decayed: decayed.length }), ...moved].join(" "));
  },
} satisfies Step;

export const REPORT: Step = {
  name: "report",
  goal: "write the introspection's report",
  target: "reports",
  run({ home, clock }) {
    const findings = findingsAt(home, clock());
    const day = saveFindings(home, findings);
    const { edited, unreachable } = writeReports(home, clock(), day);
    const summary =
      `Posture ${findings.posture}, coherence ${findings.coherence}, follow-ups ${findings.followUps.length}.`;
    if (edited.length + unreachable.length === 0) return done(summary);
    return { outcome: "partial", summary: `${summary} The report was left as it is: it is edited, or out of reach.` };
  },
};

export const FILES: Step = {
  name: "files",
  goal: "write the logs, the daily memory, the review and the beliefs out as they stand",
  target: "review",
  run({ home, clock }) {
    const { written, edited, unreachable } = writeMindFiles(home, clock()).files;
    const left = edited.length + unreachable.length;
    return { outcome: left > 0 ? "partial" : "done", summary: tally("Files", { written, "left alone": left }) };
  },
};
