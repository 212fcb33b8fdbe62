import assert from "node:assert/strict";
import { BuiltDeus } from "../fixtures/built_deus.ts";
import { serveOnLoopback } from "../fixtures/loopback.ts";
import { startModelServer } from "../fixtures/model_server.ts";
import { samplePdf } from "../fixtures/sample_files.ts";
import { startTelegram } from "../fixtures/telegram_server.ts";
import { writeFiles } from "../fixtures/temporary.ts";
import { until } from "../fixtures/until.ts";

Deno.test("a channel is checked before it is saved, and a running serve takes it up and drops it", async () => {
  await using telegram = await startTelegram();
  const { TELEGRAM_API_ROOT, TELEGRAM_BOT_TOKEN } = telegram.env;
  using deus = new BuiltDeus({ TELEGRAM_API_ROOT });
  const own = "# Mine\nOLLAMA_EMBED_MODEL=kept";
  writeFiles(deus.home, { ".env": own });
  const saved = () => Deno.readTextFileSync(`${deus.home}/.env`).trim();
  const add = (env) => deus.run(["channel", "add", "Telegram"], { env });
  const states = async () => (await deus.json("channel", "list")).channels.map(({ name, state }) => `${name} ${state}`);
  await using serve = await deus.serve();

  assert.match((await add()).stderr, /Set TELEGRAM_BOT_TOKEN/);
  const wrong = await add({ TELEGRAM_BOT_TOKEN: "1:wrong" });
  assert.deepEqual([wrong.code, /refused/.test(wrong.stderr), saved()], [2, true, own]);
  assert.equal((await deus.run(["channel", "add", "signal"])).code, 2);

  assert.equal((await add({ TELEGRAM_BOT_TOKEN })).code, 0);
  const [pair] = await until("the code", () => /\/pair \w+/.exec(serve.log()));
  await telegram.say(pair);
  assert.match((await telegram.nextSent()).shown, /Paired/);
  assert.deepEqual(await states(), ["telegram connected"]);

  await deus.json("channel", "remove", "telegram");
  await serve.logs("telegram is disconnected");
  assert.deepEqual([await states(), saved()], [[], own]);
  await serve.stop();
  assert.match((await add({ TELEGRAM_BOT_TOKEN })).stdout, /pairing/);
  assert.deepEqual(await states(), ["telegram stopped"]);
});

Deno.test("a slow reply grows in one message, which a restart finishes, and a PDF is read in the built program", async () => {
  await using telegram = await startTelegram();
  await using model = await startModelServer({ stall: "Once upon a time" }, "Once upon a time, **the end**.");
  using deus = new BuiltDeus({ ...telegram.env, ...model.env });
  await using first = await deus.serve();
  await telegram.say("", {
    fields: { document: { file_name: "tale.pdf", file_id: telegram.keep(samplePdf("A wolf")) } },
  });
  assert.equal((await telegram.nextSent()).shown, "Once upon a time …");
  await first.stop();

  await using _second = await deus.serve();
  const { method, shown } = await telegram.nextSent();
  assert.deepEqual([method, shown], ["editMessageText", "Once upon a time, the end."]);
  assert.equal(model.lastPrompt().match(/A wolf/g).length, 1);
  await telegram.say("A fox, I mean", { fields: { edit_date: 2 } });
  assert.equal((await telegram.nextSent()).method, "sendMessage");
  assert.match(model.lastPrompt(), /an edit of an earlier one.*A fox/);
});

Deno.test("a channel that needs the owner takes no other down, and they are told on another, once", async () => {
  await using telegram = await startTelegram();
  await using discord = serveOnLoopback(() =>
    Response.json({ message: "401: Unauthorized", code: 0 }, { status: 401 })
  );
  await using model = await startModelServer();
  using deus = new BuiltDeus({ ...telegram.env, ...model.env, DISCORD_API_ROOT: discord.url });
  async function ask() {
    await telegram.say("Hello");
    return (await telegram.nextSent()).shown;
  }
  await using first = await deus.serve();
  assert.equal(await ask(), "OK.");

  writeFiles(deus.home, { ".env": "DISCORD_BOT_TOKEN=revoked-token" });
  assert.match((await telegram.nextSent()).shown, /^I cannot be reached on discord\. .*refused/);
  await first.stop();
  await using second = await deus.serve();
  await second.logs("discord is unhealthy");
  assert.equal(await ask(), "OK.");
});
