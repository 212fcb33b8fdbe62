import assert from "node:assert/strict";
import { state } from "../../fixtures/stated_facts.ts";
import { DIRECT, GROUP, testAssistant } from "../../fixtures/test_assistant.ts";
import { OWNER } from "../home/privacy.ts";
import { whyLastAnswer, whyMemory } from "./why.ts";

Deno.test("why leads from an answer to its memories, and from a fact to its sources, rivals and uses", async () => {
  await using t = await testAssistant();
  const { store } = t.home;
  const why = async (argument, audience = DIRECT) =>
    (await t.assistant.commandInTurn(audience, { name: "why", argument }, { signal: new AbortController().signal }))
      .notices[0];
  assert.match(await why(""), /no answer yet/);
  state(store, "2024-01-01", "owner lives_in Porto", { words: "I live in Porto" });
  state(store, "2025-01-01", "owner lives_in Ghent", { words: "I moved to Ghent" });
  await t.say("Did I live in Porto?");
  const { given, reply } = whyLastAnswer(store, OWNER).answer;
  const ids = given.map(({ id }) => id);
  assert.ok(ids.includes("msg-1") && !ids.includes("msg-3") && !ids.includes(reply));
  assert.match(await why(""), /given:\n- msg-1 .*I live in Porto\n.*private; trusted[^]*fact-1/);
  assert.match(await why("fact-1"), /Stated in:\n- msg-1.*"I live in Porto"[^]*until 2025-01-01[^]*Rivals:\n- fact-2/);
  assert.deepEqual(whyMemory(store, "msg-1", OWNER, t.time.now).uses.map((use) => use.reply), [reply]);

  await t.say("Thanks");
  assert.deepEqual(whyLastAnswer(store, OWNER).answer.earlier.map(({ id }) => id), ids);
  assert.deepEqual(whyMemory(store, reply, OWNER, t.time.now).answer.given, given);
  assert.match(await why("", GROUP), /no answer yet/);
  assert.match(await why("msg-1", GROUP), /no memory msg-1/);
});
