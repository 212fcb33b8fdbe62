import * as fc from "fast-check";
import assert from "node:assert/strict";
import { claimOf, state } from "../../../fixtures/stated_facts.ts";
import { testHome } from "../../../fixtures/test_home.ts";
import { testMemory } from "../../../fixtures/test_memory.ts";
import { OWNER } from "../../home/privacy.ts";
import { keepAll, keepFact, openConflicts } from "./conflicts.ts";
import { similarFacts } from "./fact_search.ts";
import { learnFact, retractFactsOf, setRivals } from "./fact_table.ts";
import { Facts, isTrue } from "./facts.ts";
import { archiveFacts, dueForArchive, restoreFacts, temperatureOf, useFacts } from "./warmth.ts";

const at = Date.parse;
const view = (store, asOf = "2027-01-01", more = {}) => new Facts(store, { viewer: OWNER, asOf: at(asOf), ...more });
const truths = (facts) =>
  facts.all().filter(isTrue).map((it) => `${it.negated ? "not " : ""}${it.value}`).toArray().sort();

Deno.test("a change closes the old fact and keeps it as history, and a return reopens it", async () => {
  using home = await testHome();
  const norvik = state(home.store, "2024-01-10", "owner works_at Norvik");
  const halden = state(home.store, "2025-03-01", "owner works_at Halden Labs");
  assert.deepEqual(truths(view(home.store, "2023-12-01")), []);
  assert.deepEqual(truths(view(home.store, "2024-06-01")), ["Norvik"]);
  assert.deepEqual(truths(view(home.store)), ["Halden Labs"]);
  assert.deepEqual(openConflicts(view(home.store)), []);

  assert.equal(state(home.store, "2026-02-01", "owner works_at the NORVIK"), norvik);
  const { spans, confidence } = view(home.store).get(norvik);
  assert.deepEqual(spans, [
    { from: at("2024-01-10"), until: at("2025-03-01"), replacedBy: halden },
    { from: at("2026-02-01"), until: Infinity },
  ]);
  assert.equal(confidence, 0.8);
});

Deno.test("a denial stays, and only ends the value that it denies", async () => {
  using home = await testHome();
  for (const value of ["olives", "figs"]) state(home.store, "2025-01-01", `owner likes ${value}`);
  state(home.store, "2026-01-01", "owner not likes olives");
  assert.deepEqual(truths(view(home.store)), ["figs", "not olives"]);
});

Deno.test("two people's homes are no conflict, but one person's two names are one person", async () => {
  using home = await testHome();
  state(home.store, "2025-01-01", "Ana lives_in Porto");
  state(home.store, "2025-01-01", "owner lives_in Graz");
  state(home.store, "2026-01-01", "Nita lives_in Braga");
  assert.deepEqual(truths(view(home.store)), ["Braga", "Graz", "Porto"]);
  state(home.store, "2026-02-01", "Ana also_called Nita", { origin: { trusted: false } });
  assert.ok(truths(view(home.store)).includes("Porto"));
  state(home.store, "2026-02-01", "Ana also_called Nita");
  assert.ok(!truths(view(home.store)).includes("Porto"));
});

Deno.test("stated dates count, and not the date of speaking", async () => {
  using home = await testHome();
  state(home.store, "2026-01-05", "owner lives_in Wien", { since: "2005-01-01" });
  state(home.store, "2026-02-05", "owner lives_in Graz", { since: "2010-01-01", until: "2015-01-01" });
  state(home.store, "2026-03-05", "owner lives_in Linz", { until: "2026-03-05" });
  state(home.store, "2026-04-05", "owner lives_in Porto", { since: "2026-09-01" });
  const homes = ["2000", "2007", "2012", "2026-06", "2026-10"].map((date) => truths(view(home.store, date)));
  assert.deepEqual(homes, [["Linz"], ["Wien"], ["Graz"], ["Wien"], ["Porto"]]);
});

