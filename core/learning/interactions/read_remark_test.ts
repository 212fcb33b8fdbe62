import assert from "node:assert/strict";
import { LOOSE_REMARKS, REMARKS } from "../../../fixtures/owner_remarks.ts";
import { readRemark } from "./read_remark.ts";

function isMisread([text, sign, preferences, lastReply]) {
  const remark = readRemark(text, lastReply);
  return remark.sign !== sign || remark.preferences.length !== preferences;
}

Deno.test("thanks, corrections and preferences are read as labelled", () => {
  assert.deepEqual(REMARKS.filter(isMisread), []);
});

Deno.test("a message that the rules cannot read counts for nothing", () => {
  const missed = LOOSE_REMARKS.filter(isMisread);
  assert.ok(missed.length <= 3, missed.join("\n"));
  for (const [text, , , lastReply] of missed) {
    assert.deepEqual(readRemark(text, lastReply), { sign: 0, preferences: [] });
  }
});

Deno.test("a preference is kept in the owner's words, without what surrounds it", () => {
  const { preferences } = readRemark("No, never say “dear” and always use v2.1.\r\nWhat is the time?");
  assert.deepEqual(preferences, ["never say “dear”", "always use v2.1."]);
  assert.deepEqual(readRemark("Stop doing that"), { sign: -1, preferences: [] });
});

Deno.test("the middle of a long paste is not the owner speaking", () => {
  const filler = "and so on ".repeat(100_000);
  assert.deepEqual(readRemark(`${filler}. Always use tabs. ${filler}`), { sign: 0, preferences: [] });
});
