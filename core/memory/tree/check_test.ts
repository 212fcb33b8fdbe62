import assert from "node:assert/strict";
import { writeFiles } from "../../../fixtures/temporary.ts";
import { testHome } from "../../../fixtures/test_home.ts";
import { checkTree } from "./check.ts";
import { repairTree } from "./repair.ts";
import { withParent } from "./set_parent.ts";
import { readVaultTree } from "./vault_files.ts";

const note = (...keys) => `---\n${keys.join("\n")}\n---\nText.\n`;
const D = "description: Something";
const TRUNK = {
  "MEMORY_TREE.md": "# Index\n",
  "Work/INDEX.md": note("description: Invoices and customers", "parent: MEMORY_TREE.md"),
};

async function problemsIn(files) {
  using home = await testHome();
  writeFiles(home.config.vault, files);
  return checkTree(readVaultTree(home, home.log.warn)).map(({ kind, path }) => `${kind} ${path}`);
}

Deno.test("each problem is reported once, for its own note", async () => {
  assert.deepEqual(
    await problemsIn({
      ...TRUNK,
      "MEMORY_TREE.md": note("children: [f.md]") + "word ".repeat(900),
      "a.md": note(D),
      "b.md": note(D, "parent: Gone.md"),
      "c.md": note("parent: Work/INDEX.md", "see_also: [Gone.md, ARCHIVE/old.md, USER.md, https://example.org]"),
      "d.md": note("parent: e.md", "see_also: Gone.md"),
      "e.md": note(D, "parent: d.md"),
      "f.md": note(D, "parent: Work/INDEX.md"),
      "g.md": note(D, "parent: e.md"),
      "h.md": note(D, "see_also: [[a]], [[b]]"),
      "i.md": note("alias_of: i.md"),
      "ARCHIVE/old.md": note(D),
    }),
    [
      "root_too_long MEMORY_TREE.md",
      "orphan a.md",
      "missing_parent b.md",
      "broken_link c.md",
      "missing_description c.md",
      "cycle d.md",
      "cycle e.md",
      "drift f.md",
      "unreadable h.md",
      "cycle i.md",
    ],
  );
  assert.deepEqual(await problemsIn({ "Work/INDEX.md": TRUNK["Work/INDEX.md"] }), ["missing_root MEMORY_TREE.md"]);
});

Deno.test("a vault with no tree, notes with no tree keys and what the tree leaves out are in order", async () => {
  assert.deepEqual(await problemsIn({ "a.md": note(D, "children: [Bia, Leo]", "parent: Ilse") }), []);
  const leftOut = ["Session-Logs/a.md", "Checkpoints/a.md", "Atoms/a.md", "Work/ARCHIVE/a.md", ".trash/a.md"];
  const others = { "a.md": "Plain", "b.md": note("title: B"), "c.md": note(D, "generated_by: deus") };
  assert.deepEqual(
    await problemsIn({ ...TRUNK, ...others, ...Object.fromEntries(leftOut.map((p) => [p, note(D)])) }),
    [],
  );
});

Deno.test("an edge is understood however it is spelled", async () => {
  const spellings = [
    "Work/Café, C#.md",
    "work/CAFÉ, c#",
    "'[[Café, C#]]'",
    "[[Café, C#]]",
    "[[Work/Café, C#.md|the café]]",
    "\n  - [[INDEX#Open items|work]]",
    "['[[Work/INDEX]]']",
    "[[[INDEX]]]",
    "../Work/INDEX.md",
    "Work\\INDEX.md",
    "cafe-1",
  ];
  const notes = Object.fromEntries(spellings.map((edge, i) => [`Notes/${i}.md`, note(D, `parent: ${edge}`)]));
  const cafe = { ["Work/Café, C#.md".normalize("NFD")]: note(D, "id: cafe-1", "parent: '[[INDEX]]'") };
  assert.deepEqual(await problemsIn({ ...TRUNK, ...cafe, ...notes }), []);
});

