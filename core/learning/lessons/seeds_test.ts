import assert from "node:assert/strict";
import { testHome } from "../../../fixtures/test_home.ts";
import { addStarterLessons, identityOf, readSeed, seedNames } from "./seeds.ts";

Deno.test("every seed loads, and a personality names only seeds that exist", async () => {
  using home = await testHome();
  assert.deepEqual(seedNames("personalities"), ["developer", "everyday", "student"]);
  for (const name of seedNames("personalities")) {
    assert.match(identityOf(name), /^# Your voice\n\n[^]+\n- /);
    for (const set of readSeed("personalities", name).lessons) assert.ok(seedNames("lessons").includes(set));
  }
  for (const name of seedNames("behaviours")) assert.ok(readSeed("behaviours", name).text);
  for (const name of seedNames("lessons")) {
    const added = addStarterLessons(home.store, name, 0);
    assert.equal(added.filter(({ topic }) => topic.length > 0).length, readSeed("lessons", name).lesson.length);
    assert.deepEqual(addStarterLessons(home.store, name, 0), []);
  }
  assert.throws(() => readSeed("lessons", "../config"), /Choose from business, developer/);
});
