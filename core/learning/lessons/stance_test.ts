import assert from "node:assert/strict";
import { impliedTopic, relationOf, topicOf } from "./stance.ts";

Deno.test("advice with no topic goes with every reply only if it is about manner", () => {
  assert.deepEqual(impliedTopic("Keep replies short, with no preamble."), []);
  assert.deepEqual(impliedTopic("Mention the plum harvest dates."), ["plum", "harvest"]);
});

Deno.test("a later instruction repeats, opposes or stands beside an earlier one", () => {
  const cases = [
    ["Always be brief", "I prefer short answers", "repeats"],
    ["Never use emoji", "Stop using emojis", "repeats"],
    ["From now on give detailed answers", "I prefer short answers", "opposes"],
    ["Always use emojis", "Stop using emojis", "opposes"],
    ["Always use imperial units", "always use metric", "opposes"],
    ["Always answer in German", "Always answer in French", "opposes"],
    ["Call me Mira", "From now on call me boss", "opposes"],
    ["I prefer coffee over tea", "I prefer tea over coffee", "opposes"],
    ["Always keep replies under 200 words", "Always keep replies under 50 words", "opposes"],
    ["Never suggest recipes with olives", "Never suggest recipes with peanuts", "unrelated"],
    ["Never use tables", "Never use emojis", "unrelated"],
    ["Never answer in French", "Never answer in German", "unrelated"],
    ["Never answer in French", "Always answer in German", "unrelated"],
    ["Never book morning flights", "Always book evening flights", "unrelated"],
  ];
  assert.deepEqual(cases.map(([later, earlier]) => [later, earlier, relationOf(later, earlier)]), cases);
});

Deno.test("an instruction about manner has no topic", () => {
  const manner = ["Always answer in Portuguese", "Stop using emojis", "Call me Mira", "Stop asking for confirmation"];
  for (
    const text of [...manner, "Never apologise for mistakes", "Always ask before you act", "Never use Oxford commas"]
  ) {
    assert.deepEqual(topicOf(text), [], text);
  }
  assert.deepEqual(topicOf("When I ask about recipes, keep it short"), ["recip"]);
  assert.deepEqual(topicOf("Never suggest flights before 8am"), ["flight"]);
  assert.deepEqual(topicOf("Always use metric units in recipes"), ["recip"]);
});