Deno.test("setting a parent changes no other byte", () => {
  for (
    const [before, after] of [
      ["id: a # mine\n# end\n", "id: a # mine\n# end\nparent: A/B.md\n"],
      ["  id: a\n", "  id: a\n  parent: A/B.md\n"],
      ["Parent:   Gone.md  # why\nid: a\n", "Parent:   A/B.md  # why\nid: a\n"],
      ["parent: [[Gone|x]]\nid: a\n", 'parent: "[[A/B]]"\nid: a\n'],
      ["parent:\n  # first\n  - Gone.md\nid: a\n", "parent:\n  # first\n  - A/B.md\nid: a\n"],
      ["parent:\nid: a\n", "parent: A/B.md\nid: a\n"],
      ["parent: # none\nid: a\n", "parent: A/B.md # none\nid: a\n"],
      ["parent: []\n", "parent: A/B.md\n"],
      ["summary: |\n  parent: no\n", "summary: |\n  parent: no\nparent: A/B.md\n"],
    ]
  ) {
    for (const [mark, lineEnd] of [["", "\n"], ["\ufeff", "\r\n"], ["", "\r"]]) {
      const file = (yaml) => `${mark}---\n${yaml}---\nBody\n---\nparent: body`.replaceAll("\n", lineEnd);
      assert.equal(withParent(file(before), "A/B.md"), file(after));
    }
  }
});

Deno.test("repair hangs each note from its best branch, makes no cycle, and has nothing to do a second time", async () => {
  using home = await testHome();
  const { vault } = home.config;
  writeFiles(vault, {
    ...TRUNK,
    "Work/Desk.md": note(D),
    "Billing.md": note("description: Late invoices", "parent: Gone.md"),
    "Garden/INDEX.md": note("description: Roses"),
    "Garden/Beds.md": note("description: Roses", "parent: Garden/INDEX.md"),
    "Locked.md": note("description: Zebras"),
  });
  Deno.chmodSync(`${vault}/Billing.md`, 0o660);
  Deno.chmodSync(`${vault}/Locked.md`, 0o444);
  const read = () => readVaultTree(home, home.log.warn);
  const repair = () => repairTree(home.store, read(), home.log.warn).map(({ path, parent }) => `${path} ${parent}`);
  assert.deepEqual(repair(), [
    "Billing.md Work/INDEX.md",
    "Garden/INDEX.md MEMORY_TREE.md",
    "Work/Desk.md Work/INDEX.md",
  ]);
  assert.equal(Deno.statSync(`${vault}/Billing.md`).mode & 0o777, 0o660);
  assert.match(home.logged.join(), /Locked.md as it is: it is read-only/);
  assert.deepEqual(checkTree(read()).map(({ path }) => path), ["Locked.md"]);
  assert.deepEqual(repair(), []);
});

Deno.test("an edge may be a Markdown link, as Obsidian writes one", async () => {
  const links = `see_also: ["[Café](Caf%C3%A9%20list.md#Top)", "[Site](https://example.org)", "[Gone](Gone.md)"]`;
  const parent = 'parent: "[Work](Work/INDEX.md)"';
  const files = { ...TRUNK, "Café list.md": note(D, parent), "a.md": note(D, parent, links) };
  assert.deepEqual(await problemsIn(files), ["broken_link a.md"]);
});

Deno.test("a note is given no parent while the one that lists it is unreadable", async () => {
  using home = await testHome();
  writeFiles(home.config.vault, {
    ...TRUNK,
    "Home.md": note("description: Home: rooms", "children: [[Boiler]], [[Garden shed]]"),
    ...Object.fromEntries(["Boiler.md", "Garden shed.md", "Oil.md"].map((path) => [path, note(D)])),
  });
  const warnings = [];
  const fixed = repairTree(home.store, readVaultTree(home, home.log.warn), (line) => warnings.push(line));
  assert.deepEqual(fixed.map(({ path }) => path), ["Oil.md"]);
  assert.match(warnings[0], /Left Boiler.md as it is: Home.md seems to list it/);
});
