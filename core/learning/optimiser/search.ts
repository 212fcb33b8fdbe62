/**
 * Reflective search after GEPA (Agrawal et al., 2025). It is a pure function of what its calls return, and each result is
 * noted as it comes, so a search that was cut off runs again from the top and pays only for what is new.
 */
import { type Evaluate, type Replayed, type Sample, spread } from "./samples.ts";
import { mean } from "./verdict.ts";

// Together these allow 54 replays, about two nights of the default budget with a hosted model.
const ROUNDS = 4;
const MINIBATCH = 3;
const FRONT_SAMPLES = 6;

/** Older turns say less about what the owner wants now. */
const RECENT_SAMPLES = 60;

export interface SearchNotes {
  /** The turns that minibatches are drawn from. */
  weakest: number[];
  /** The turns on which the kept candidates are compared. */
  front: number[];
  /** By round. */
  proposals: (string | null)[];
  results: { addition: string; turn: number; replayed: Replayed | null }[];
}

export interface Searching {
  evaluate: Evaluate;
  propose(addition: string, cases: Replayed[]): Promise<string | null>;
  isBarred(addition: string): boolean;
  /** Called whenever the notes have grown. */
  save(): void;
}

/** `samples` are newest first. */
export function planSearch(samples: Sample[]): SearchNotes {
  const recent = samples.slice(0, RECENT_SAMPLES);
  const weakest = recent.toSorted((a, b) => a.score - b.score).slice(
    0,
    Math.min(ROUNDS * MINIBATCH, recent.length / 2),
  );
  const front = recent.filter((sample) => !weakest.includes(sample)).slice(0, FRONT_SAMPLES);
  return { weakest: weakest.map(({ turn }) => turn), front: front.map(({ turn }) => turn), proposals: [], results: [] };
}

/** The best candidate, if any did better than `present`. Its scores here are biased by the choice, and prove nothing. */
export async function search(present: string, notes: SearchNotes, searching: Searching): Promise<string | undefined> {
  const { weakest, front, proposals, results } = notes;

  async function run(addition: string, turns: number[]): Promise<(Replayed | null)[]> {
    const all: (Replayed | null)[] = [];
    for (const turn of turns) {
      let result = results.find((each) => each.turn === turn && each.addition === addition);
      if (!result) {
        results.push(result = { addition, turn, replayed: await searching.evaluate(turn, addition) ?? null });
        searching.save();
      }
      all.push(result.replayed);
    }
    return all;
  }

  const kept = new Map([[present, await run(present, front)]]);
  for (let round = 0; round < ROUNDS; round++) {
    const parent = pickFromFront(kept, spread(round + 1));
    const batch = [...weakest, ...weakest].slice(round * MINIBATCH % weakest.length).slice(0, MINIBATCH);
    const before = await run(parent, batch);
    if (proposals.length === round) {
      const cases = before.filter((each) => each !== null);
      proposals.push(cases.length > 0 ? await searching.propose(parent, cases) : null);
      searching.save();
    }
    const child = proposals[round];
    if (!child || kept.has(child) || searching.isBarred(child)) continue;
    if (gain(before, await run(child, batch)) > 0) kept.set(child, await run(child, front));
  }
  const gains = [...kept].map(([addition, scores]) => ({ addition, gain: gain(kept.get(present)!, scores) }));
  return gains.filter(({ gain }) => gain > 0).sort((a, b) => b.gain - a.gain)[0]?.addition;
}

type Scores = ({ score: number } | null)[];

function gain(before: Scores, after: Scores): number {
  return mean(before.flatMap((one, i) => one && after[i] ? [after[i].score - one.score] : []));
}

/**
 * Draws, by a `chance` from 0 up to 1, among the candidates that no other beats everywhere, each in proportion to the
 * samples on which it is best. So one that has solved a single hard case still gets built on.
 */
export function pickFromFront(candidates: Map<string, Scores>, chance: number): string {
  const rows = [...candidates].map(([text, all]) => ({ text, scores: all.map((each) => each?.score ?? 0) }));
  const front = rows.filter(({ scores }) =>
    !rows.some((other) => scores.every((x, i) => other.scores[i] >= x) && scores.some((x, i) => other.scores[i] > x))
  );
  const tickets = front.flatMap(({ text, scores }) =>
    scores.filter((score, i) => front.every((other) => other.scores[i] <= score)).map(() => text)
  );
  return tickets[Math.floor(chance * tickets.length)];
}
