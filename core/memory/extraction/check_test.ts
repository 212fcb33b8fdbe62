import assert from "node:assert/strict";
import { proposalOf } from "../../../fixtures/scripted_facts.ts";
import { formatTime } from "../../home/time.ts";
import { check, wordingOf } from "./check.ts";

const ZONE = "Europe/Vienna";
/** Already Wednesday the 17th in Vienna. */
const SAID = Date.parse("2026-06-16T22:30:00Z");

function checked(text, attribute, value, more = {}, speaker = undefined) {
  const piece = { entry: 1, source: "msg-1", time: SAID, text, speaker, origin: { privacy: "private", trusted: true } };
  const checking = { batch: [piece], zone: ZONE, secrets: {}, isOwner: (name) => name === "Mira" };
  return check(proposalOf({ quote: text, attribute, value, ...more }), checking);
}

Deno.test("what a passage does not state is dropped, with the reason", () => {
  for (
    const [reason, ...proposed] of [
      ["misquoted", "I live in Graz.", "lives_in", "Linz", { quote: "I live in Linz" }],
      ["misquoted", "I live in Portofino.", "lives_in", "Porto", { quote: "I live in Porto" }],
      ["unsupported", "I live in Graz.", "lives_in", "Linz"],
      ["unsupported", "I visited Porto.", "lives_in", "Porto"],
      ["unsupported", "I don't live in Graz.", "lives_in", "Graz", { quote: "live in Graz" }],
      ["unsupported", "I live in Graz.", "lives_in", "Graz", { negated: true }],
      ["unsupported", "I live in Graz.", "salary", "Graz", { text: "The owner earns a Fortune in Graz." }],
      ["wrong_subject", "My sister lives in Porto.", "lives_in", "Porto", { quote: "lives in Porto" }],
      ["wrong_subject", "Ana lives in Porto.", "lives_in", "Porto"],
      ["wrong_subject", "Ana called, and I live in Graz.", "lives_in", "Graz", { subject: "Ana" }],
      ["wrong_subject", "I live in Graz.", "lives_in", "Graz", { subject: "my uncle" }],
      ["question", "Should I move to Lisbon?", "lives_in", "Lisbon", { quote: "move to Lisbon" }],
      ["question", "do i work at Norvik", "works_at", "Norvik"],
      ["hypothetical", "If I were rich, I'd live in Split.", "lives_in", "Split"],
      ["hypothetical", "He wrote:\n> I live in Split", "lives_in", "Split", { quote: "I live in Split" }],
      ["small_talk", "I'm fine, thanks!", "mood", "fine"],
      ["secret", "My wifi password is quince.", "uses", "quince", { quote: "quince" }],
      ["secret", "Here is my PIN. It is 4471.", "uses", "4471", { quote: "It is 4471" }],
      ["secret", "My Visa is 4111 1111 1111 1111.", "owns", "Visa", { quote: "My Visa" }],
      ["secret", "The door code is 8841.", "door", "8841"],
      ["malformed", "I live in Graz.", "", "Graz"],
    ]
  ) assert.equal(checked(...proposed), reason, proposed[0]);
});

Deno.test("what a passage does state is kept, in words that stand by themselves", () => {
  for (
    const [wording, ...proposed] of [
      ["The owner lives in Graz.", "I live in Graz, so what is near?", "lives_in", "Graz"],
      ["The owner lives in Graz.", "I live with my sister in Graz.", "lives_in", "Graz"],
      ["The owner lives in Graz.", "Ich wohne in Graz.", "lives_in", "Graz"],
      ["The owner lives in 北京.", "我住在北京。", "lives_in", "北京"],
      ["The owner lives in Graz.", "I live in Graz.", "lives_in", "Graz", {
        text: "The owner lives in Graz with Bob.",
      }],
      ["The owner works at Halden.", "I left Norvik for Halden.", "works_at", "Halden"],
      ["The owner likes pineapple.", "I love pineapple.", "loves", "pineapple"],
      ["The owner is allergic to peanuts.", "- Allergic to peanuts", "allergic_to", "peanuts"],
      ["The owner uses Bitwarden.", "I use Bitwarden as my password manager.", "uses", "Bitwarden"],
      ["The owner's mother lives in Porto.", "My mum lives in Porto.", "lives_in", "Porto", { subject: "my mum" }],
      ["Ana works at Norvik.", "Ana is nice. She works at Norvik.", "works_at", "Norvik", { subject: "Ana" }],
      ["The owner hates olives.", "I can’t stand olives now.", "hates", "olives", { text: "The owner hates olives." }],
    ]
  ) assert.equal(checked(...proposed).claim?.text, wording, proposed[0]);
});