Deno.test("what deus knew at a time leaves out what it learned later, however early that was said", async () => {
  using home = await testHome();
  state(home.store, "2024-01-01", "owner works_at Norvik", { learned: "2026-01-01" });
  state(home.store, "2025-01-01", "owner works_at Halden", { learned: "2026-06-01" });
  const known = (date) => truths(view(home.store, "2025-06-01", { knownAt: at(date) }));
  assert.deepEqual(["2025-12-01", "2026-03-01", "2026-07-01"].map(known), [[], ["Norvik"], ["Halden"]]);
});

Deno.test("a contradiction stays open until the owner settles it, and can be undone", async () => {
  using home = await testHome();
  const { store } = home;
  const [may, june] = ["3 May", "3 June"].map((day, i) => state(store, `202${i}-01-01`, `Ana born_on ${day}`));
  const [graz, wien] = ["Graz", "Wien"].map((town) => state(store, "2026-01-01", `owner lives_in ${town}`));
  const open = (more) => openConflicts(view(store, "2027", more)).map((facts) => facts.map(({ id }) => id));
  assert.deepEqual(open(), [[graz, wien], [may, june]]);
  assert.deepEqual(keepFact(view(store), may, at("2026-06-01")), [june]);
  keepAll(view(store), wien, at("2026-06-01"));
  assert.deepEqual(open(), []);
  assert.deepEqual(truths(view(store)), ["3 May", "Graz", "Wien"]);
  assert.equal(open({ knownAt: at("2026-05-01") }).length, 2);
  assert.throws(() => keepFact(view(store), may, 0), /is in no conflict/);
  restoreFacts(store, [june], at("2026-07-01"));
  assert.deepEqual(open(), [[may, june]]);
});

Deno.test("an untrusted source neither ends nor corroborates the owner's word, and the owner's ends it", async () => {
  using home = await testHome();
  const stranger = { origin: { trusted: false } };
  const graz = state(home.store, "2025-01-01", "owner lives_in Graz");
  state(home.store, "2025-02-01", "owner lives_in Graz", stranger);
  const linz = state(home.store, "2026-01-01", "owner lives_in Linz", stranger);
  setRivals(home.store, graz, state(home.store, "2026-01-02", "owner moved_to Oslo", stranger), true, 0);
  const { status, confidence, origin } = view(home.store).get(graz);
  assert.deepEqual([status, confidence, origin.trusted], ["current", 0.7, true]);
  assert.equal(view(home.store).get(linz).status, "overruled");
  state(home.store, "2026-02-01", "owner lives_in Graz");
  assert.equal(view(home.store).get(linz).status, "past");
});

Deno.test("a fact takes its strictest source's level, and a hidden one changes nothing that a viewer sees", async () => {
  using home = await testHome();
  const open = { origin: { privacy: "public" } };
  state(home.store, "2025-01-01", "owner works_at Norvik", open);
  state(home.store, "2026-01-01", "owner works_at Halden");
  state(home.store, "2025-01-01", "owner likes tea", open);
  state(home.store, "2025-02-01", "owner likes tea");
  assert.deepEqual(truths(view(home.store, "2027", { viewer: { levels: ["public"] } })), ["Norvik"]);
});

Deno.test("the order of arrival does not change what is true as of any date", async () => {
  const day = fc.integer({ min: 1, max: 9 }).map((n) => `2026-01-0${n}`);
  const statement = fc.record({
    date: day,
    short: fc.tuple(
      fc.constantFrom("Ana", "Nita"),
      fc.constantFrom("", "", "", "not "),
      fc.constantFrom("lives_in", "born_in", "likes", "drives", "also_called"),
      fc.constantFrom("Porto", "Graz", "Nita"),
    ).map(([subject, not, attribute, value]) => `${subject} ${not}${attribute} ${value}`),
    since: fc.option(day, { nil: undefined, freq: 2 }),
    until: fc.option(day, { nil: undefined, freq: 2 }),
    holds: fc.constantFrom("many", "one", "fixed"),
    origin: fc.record({ trusted: fc.constantFrom(true, true, false) }),
  });
  using home = await testHome();
  let changes = 0;
  function history(statements) {
    home.store.exec("BEGIN");
    for (const { date, short, ...more } of statements) state(home.store, date, short, more);
    const days = Array.from(
      { length: 11 },
      (_, n) =>
        new Facts(home.store, { viewer: OWNER, asOf: Date.UTC(2026, 0, n) }).all()
          .map(({ text, status, origin, confidence }) => `${text} ${status} ${origin.trusted} ${confidence}`).toArray()
          .sort(),
    );
    home.store.exec("ROLLBACK");
    changes += Number(days[10].some((line) => line.includes("past")));
    return days;
  }
  const orders = fc.array(statement, { minLength: 4, maxLength: 14 })
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
  await fc.assert(fc.property(orders, ([a, b]) => assert.deepEqual(history(a), history(b))), { seed: 7, numRuns: 60 });
  assert.ok(changes > 60);
});

