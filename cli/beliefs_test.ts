import assert from "node:assert/strict";
import { BuiltDeus } from "../fixtures/built_deus.ts";
import { startModelServer } from "../fixtures/model_server.ts";

Deno.test("a belief added at the shell is in the prompt that bootstrap prints and the model is sent", async () => {
  await using model = await startModelServer();
  using deus = new BuiltDeus(model.env);
  assert.equal((await deus.json("beliefs", "add", "Keeps", "bees")).id, "M1");
  const path = `${deus.home}/vault/beliefs/core.jsonl`;
  Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace("bees", "geese"));
  await deus.run(["chat", "Hello"]);
  const [own, group] = await Promise.all([deus.json("bootstrap"), deus.run(["bootstrap", "--chat"])]);
  const [{ system }] = model.requests;
  assert.equal(own.prompt, typeof system === "string" ? system : system[0].text);
  assert.match(own.prompt, /Keeps geese/);
  assert.equal(
    own.parts.map(({ name }) => name).join(" "),
    "name AGENTS.md SOUL.md IDENTITY.md USER.md DEUS.md beliefs",
  );
  assert.match(group.stdout, /USER\.md: 0 tokens; left out[^]*--- beliefs: \d+ tokens/);
  assert.doesNotMatch(group.stdout, /geese/);

  Deno.writeTextFileSync(path, "{oops\n", { append: true });
  const { code, stdout, stderr } = await deus.run(["beliefs"]);
  assert.equal(code, 2);
  assert.match(stderr, /^error: .*core\.jsonl, line 6: .*\n$/);
  assert.match(stdout, /M1 \(user_model, 1\.00\): Keeps geese/);
});