Deno.test("a quotation is found whatever its case, spacing and quotes, and stored as the source has it", () => {
  const text = "Well. I’ve  moved to\n**Cafe\u0301 Town**, at last.";
  const { evidence } = checked(text, "lives_in", "Café Town", { quote: '"i\'ve moved to café town."' });
  assert.equal(evidence.quote, "I’ve  moved to\n**Cafe\u0301 Town");
});

Deno.test("stated dates are read in the owner's zone, from when they were said", () => {
  for (
    const [text, more, expected] of [
      ["I've worked at Norvik since March.", {}, ["2026-03-01 00:00", undefined]],
      ["I've worked at Norvik since October.", { since: "2026-10-01" }, ["2025-10-01 00:00", undefined]],
      ["I worked at Norvik until 2015.", {}, [undefined, "2016-01-01 00:00"]],
      ["I worked at Norvik from 2011 to 2015.", {}, ["2011-01-01 00:00", "2016-01-01 00:00"]],
      ["I start at Norvik next Monday.", { since: "next Monday" }, ["2026-06-22 00:00", undefined]],
      ["I joined Norvik yesterday.", { since: "yesterday" }, ["2026-06-16 00:00", undefined]],
      ["I've worked at Norvik for two years.", { since: "for two years" }, ["2024-06-17 00:00", undefined]],
      ["I work at Norvik until March.", {}, [undefined, "2027-04-01 00:00"]],
      ["I used to work at Norvik.", {}, [undefined, "2026-06-17 00:30"]],
      ["I left Norvik in April.", { negated: true, until: "April" }, ["2026-04-01 00:00", undefined]],
      ["I work at Norvik.", { since: "May", until: "2031-01-01" }, [undefined, undefined]],
      ["Ich arbeite seit März bei Norvik.", { since: "2026-03-01" }, ["2026-03-01 00:00", undefined]],
    ]
  ) {
    const { since, until } = checked(text, "works_at", "Norvik", more).evidence;
    assert.deepEqual([since, until].map((time) => time && formatTime(time, ZONE).slice(4)), expected, text);
  }
});

Deno.test("in a trusted import, others are believed only about themselves", () => {
  const told = (speaker, text, subject) => {
    const { claim, evidence } = checked(text, "lives_in", "Oslo", { subject }, speaker);
    return [claim.subject, evidence.origin.trusted];
  };
  assert.deepEqual(told("Ana", "I live in Oslo.", "I"), ["Ana", true]);
  assert.deepEqual(told("Ana", "You live in Oslo.", "the owner"), ["the owner", false]);
  assert.deepEqual(told("Ana", "Mira lives in Oslo.", "Mira"), ["Mira", false]);
  assert.deepEqual(told("Owner", "I live in Oslo.", "I"), ["Owner", false]);
  assert.deepEqual(told("Mira", "I live in Oslo.", "I"), ["Mira", false]);
});

Deno.test("a denial is worded as people would word it", () => {
  const denials = ["likes", "studies_at", "teaches", "has", "allergic_to", "job"]
    .map((attribute) => wordingOf({ subject: "Ana", attribute, value: "X", negated: true }));
  assert.deepEqual(denials, [
    ...["like", "study at", "teach", "have"].map((verb) => `Ana does not ${verb} X.`),
    "Ana is not allergic to X.",
    "Ana's job is not X.",
  ]);
});
