import assert from "node:assert/strict";
import { state } from "../../../fixtures/stated_facts.ts";
import { DIRECT, GROUP, testAssistant } from "../../../fixtures/test_assistant.ts";
import { testMemory } from "../../../fixtures/test_memory.ts";
import { compileMemory } from "../compiled/compile.ts";
import { archiveFacts } from "../facts/warmth.ts";
import { wikilinksIn } from "../graph/note_links.ts";

const texts = (hits, kind = "fact") => hits.filter((hit) => hit.kind === kind).map(({ text }) => text);

function changeJobs(store) {
  state(store, "2024-01-10", "owner works_at Norvik", { words: "I work at Norvik" });
  return state(store, "2025-03-01", "owner works_at Halden Labs", {
    words: "I've moved to Halden Labs",
    learned: "2026-01-01",
  });
}

Deno.test("the current fact leads, though only the stale passage has the question's words", async () => {
  using memory = await testMemory();
  changeJobs(memory.store);
  const [fact, stale] = await memory.find("where do I work?");
  assert.deepEqual([fact.text, fact.standing.quote], ["the owner works at Halden Labs.", "I've moved to Halden Labs"]);
  assert.deepEqual(stale.outdated, { since: Date.parse("2025-03-01"), by: { id: fact.id, text: fact.text } });
  assert.deepEqual(texts(await memory.find("who is my employer")), [fact.text]);

  for (const when of [{ asOf: Date.parse("2024-06-01") }, { knownAt: Date.parse("2025-12-01") }]) {
    const hits = await memory.find("work Halden Norvik", { ...when, noAbstain: true });
    assert.deepEqual(texts(hits, "message"), ["I work at Norvik"]);
    assert.ok(hits.every(({ outdated }) => !outdated));
    assert.deepEqual(texts(await memory.find("where do I work?", when)), ["the owner works at Norvik."]);
  }
  assert.deepEqual(texts(await memory.find("where did I work in June 2024?")), ["the owner works at Norvik."]);
});

Deno.test("a passage that tells of the past is not outdated, and an archived fact still outdates", async () => {
  using memory = await testMemory();
  const halden = changeJobs(memory.store);
  state(memory.store, "2026-02-01", "owner works_at Oakum", { words: "I used to work at Oakum", until: "2026-02-01" });
  archiveFacts(memory.store, [{ id: halden, reason: "cold" }]);
  const hits = await memory.find("where do I work?");
  assert.deepEqual(hits.map((hit) => [hit.text, Boolean(hit.outdated)]).sort(), [
    ["I used to work at Oakum", false],
    ["I work at Norvik", true],
  ]);
});

Deno.test("search follows the graph for three hops, through aliases, and only along what holds now", async () => {
  using memory = await testMemory();
  const { store } = memory;
  state(store, "2025-01-01", "owner sibling Ana", { text: "The owner's sister is Ana." });
  state(store, "2020-01-01", "Ana partner Tom");
  state(store, "2025-01-02", "Ana partner Rui Costa");
  state(store, "2025-01-03", "Rui also_called Rui Costa");
  state(store, "2025-01-04", "Rui works_at Fjord Bank");
  for (const who of ["owner", "Tom", "Eve"]) state(store, "2025-02-01", `${who} works_at Norvik`);
  const chain = ["The owner's sister is Ana.", "Ana partner Rui Costa.", "Rui works at Fjord Bank."];
  const hits = await memory.find("Where does my sister's husband work?");
  assert.deepEqual(texts(hits.slice(0, 3)), chain);
  assert.deepEqual(texts(await memory.find("where does Ana's husband work")), chain.slice(1));
  assert.deepEqual(texts(await memory.find("where does Eve's husband work")), []);
  assert.deepEqual(await memory.find("Where does my sister's husband work?", { viewer: { levels: ["public"] } }), []);
});

