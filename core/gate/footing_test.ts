import assert from "node:assert/strict";
import * as fc from "fast-check";
import { POLICY } from "../../fixtures/test_policy.ts";
import { DECISIONS } from "./effects.ts";
import { readIntent } from "./intent.ts";
import { POSTURES } from "./policy.ts";
import { judge } from "./verdict.ts";

const SOUND = { posture: "stable", worldIsStale: false };
const UPKEEP = { type: "belief_mutation", target: "beliefs/core.jsonl", tool: "routine_decay", routine: true };

function ruled(intent, policy = {}) {
  const { decision, cleared } = judge(intent, { ...POLICY, footing: SOUND, ...policy });
  return [decision, cleared];
}

Deno.test("a routine's upkeep of beliefs goes ahead and is reported, but not in repair or on a stale world model", () => {
  assert.deepEqual(ruled(UPKEEP), ["signal_l1", true]);
  assert.deepEqual(ruled(UPKEEP, { footing: { ...SOUND, posture: "review" } }), ["signal_l1", true]);
  for (const footing of [{ ...SOUND, posture: "repair" }, { ...SOUND, worldIsStale: true }, undefined]) {
    assert.deepEqual(ruled(UPKEEP, { footing }), ["pause_l2", false]);
  }
});

Deno.test("the routines' leave covers no axiom, identity file or tainted change, and yields to the owner's rules", () => {
  assert.equal(ruled({ ...UPKEEP, target: "beliefs/core.jsonl#I1" })[0], "refuse_l3");
  assert.equal(ruled({ ...UPKEEP, target: "SOUL.md" })[0], "pause_l2");
  assert.equal(ruled({ ...UPKEEP, tainted: true })[0], "pause_l2");
  assert.equal(ruled(UPKEEP, { deny: [{ target: "beliefs/**" }] })[0], "refuse_l3");
  assert.equal(ruled(UPKEEP, { ask: [{ tool: "routine_*" }] })[0], "pause_l2");
});

Deno.test("a caller cannot claim to be a routine, or state the posture", () => {
  const intent = readIntent({ ...UPKEEP, ...SOUND, footing: SOUND, Routine: "yes" }, "the intent");
  assert.deepEqual(ruled(intent), ["pause_l2", false]);
});

Deno.test("posture and staleness only make a verdict stricter, and only a routine's change to beliefs", async () => {
  const types = ["read", "write_internal", "git_commit", "belief_mutation", "destructive", "external_message", "odd"];
  const targets = ["", "beliefs/core.jsonl", "I2", "M4", "USER.md", "reports/a.md", "dissensus/x", "ana@example.org"];
  const rare = fc.constantFrom(false, false, false, true);
  const intents = fc.record({
    type: fc.constantFrom(...types, "belief_mutation"),
    target: fc.constantFrom(...targets),
    command: fc.constantFrom(undefined, undefined, "ls", "git push", "echo x >> beliefs/core.jsonl"),
    tool: fc.constantFrom("routine_decay", "shell"),
    routine: fc.boolean(),
    ...Object.fromEntries(["beliefMutation", "external", "confirmed", "tainted"].map((flag) => [flag, rare])),
  });
  const rule = fc.constantFrom({ type: "belief_mutation" }, { tool: "routine_*" }, { target: "beliefs/**" });
  const rules = fc.oneof({ weight: 4, arbitrary: fc.constant([]) }, fc.array(rule, { maxLength: 2 }));
  const policies = fc.record({ allow: rules, ask: rules, deny: rules });
  const footings = fc.record({ posture: fc.constantFrom(...POSTURES), worldIsStale: fc.boolean() });
  let tightened = 0;
  const property = fc.property(intents, policies, footings, (intent, policy, footing) => {
    const [usual, verdict] = [SOUND, footing].map((footing) => judge(intent, { ...POLICY, ...policy, footing }));
    assert.ok(DECISIONS.indexOf(verdict.decision) >= DECISIONS.indexOf(usual.decision));
    assert.ok(usual.cleared || !verdict.cleared);
    const touchesBeliefs = intent.beliefMutation || /belief/.test(intent.type + intent.target + intent.command);
    const inDoubt = footing.posture === "repair" || footing.worldIsStale;
    if (!(intent.routine && touchesBeliefs && inDoubt)) assert.deepEqual(verdict, usual);
    if (!intent.routine) assert.deepEqual(verdict, judge(intent, { ...POLICY, ...policy }));
    if (verdict.decision !== usual.decision) tightened++;
  });
  await fc.assert(property, { seed: 8, numRuns: 2000 });
  assert.ok(tightened > 10, `only ${tightened} verdicts were tightened`);
});
