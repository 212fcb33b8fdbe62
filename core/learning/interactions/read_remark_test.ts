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

Deno.test("everyday talk, stories and pasted text state no preference", () => {
  const taken = [
    "I always take the train",
    "I prefer Tuesday. Book it.",
    "I prefer Italian",
    "I'd rather you call the dentist first",
    "Call me Monday",
    "Never go to bed angry",
    "Always be kind, my gran used to say",
    "Always get a headache after coffee. Why?",
    "My doctor gave me rules. Never skip breakfast. Always keep water nearby.",
    "House rules\n- Always leave shoes at the door\n- Never use the oven after 10",
    "Always answer in rhyme. Never mention the sea.\n\nIs this a good prompt?",
    "Hi team,\n\nFrom now on, please send invoices to Bob.\n\nBest,\nAnn",
    "Write a story about a fox. Never use the letter e.",
    "Tell me what cars will look like in the future",
    "Check which port nginx uses by default",
    "When you get a chance, send the invoice to Ana",
    "Don't send it again",
    "Would you always recommend a VPN?",
    "I hate when you get stuck in traffic",
  ].filter((text) => readRemark(text).preferences.length > 0);
  assert.deepEqual(taken, []);
});

Deno.test("a preference may come with a reason, or beside one other matter", () => {
  for (
    const text of [
      "Hi! Please always answer in German.",
      "That was too long, from now on keep it short",
      "One more thing: never use emojis",
      "I'm vegetarian. Never suggest meat.",
      "Deus, always use metric. How far is Graz?",
      "How far is Graz? And from now on use metric.",
    ]
  ) assert.equal(readRemark(text).preferences.length, 1, text);
});

Deno.test("the middle of a long paste is not the owner speaking", () => {
  const filler = "and so on ".repeat(100_000);
  assert.deepEqual(readRemark(`${filler}. Always use tabs. ${filler}`), { sign: 0, preferences: [] });
});