Deno.test("a relative is followed from the name that extraction gives her", async () => {
  using memory = await testMemory();
  state(memory.store, "2025-01-01", "owner also_called Ana", { subject: "the owner's sister" });
  for (const short of ["Ana partner Rui", "Rui works_at Fjord Bank", "owner works_at Norvik"]) {
    state(memory.store, "2025-01-02", short);
  }
  const hits = await memory.find("Where does my sister's husband work?");
  assert.deepEqual(texts(hits.slice(0, 2)), ["Ana partner Rui.", "Rui works at Fjord Bank."]);
});

Deno.test("a fact that only repeats a passage never takes a passage's place", async () => {
  using memory = await testMemory();
  for (const it of ["figs", "figs and cream", "dried figs"]) state(memory.store, "2026-01-01", `owner likes ${it}`);
  const kinds = async (top) => (await memory.find("figs", { top })).map(({ kind }) => kind);
  assert.deepEqual(await kinds(3), ["message", "message", "message"]);
  assert.deepEqual(await kinds(4), ["message", "message", "message", "fact"]);
  assert.deepEqual(await kinds(1), ["message"]);
});

Deno.test("a linked note that has the rest of a question comes before others with the same words", async () => {
  const ranking = async (lead) => {
    using memory = await testMemory();
    const people = ["Eve", "Tom", "Ida", "Max"].map((
      name,
    ) => [`People/${name}.md`, `${name} came from Graz years ago, reads a lot, and drinks water.`]);
    await memory.index({
      ...Object.fromEntries(people),
      "Atlas.md": `The lead is ${lead}.`,
      "People/Rui Costa.md": "---\naliases: [Rui]\n---\nHe came from Porto years ago, cycles a lot, and drinks oolong.",
    });
    return (await memory.refs("what does the lead of Atlas drink?")).indexOf("People/Rui Costa.md");
  };
  assert.equal(await ranking("Rui"), 5);
  assert.ok(await ranking("[[rui|our Rui]]") < 2);
});

Deno.test("wikilinks are read as Obsidian writes them", () => {
  const text = "[[A]] [[Dir/B.md|b]] [[C#Top]] | [[D\\|d]] | ![[e.png]] [[#Own]] `[[F]]`\n```\n[[G]]\n```\n![[H^x]]";
  assert.deepEqual(wikilinksIn(text), ["A", "B", "C", "D", "H"]);
});

Deno.test("a turn is told that a passage is outdated, which warms the facts, and a group is told nothing", async () => {
  await using deus = await testAssistant();
  const halden = changeJobs(deus.home.store);
  await deus.say("Where do I work?", { in: GROUP });
  assert.doesNotMatch(deus.model.lastPrompt(), /Halden|Norvik/);
  await deus.say("Where do I work?", { in: DIRECT });
  assert.match(
    deus.model.lastPrompt(),
    /I work at Norvik\\" \(outdated since 2025-03-01, and now: \\"the owner works at Halden/,
  );
  assert.match(deus.model.lastPrompt(), /a fact, true from 2025-03-01/);
  assert.equal(deus.home.store.value("SELECT used_at FROM facts WHERE id = ?", halden), deus.time.now);
});

Deno.test("a broad question gets the article first, and a narrow or a dated one does not", async () => {
  using memory = await testMemory();
  for (const it of ["lives_in Porto", "likes oolong", "works_at Fjord Bank"]) {
    state(memory.store, "2026-06-01", `Rui ${it}`);
  }
  await compileMemory(memory, Date.parse("2026-06-17T12:00:00Z"));
  const [article] = await memory.find("tell me about Rui");
  assert.deepEqual([article.kind, article.ref], ["article", "Entities/rui.md"]);
  assert.match(article.text, /oolong/);
  assert.deepEqual(texts(await memory.find("where does Rui live?"), "article"), []);
  assert.deepEqual(texts(await memory.find("tell me about Rui", { asOf: Date.parse("2026-06-02") }), "article"), []);
  assert.deepEqual(texts(await memory.find("tell me about Rui", { viewer: { levels: ["public"] } }), "article"), []);
});
