import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { state } from "../../../fixtures/stated_facts.ts";
import { testMemory } from "../../../fixtures/test_memory.ts";
import { until } from "../../../fixtures/until.ts";
import { OWNER } from "../../home/privacy.ts";
import { eraseFact } from "../facts/fact_table.ts";
import { NoteWatcher } from "../notes/watch_notes.ts";
import { visibleOrigins } from "../origins.ts";
import { readQuestion } from "../search/question.ts";
import { compileMemory } from "./compile.ts";
import { pagesFor } from "./find_pages.ts";
import { pageById } from "./page_table.ts";

const NOW = Date.parse("2026-04-10T12:00:00Z");

async function setUp() {
  const home = await testMemory();
  const { store, config: { vault } } = home;
  state(store, "2025-01-05", "Rui Costa works_at Norvik");
  const job = state(store, "2026-03-03", "Rui Costa works_at Halden");
  state(store, "2026-03-04", "owner friend Rui Costa");
  state(store, "2026-03-05", "owner likes olives");
  state(store, "2026-03-05", "owner lives_in Graz");
  state(store, "2026-03-05", "Rui Costa owns a yacht", { origin: { trusted: false } });
  state(store, "2026-03-05", "Rui Costa has asthma", { origin: { privacy: "sensitive" } });
  home.converse("2026-03-06T10:00:00Z", "user: Hi", "user: Help me plan the trip to Lisbon", "assistant: Gladly.");
  await home.index({ "Daily/2026-03-07.md": "Rain.\n\nClimbed with [[Rui Costa]] at Sintra." });
  return Object.assign(home, {
    job,
    compile: (now = NOW) => compileMemory(home, now),
    read: (path) => Deno.readTextFileSync(`${vault}/${path}`),
    has: (path) => existsSync(`${vault}/${path}`),
    ask: (text, viewer = OWNER, now = NOW) =>
      pagesFor(store, readQuestion(text, now, "UTC"), visibleOrigins(store, viewer).ids, now),
  });
}

