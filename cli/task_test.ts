import assert from "node:assert/strict";
import { BuiltDeus } from "../fixtures/built_deus.ts";
import { startModelServer } from "../fixtures/model_server.ts";
import { OWNER_ID, startTelegram } from "../fixtures/telegram_server.ts";
import { writeFiles } from "../fixtures/temporary.ts";
import { until } from "../fixtures/until.ts";

Deno.test("tasks from the shell keep the owner's zone, outlast kill -9, and reach the owner's chat", async () => {
  await using telegram = await startTelegram();
  await using model = await startModelServer("Hello.", "All is well.");
  using deus = new BuiltDeus({ ...telegram.env, ...model.env, TZ: "" });
  writeFiles(deus.home, { "config.toml": 'timezone = "Asia/Tokyo"' });
  const { stdout, stderr } = await deus.run(["task", "add", "every monday 9:00", "Water", "the plants"]);
  assert.match(stdout, /^t1: reminder, every monday 9:00: "Water the plants". Next run: Mon \S+ 09:00 \(Asia\/Tokyo\)/);
  assert.match(stderr, /until `deus serve` runs/);
  assert.match((await deus.json("task", "change", "t1", "--when", "0 8 * * *")).next_run, /T23:00:00/);
  assert.equal((await deus.json("task", "pause", "t1")).next_run, null);
  for (
    const bad of [
      ["add", "soon", "Tea"],
      ["add", "5:30", "pm", "Tea"],
      ["add", "9:00", "Tea", "--chat", "telegram:7"],
      ["cancel", "t9"],
    ]
  ) {
    assert.equal((await deus.run(["task", ...bad])).code, 2);
  }

  await using first = await deus.serve();
  await telegram.say("Hello");
  await telegram.nextSent();
  await until("the reply to be recorded", async () => (await deus.json("channel")).channels[0].replies_waiting === 0);
  await first.stop("SIGKILL");
  await deus.json("task", "add", "in 1 second", "Tea");
  await deus.json("task", "add", "in 1 second", "Check", "--prompt", "--chat", `telegram:${OWNER_ID}`);
  await using _second = await deus.serve();
  const news = async () => (await telegram.nextSent()).shown;
  assert.deepEqual([await news(), await news()], ["Reminder: Tea", "All is well."]);
  assert.deepEqual((await deus.json("task", "history", "t3")).runs.map(({ outcome, text }) => [outcome, text]), [[
    "sent",
    "All is well.",
  ]]);
  assert.deepEqual((await deus.json("task", "list", "--all")).tasks.map(({ state }) => state), [
    "paused",
    "done",
    "done",
  ]);
});

Deno.test("a running serve takes up a new zone and rule, and a channel's removal moves its tasks", async () => {
  await using telegram = await startTelegram();
  await using model = await startModelServer({ call: "list_tasks", input: {} });
  const { TELEGRAM_BOT_TOKEN, ...env } = telegram.env;
  using deus = new BuiltDeus({ ...env, ...model.env, TZ: "" });
  writeFiles(deus.home, { ".env": `TELEGRAM_BOT_TOKEN=${TELEGRAM_BOT_TOKEN}` });
  await using serving = await deus.serve();
  await serving.logs("is connected");
  writeFiles(deus.home, {
    "config.toml": 'timezone = "Asia/Tokyo"\nsandbox.idle_minutes = 1\ngate.deny = [{ tool = "list_tasks" }]',
  });
  await serving.logs("only after a restart: sandbox.");
  await telegram.say("/tasks add tomorrow 9:00 | Tea");
  assert.match((await telegram.nextSent()).shown, /09:00 \(Asia\/Tokyo\)/);
  await telegram.say("List them");
  assert.match((await telegram.nextSent()).shown, /gate refused/);

  assert.match((await deus.run(["channel", "remove", "telegram"])).stderr, /t1 now goes to the direct chat/);
  assert.equal((await deus.json("task", "list")).tasks[0].chat, "terminal");
});
