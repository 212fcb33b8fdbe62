import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { crc32 } from "node:zlib";
import { Store } from "../core/home/store.ts";
import { BuiltDeus } from "../fixtures/built_deus.ts";
import { startModelServer } from "../fixtures/model_server.ts";
import { until } from "../fixtures/until.ts";

function hashes(folder) {
  return readdirSync(folder, { recursive: true }).sort().map((path) =>
    Deno.statSync(`${folder}/${path}`).isFile ? [path, crc32(Deno.readFileSync(`${folder}/${path}`))] : path
  );
}

Deno.test("a dry run finds a conflict, and changes no byte and calls no model", async () => {
  await using server = await startModelServer();
  using deus = new BuiltDeus(server.env);
  for (const text of ["The owner likes olives.", "The owner does not like olives."]) {
    await deus.json("beliefs", "add", text);
  }
  const before = hashes(deus.home);
  const { follow_ups: [{ commands }], coherence } = await deus.json("introspect", "--dry-run");
  assert.deepEqual([commands[1], coherence], ["deus beliefs retire M1", 0.833]);
  assert.deepEqual([hashes(deus.home), server.requests.length], [before, 0]);
});

Deno.test("health works on a new home, and serve catches up on a missed night", async () => {
  using deus = new BuiltDeus();
  const fresh = await deus.json("health");
  assert.deepEqual([fresh.posture, fresh.runs.nightly, fresh.world_model], ["stable", null, null]);
  {
    using store = new Store(`${deus.home}/deus.db`);
    store.run("UPDATE state SET value = '0' WHERE key = 'routines since'");
  }
  await using serving = await deus.serve();
  await until("the night to pass", () => /nightly routine (has run|waits)/.test(serving.log()));
  assert.match(serving.log(), /has run/);
  const { steps, world_model, runs } = await deus.json("health");
  assert.ok(runs.sleep.finished_at);
  assert.equal(world_model.stale, false);
  assert.deepEqual(
    steps.filter(({ outcome }) => outcome !== "done").map(({ step }) => step),
    ["reflection", "extraction", "suspicions", "learning", "optimising"],
  );
});
