import assert from "node:assert/strict";
import { domainOf } from "./domains.ts";

Deno.test("a message's words give its domain, and a follow-up keeps the earlier one", () => {
  const own = { cooking: ["recipe", "Crème brûlée", "?"] };
  const cases = [
    ["Why does my C++ crash?", "engineering"],
    ["```\nx = 1\n```", "engineering"],
    ["Three slogans for the landing page", "marketing"],
    ["Who are our competitors?", "strategy"],
    ["Quiz me for my exams", "study"],
    ["PROOFREAD this", "writing"],
    ["creme brulee for six", "cooking"],
    ["Rewrite this recipe", "cooking"],
    ["What is the plan?", "general"],
    ["", "general"],
  ];
  assert.deepEqual(cases.map(([text]) => [text, domainOf(text, own)]), cases);
  assert.equal(domainOf("And the second one?", own, "study"), "study");
  assert.equal(domainOf("Now a poem", own, "study"), "writing");
});
