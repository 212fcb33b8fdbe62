import assert from "node:assert/strict";
import { dayOfAdoption } from "../../../fixtures/simulated_optimiser.ts";
import { testHome } from "../../../fixtures/test_home.ts";
import { pickFromFront } from "./search.ts";
import { alphaOf, LIFETIME_ALPHA, weigh } from "./verdict.ts";

const pairs = (differences, conversation = (i) => i) =>
  differences.map((d, i) => ({ conversation: conversation(i), present: 0.5, candidate: 0.5 + d }));

Deno.test("of all the ways to flip the signs, at most alpha ever win, however often the trial is looked at", () => {
  const sizes = [0.5, 0.3, 0.4, 0.1, 0.45, 0.2, 0.35, 0.5, 0.25, 0.4, 0.3];
  const wins = (seen) =>
    weigh(pairs(seen), 1).verdict === "better"
      ? 1
      : seen.length < sizes.length
      ? (wins([...seen, sizes[seen.length]]) + wins([...seen, -sizes[seen.length]])) / 2
      : 0;
  const share = wins([]);
  assert.ok(share > 0 && share <= alphaOf(1), String(share));
  assert.ok(Math.sumPrecise(Array.from({ length: 10_000 }, (_, i) => alphaOf(i + 1))) < LIFETIME_ALPHA);
});

Deno.test("one conversation proves nothing, and a sure but tiny gain is not enough", () => {
  assert.equal(weigh(pairs(Array(40).fill(0.3), () => 1), 1).verdict, "undecided");
  const tiny = weigh(pairs(Array(160).fill(0.02)), 1);
  assert.deepEqual([tiny.verdict, tiny.evidence.p < tiny.evidence.alpha], ["no_better", true]);
});

Deno.test("a candidate that is best on one sample stays on the front, and one that is beaten everywhere does not", () => {
  const scores = { broad: [0.8, 0.8, 0.2], narrow: [0.1, 0.1, 0.9], beaten: [0.8, 0.7, 0.2] };
  const candidates = new Map(Object.entries(scores).map(([name, all]) => [name, all.map((score) => ({ score }))]));
  assert.deepEqual([0, 0.5, 0.9].map((chance) => pickFromFront(candidates, chance)), ["broad", "broad", "narrow"]);
});

Deno.test("in 60 simulated days a better addition is adopted in 90% of runs, and one no better in at most 5%", async () => {
  using home = await testHome();
  const adoptions = async (gain) => {
    let count = 0;
    for (let seed = 0; seed < 20; seed++) {
      if (await dayOfAdoption(home, { gain, noise: 0.15, turnsInAConversation: 4 }, seed)) count++;
    }
    return count;
  };
  assert.ok(await adoptions(0.1) >= 18);
  assert.ok(await adoptions(0) <= 1);
});
