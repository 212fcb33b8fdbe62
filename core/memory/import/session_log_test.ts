import assert from "node:assert/strict";
import { imported, sample, testImport } from "../../../fixtures/test_import.ts";

const LOG = sample("Session-Logs/2026-02-11/billing-retries.md");

Deno.test("a session log gives its summary, its sections and its turns, on its own day", async () => {
  const said = (await imported(LOG)).map((line) => line.replace("2026-02-11 00:00:00 ", ""));
  assert.deepEqual(said, [
    "assistant assistant: tldr: Made the invoice job safe to repeat.\ntopics: billing; retries\n" +
    "decisions: Keep INV-2291 as the test case\nproject_path: /home/mira/shop",
    "assistant assistant: ## Decisions Made\n\n- Each invoice gets an idempotency key.",
    "owner user: Why was the customer charged twice?",
    "assistant assistant: The job ran twice.\n\n## Cause\n\nA timeout.",
    "assistant assistant: ## Pending Tasks\n\n- [ ] Refund the second charge.",
  ]);
});

Deno.test("a log's date may come from its folder, and one with no date at all is refused", async () => {
  using home = await testImport();
  const undated = LOG.replace(/^date.*\n/m, "");
  await assert.rejects(home.import({ "a.md": undated }), /a\.md has no date/);
  await home.import({ "logs/2025-01-05/a.md": undated });
  assert.match(home.transcript()[0], /^2025-01-05/);
});

Deno.test("a log's own privacy applies where it is stricter than the import's", async () => {
  for (const [asked, level] of [["sensitive", "sensitive"], ["public", "private"]]) {
    using home = await testImport();
    await home.import({ "a.md": LOG.replace("type:", `privacy: ${asked}\ntype:`) });
    assert.equal(home.store.value("SELECT group_concat(privacy) FROM origins"), level);
  }
});

Deno.test("a log that was written while tainted stays untrusted in another home", async () => {
  using home = await testImport();
  await home.import({ "a.md": LOG.replace("type:", "trust: untrusted\ntype:") });
  assert.equal(home.store.value("SELECT group_concat(trusted) FROM origins"), "0");
});