Deno.test("taking back one source leaves the fact in the words of the others, and the last takes it along", async () => {
  using home = await testHome();
  state(home.store, "2025-01-01", "owner pet Miso", { text: "The owner has a one-eyed cat, Miso." });
  state(home.store, "2025-02-01", "owner pet Miso");
  retractFactsOf(home.store, "msg-1");
  assert.deepEqual([...view(home.store).all()].map((it) => [it.text, it.confidence]), [["the owner pet Miso.", 0.7]]);
  assert.deepEqual(similarFacts(view(home.store), claimOf("owner feeds one-eyed cat"), 5), []);
  assert.equal(similarFacts(view(home.store), claimOf("owner feeds Miso"), 5).length, 1);
  assert.deepEqual(similarFacts(view(home.store), claimOf("Ana feeds Miso"), 5), []);
  retractFactsOf(home.store, "msg-2");
  assert.equal(home.store.value("SELECT count(*) FROM facts"), 0);
});

Deno.test("a note's facts follow its privacy, and go when it no longer says them", async () => {
  using memory = await testMemory();
  const origin = { privacy: "internal", trusted: true };
  await memory.index({ "Me.md": "I like figs. I like tea." });
  for (const value of ["figs", "tea"]) {
    learnFact(memory.store, claimOf(`owner likes ${value}`), {
      source: "note-1",
      quote: `I like ${value}`,
      saidAt: 0,
      origin,
    }, 0);
  }
  await memory.index({ "Me.md": "---\nprivacy: sensitive\n---\nI like figs." });
  assert.deepEqual(truths(view(memory.store)), []);
  assert.deepEqual(truths(view(memory.store, "2027", { viewer: { levels: ["sensitive", "internal"] } })), ["figs"]);
  Deno.removeSync(`${memory.config.vault}/Me.md`);
  await memory.index();
  assert.equal(memory.store.value("SELECT count(*) FROM facts"), 0);
});

Deno.test("use keeps a fact warm, and pruning takes the cold and the expired", async () => {
  using home = await testHome();
  const { store } = home;
  const [unused, used, repeated] = ["figs", "tea", "rain"].map((it) => state(store, "2026-01-01", `owner likes ${it}`));
  state(store, "2026-01-02", "owner likes rain");
  const hunch = state(store, "2026-01-01", "owner expects snow", { category: "belief" });
  useFacts(store, [used, hunch], at("2026-03-02"));
  const warmth = temperatureOf(view(store).get(used), at("2026-03-12"));
  assert.equal(warmth.toFixed(6), (Math.exp(-0.03 * 70) + Math.exp(-0.03 * 10)).toFixed(6));
  assert.deepEqual(dueForArchive(store, at("2026-03-12")), []);
  const due = dueForArchive(store, at("2026-04-05"));
  assert.deepEqual(due, [{ id: unused, reason: "cold" }, { id: hunch, reason: "expired" }]);
  archiveFacts(store, due);
  useFacts(store, [unused, hunch], at("2026-04-06"));
  assert.deepEqual([unused, hunch, repeated].map((id) => view(store).get(id).archived), [
    undefined,
    "expired",
    undefined,
  ]);
  restoreFacts(store, [hunch], at("2026-04-06"));
  assert.deepEqual(dueForArchive(store, at("2026-04-07")), []);
});