Deno.test("pages are linked Markdown with sources, without what is untrusted or sensitive, and are not indexed", async () => {
  using t = await setUp();
  assert.equal((await t.compile()).articles.compiled, 2);
  const article = t.read("Entities/rui-costa.md");
  assert.match(article, /^---\ntype: entity-article\nentity: "Rui Costa"\nentity_type: person\ngenerated_at: /);
  assert.match(article, /## Now\n[^#]*works at Halden \(since 2026-03-03\)\. \(fact-2, msg-2\)/);
  assert.match(article, /## History\n\n.*Norvik \(from 2025-01-05 until 2026-03-03/);
  assert.match(article, /Climbed with Rui Costa at Sintra\. \(\[\[Daily\/2026-03-07\|2026-03-07\]\] note-1\)/);
  assert.match(t.read("Entities/the-owner.md"), /friend \[\[Entities\/rui-costa\|Rui Costa\]\]/);
  const week = t.read("Digests/Weekly/2026-W10.md");
  assert.match(week, /## Changes\n\n.*Halden[^]*Fri 2026-03-06: Help me plan the trip[^]*Digests\/Monthly\/2026-03/);
  assert.match(t.read("Entities/INDEX.md"), /## People[^]*Entities\/rui-costa[^]*## Months[^]*March 2026/);
  assert.doesNotMatch(article + week + t.read("Digests/Monthly/2026-03.md"), /yacht|asthma/);

  Deno.writeTextFileSync(`${t.config.vault}/Moved.md`, article);
  assert.partialDeepStrictEqual(await t.index(), { added: 0, unchanged: 1 });
  assert.match(pageById(t.store, t.ask("Who is Rui?")[0].id, OWNER).sources.join(), /fact-2.*note-1/);
  assert.equal(pageById(t.store, t.ask("Who is Rui?")[0].id, { levels: ["internal"] }), undefined);
});

Deno.test("only what is stale is redone, what has lost its ground goes, and an edited file stays", async () => {
  using t = await setUp();
  await t.compile();
  const nothing = { articles: { compiled: 0 }, digests: { compiled: 0 }, files: { written: 0 } };
  assert.partialDeepStrictEqual(await t.compile(NOW + 1e8), nothing);
  const own = `${t.config.vault}/Entities/the-owner.md`;
  Deno.writeTextFileSync(own, "Mine.\n", { append: true });
  const tea = state(t.store, "2026-04-08", "owner likes tea");
  assert.partialDeepStrictEqual(await t.compile(), {
    articles: { compiled: 1, unchanged: 1 },
    digests: { compiled: 2, unchanged: 4 },
    files: { edited: [own] },
  });
  assert.match(t.read("Entities/the-owner.md"), /Mine\.\n$/);
  for (const fact of [tea, 1, 2]) eraseFact(t.store, fact);
  assert.equal((await t.compile()).articles.removed, 1);
  assert.ok(!t.has("Entities/rui-costa.md"));
  assert.doesNotMatch(t.read("Entities/INDEX.md") + t.read("Digests/Weekly/2026-W10.md"), /rui-costa/);
});

Deno.test("pages answer broad questions only, and only for those who may see all of their sources", async () => {
  using t = await setUp();
  for (let i = 0; i < 40; i++) {
    state(t.store, "2026-03-20", `owner likes the ${i}th kind of a long-named fruit`, { domain: `d${i % 9}` });
  }
  await t.compile();
  const titles = (text, viewer) => t.ask(text, viewer).map(({ text }) => text.split("\n")[0]).join();
  for (const text of ["tell me about Rui", "Who's my friend Rui Costa?", "What do you know about rui costa so far?"]) {
    assert.equal(titles(text), "Rui Costa", text);
  }
  assert.equal(titles("What do you know about me?"), "The owner");
  assert.equal(titles("What happened last month?"), "March 2026");
  assert.equal(titles("Summarise this week"), "");
  const narrow = [
    "Where does Rui work?",
    "tell me about Rui's job",
    "What did I eat last month?",
    "Where was I in March?",
  ];
  for (const text of narrow) assert.equal(titles(text), "", text);
  assert.equal(titles("tell me about Rui", { levels: ["public", "internal"], chat: "test:-2" }), "");
  const { length } = t.ask("who am I")[0].text;
  assert.ok(length > 900 && length <= 1200, String(length));
});

Deno.test("a page is not served from when a source is superseded, runs out, is removed or is guarded", async () => {
  using t = await setUp();
  const served = (now) => t.ask("tell me about Rui", OWNER, now).length === 1;
  const later = Date.parse("2026-05-02");
  const changes = [
    () => state(t.store, "2026-04-01", "Rui Costa works_at Ostra", { until: "2026-05-01" }),
    () => eraseFact(t.store, t.job),
    () => t.index({ "Daily/2026-03-07.md": "---\nprivacy: private\n---\nClimbed with [[Rui Costa]] at Sintra." }),
  ];
  for (const change of changes) {
    await t.compile();
    assert.ok(served());
    await change();
    assert.ok(!served());
  }
  await t.compile();
  assert.deepEqual([served(), served(later)], [true, false]);
  await t.compile(later);
  assert.match(t.ask("tell me about Rui", OWNER, later)[0].text, /History:\n.*Ostra/);

  await t.index({ "Daily/2026-03-07.md": "---\nprivacy: sensitive\n---\nClimbed with [[Rui Costa]] at Sintra." });
  assert.deepEqual(["Entities/rui-costa.md", "Digests/Weekly/2026-W10.md"].map(t.has), [false, false]);
  await t.compile();
  assert.doesNotMatch(t.read("Entities/rui-costa.md"), /Sintra/);
});

Deno.test("generated files do not wake the watcher of notes, and the owner's do", async () => {
  using t = await setUp();
  let passes = 0;
  using _watcher = new NoteWatcher(t, () => passes++, t.log.warn);
  await t.compile();
  // Its timer was set first, so it has ticked by then.
  await new Promise((resolve) => setTimeout(resolve, 1001));
  assert.equal(passes, 1);
  Deno.writeTextFileSync(`${t.config.vault}/Entities/Mine.md`, "A note.");
  await until("a pass", () => passes === 2);
});
