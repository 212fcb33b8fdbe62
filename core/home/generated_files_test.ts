import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { marked } from "marked";
import { writeFiles } from "../../fixtures/temporary.ts";
import { testHome } from "../../fixtures/test_home.ts";
import { readFrontMatter } from "./front_matter.ts";
import { GeneratedFiles, generatedPath } from "./generated_files.ts";
import { escapeMarkdown, generatedMarkdown, isMarked, slugOf, unescapeMarkdown } from "./generated_text.ts";

const file = (text, more = {}) => ({ key: "one", path: "Views/a.md", text, privacy: "private", ...more });

Deno.test("a file is written once, appended to, and left alone from when the owner edits it", async () => {
  using home = await testHome();
  using files = new GeneratedFiles(home);
  const path = `${home.config.vault}/Views/a.md`;
  assert.equal(files.write(file("a")), "written");
  const { ino } = Deno.statSync(path);
  assert.equal(files.write(file("a")), "unchanged");
  assert.equal(files.append("one", "é"), "written");
  Deno.utimeSync(path, 1, 1);
  assert.equal(files.write(file("aé")), "unchanged");
  assert.equal(Deno.statSync(path).ino, ino);
  Deno.writeTextFileSync(path, "aè");
  assert.equal(files.write(file("b")), "edited");
  Deno.writeTextFileSync(path, "!", { append: true });
  assert.deepEqual([files.append("one", "c"), files.remove("one")], ["edited", "edited"]);
  assert.equal(Deno.readTextFileSync(path), "aè!");
});

Deno.test("a name that is taken gets a number, none leaves its folder, and nothing sensitive is written", async () => {
  using home = await testHome();
  const { vault } = home.config;
  writeFiles(vault, { "Views/a.md": "mine" });
  using files = new GeneratedFiles(home);
  files.write(file("first"));
  files.write(file("second", { key: "two", path: "Views/A-2.md" }));
  assert.deepEqual(["one", "two"].map((key) => generatedPath(home.store, key)), ["Views/a-2.md", "Views/A-2-2.md"]);
  assert.equal(files.write(file("secret", { privacy: "sensitive" })), "removed");
  assert.deepEqual(readdirSync(`${vault}/Views`).sort(), ["A-2-2.md", "a.md"]);
  assert.equal(Deno.readTextFileSync(`${vault}/Views/a.md`), "mine");
  assert.throws(() => files.write(file("x", { key: "three", path: "../x.md" })), /not a path within the vault/);
  const names = ["../../etc/passwd", "CON", "🎉", "Cafe\u0301 合同"];
  assert.deepEqual(names.map(slugOf), ["etc-passwd", "con_", "untitled", "café-合同"]);
});

Deno.test("a missing vault is not made, and an empty mount point is not written to", async () => {
  using home = await testHome();
  const { vault } = home.config;
  function write() {
    using files = new GeneratedFiles(home);
    return files.write(file("a"));
  }
  Deno.removeSync(vault, { recursive: true });
  assert.deepEqual([write(), existsSync(vault)], ["unreachable", false]);
  Deno.mkdirSync(vault);
  assert.deepEqual([write(), readdirSync(vault)], ["unreachable", []]);
});

Deno.test("users' text stays text, in front matter and in Markdown", () => {
  const text =
    'a"\n---\nprivacy: public\n# b ![x](http://localhost/x.png) <img src=x> \\![[Note]]\n```dataviewjs\n~~~\n===';
  const markdown = generatedMarkdown({ tldr: text, topics: ["no", "a: b"], privacy: "private" }, escapeMarkdown(text));
  const { properties, body, privacy } = readFrontMatter(markdown);
  assert.deepEqual([privacy, properties.topics, properties.tldr], [
    "private",
    ["no", "a: b"],
    text.replaceAll("\n", " "),
  ]);
  assert.doesNotMatch(marked.parse(body), /<(img|h\d|hr|code|pre)/);
  assert.equal(unescapeMarkdown(body.trim()), text);
  assert.deepEqual([isMarked(markdown), isMarked("---\na: b\n---\ngenerated_by: deus\n")], [true, false]);
});
