import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { filesHolding } from "../../fixtures/files_holding.ts";
import { seededRandom, syntheticVectors } from "../../fixtures/random.ts";
import { claimOf, state } from "../../fixtures/stated_facts.ts";
import { writeFiles } from "../../fixtures/temporary.ts";
import { DIRECT, GROUP, testAssistant } from "../../fixtures/test_assistant.ts";
import { sample, testImport } from "../../fixtures/test_import.ts";
import { testMemory } from "../../fixtures/test_memory.ts";
import { quantize } from "../../wasm/record.ts";
import { openApprovals } from "../gate/approval_table.ts";
import { verifyLedger } from "../gate/ledger.ts";
import { updateViews } from "../gate/views.ts";
import { forgettingMark } from "../home/forgetting_mark.ts";
import { hasStaleKey } from "../home/scrub.ts";
import { Store } from "../home/store.ts";
import { statIfPresent } from "../home/text_file.ts";
import { learnFact } from "../memory/facts/fact_table.ts";
import { eraseMessage, rememberMessage, rememberStatement, startThread } from "../memory/messages.ts";
import { indexNotes } from "../memory/notes/index_notes.ts";
import { clearDerived } from "../memory/rebuild.ts";
import { extendChatLogs } from "../memory/sessions/chat_logs.ts";
import { saveIndex } from "../memory/vectors/save_index.ts";
import { indexPath } from "../memory/vectors/saved_index.ts";
import { addVector, startVectorSpace } from "../memory/vectors/vector_table.ts";
import { addToWorkspace } from "../sandbox/workspace.ts";
import { saveTask, taskById } from "../tasks/task_table.ts";
import { needsOwner } from "./commands.ts";
import { SEES_ALL } from "./describe_memory.ts";
import { forget, previewForgetting } from "./forget.ts";
import { finishForgetting } from "./forget_finish.ts";
import { doneText, previewText } from "./forget_wording.ts";
import { addToOutbox, recordRefusal } from "./outbox_table.ts";

const PRIVATE = { privacy: "private", trusted: true };
const erase = (home, ...ids) => forget(home, ids, SEES_ALL, 0);
const add = ({ store }, text, origin = PRIVATE) =>
  `msg-${rememberStatement(store, { role: "owner", speaker: "user", time: 0, text }, origin)}`;
const idOf = ({ store }, text) => `msg-${store.value("SELECT id FROM messages WHERE instr(text, ?)", text)}`;
const texts = ({ store }) => store.all("SELECT text FROM messages ORDER BY id").map(({ text }) => text);
const command = async (t, name, argument = "", audience = DIRECT) =>
  (await t.assistant.commandInTurn(audience, { name, argument }, { signal: new AbortController().signal })).notices[0];

for (const seed of [1, 2]) {
  Deno.test(`planted words leave every byte of the home, page keys too, and the rest is still found (seed ${seed})`, async () => {
    using home = await testMemory();
    const { store } = home;
    const random = seededRandom(seed);
    const letters = (n) => Array.from({ length: n }, () => "bcdfghjkmnpqrvwxz"[Math.floor(random() * 17)]).join("");
    // Words that differ only at their ends, so that a page's key is nearly a whole word.
    const families = Array.from({ length: 400 }, () => letters(9));
    const planted = store.transaction(() =>
      families.map((family) => {
        const text = Array.from({ length: 12 }, () => family + letters(3)).join(" ");
        const fact = `fact-${state(store, "2026-01-01", `owner likes ${text}`, { words: `I like ${text}` })}`;
        return { family, text, ids: [fact, `msg-${store.value("SELECT max(id) FROM messages")}`] };
      })
    );
    const keys = (index) =>
      store.all(`SELECT CAST(substr(term, 2) AS TEXT) AS key FROM ${index}_idx`).map((r) => r.key);
    if (seed === 2) store.exec("INSERT INTO keywords (keywords) VALUES ('optimize')");
    const isKey = (index) => {
      const all = keys(index);
      return ({ family }) => all.some((key) => key?.startsWith(family));
    };
    const atKeys = ["keywords", "fact_words"].map((index) => planted.filter(isKey(index)));
    assert.ok(atKeys.every(({ length }) => length > 3));
    const chosen = new Set([...atKeys.flat(), ...planted.filter(() => random() < 0.05)]);

    await erase(home, ...[...chosen].map(({ ids }) => ids[Math.floor(random() * 2)]));
    assert.deepEqual(filesHolding(home.paths.home, ...[...chosen].map(({ family }) => family)), []);
    for (const index of ["keywords", "fact_words"]) {
      store.exec(`INSERT INTO ${index} (${index}) VALUES ('integrity-check')`);
      for (const each of planted) {
        const found = store.value(`SELECT count(*) FROM ${index} WHERE ${index} MATCH ?`, each.text);
        assert.equal(found, chosen.has(each) ? 0 : 1);
      }
      assert.equal(await hasStaleKey(store, index), false);
    }
  });
}

Deno.test("replies, statements, summaries and turns that repeat it go, and the conversation goes on", async () => {
  await using t = await testAssistant();
  t.model.script.push({ call: "remember", input: { text: "Mira's safe opens with\nquorvexil." } }, "Kept.");
  await t.say("The safe combination is quorvexil");
  t.model.script.push("Lemons suit fish.");
  await t.say("What suits fish?");
  t.model.script.push("Mira asked about fish. Her safe takes quorvexil.");
  await command(t, "compact");
  await t.say("Carry on");
  t.model.script.push("They spoke of quorvexil.");
  await command(t, "compress");
  t.model.script.push({ call: "search_memory", input: { query: "safe quorvexil" } }, "Quorvexil.", "Oranges.");
  await t.say("What is the safe combination?");
  await t.say("Name a fruit");

  const before = texts(t.home);
  const preview = await previewForgetting(t.home, ["MSG-1"], SEES_ALL, 0);
  assert.ok(preview.derived.some(({ text }) => text === "Quorvexil."));
  assert.deepEqual(texts(t.home), before);
  await erase(t.home, "msg-1");
  assert.deepEqual(filesHolding(t.home.paths.home, "quorvex"), []);
  const kept = ["What suits fish?", "Lemons suit fish.", "Carry on", "OK.", "What is the safe combination?"];
  assert.deepEqual(texts(t.home), [...kept, "Name a fruit", "Oranges."]);
  assert.equal((await t.say("And another?")).text, "OK.");
  assert.match(t.model.lastPrompt(), /tool_result.*Oranges/);
  await command(t, "resume");
  assert.equal((await t.say("Where were we?")).text, "OK.");
});

Deno.test("a memory that was recalled into other turns leaves their replies, and names what says the same", async () => {
  await using t = await testAssistant();
  const id = add(t.home, "My bicycle lock code is 90417");
  const twin = add(t.home, "Again: my bicycle lock code is 90417, says the label");
  for (const reply of ["Oil the chain.", "A good bicycle shop will know."]) {
    t.model.script.push(reply);
    await t.say("My bicycle lock sticks");
    assert.match(t.model.lastPrompt(), /90417/);
    await command(t, "new");
  }
  const { derived, alike } = await erase(t.home, id);
  assert.deepEqual(derived, []);
  assert.ok(alike.some((each) => each.id === twin));
  assert.deepEqual((await erase(t.home, twin)).derived, []);
  assert.deepEqual(filesHolding(t.home.paths.home, "90417"), []);
  assert.equal(texts(t.home).length, 4);
});

Deno.test("a text of everyday words, and one in a script without spaces, leave the turns that held them", async () => {
  await using t = await testAssistant();
  const ids = [add(t.home, "I want to leave"), add(t.home, "我的密码是蓝色海豚")];
  t.model.script.push({ call: "search_memory", input: { query: "leave" } }, "Hm.");
  t.model.script.push({ call: "search_memory", input: { query: "密码" } }, "是蓝色海豚。");
  await t.say("First");
  await t.say("Second");
  assert.match(t.model.lastPrompt(), /I want to leave.*海豚/);
  await erase(t.home, ...ids);
  assert.deepEqual(filesHolding(t.home.paths.home, "I want to leave", Buffer.from("海豚").toString("latin1")), []);
});

Deno.test("a turn in flight does not write the words back", async () => {
  await using t = await testAssistant();
  const id = add(t.home, "The alarm password is vintrolux");
  const { chat } = t.agent.models;
  t.agent.models.chat = {
    ...chat,
    async complete(request) {
      const completion = await chat.complete(request);
      await erase(t.home, id);
      return completion;
    },
  };
  t.model.script.push("It is vintrolux.");
  assert.match((await t.say("What is the alarm password?")).failure, /forgotten meanwhile/);
  t.agent.models.chat = chat;

  const other = add(t.home, "The garage password is drelmopan");
  const { search } = t.agent;
  t.agent.search = (query) => search(query).finally(() => erase(t.home, other));
  assert.match((await t.say("What is the garage password?")).failure, /forgotten meanwhile/);
  assert.deepEqual(filesHolding(t.home.paths.home, "vintrolux", "drelmopan"), []);
});

Deno.test("the gate's records lose the words, and the ledger still shows tampering", async () => {
  await using t = await testAssistant();
  const { store } = t.home;
  const [first, second] = [add(t.home, "Write to brelvanik about it"), add(t.home, "Then see to plomvetz")];
  const intent = {
    type: "message_external",
    target: "brelvanik@example.com",
    goal: "plomvetz",
    needsConfirmation: true,
  };
  t.agent.gate.decide({ intent, action: "mail brelvanik@example.com", asks: true });
  t.agent.gate.decide({ intent: { type: "read", target: "other.md" }, action: "read", asks: true });
  updateViews(t.home, 0, t.home.log);
  addToOutbox(store, "test", "test:1", { address: { chat: "1" }, message: { markdown: "To\nbrelvanik", buttons: [] } });
  recordRefusal(store, 1, "blocked");
  const task = (text) => saveTask(store, { place: DIRECT, kind: "reminder", text, sendsTo: [], state: "active" }).id;
  const [repeating, own] = [task("Write to Brelvanik about it!"), task("Write a card")];
  assert.ok(filesHolding(t.home.paths.home, "brelvanik").some((path) => path.includes("dissensus")));

  const preview = previewText(await previewForgetting(t.home, [first], SEES_ALL, 0), "UTC");
  assert.match(preview, /are cancelled:\n- t1: Write to Brelvanik about it!\n\n/);
  assert.match(doneText(await erase(t.home, first)), /are cancelled:\n- t1\n\n/);
  await erase(t.home, second);
  assert.deepEqual(filesHolding(t.home.paths.home, "brelvanik", "plomvetz"), []);
  assert.deepEqual([openApprovals(store), verifyLedger(store).problems], [[], []]);
  assert.deepEqual([repeating, own].map((id) => taskById(store, id).state), ["cancelled", "active"]);
  store.run("DELETE FROM ledger_text WHERE entry = 3");
  assert.deepEqual(verifyLedger(store).problems, [{ entry: 3, problem: "has had its text removed" }]);
  store.run(`UPDATE ledger_text SET text = json_set(text, '$.erased', '1 2 3')`);
  assert.ok(verifyLedger(store).problems.some(({ entry }) => entry === 3));
});

Deno.test("a message takes its attachment, with the file, and a neighbour's fact that took a name from it", async () => {
  await using t = await testAssistant();
  t.time.now = Date.now();
  addToWorkspace(t.home, DIRECT.chat, "scan.txt", new TextEncoder().encode("result: glimvarth"));
  const text = "[A document.]\nresult: glimvarth";
  t.assistant.overhear(DIRECT, { key: "f", speaker: "the file scan.txt", ownersWords: false, time: t.time.now, text });
  const image = { block: { type: "image", mediaType: "image/png", data: "c2VjcmV0cGl4ZWxz" }, trusted: false };
  await t.say("This is from Doctor Ostrelvan", { asides: [image] });
  await t.say("She lives in Porto");
  const evidence = { source: idOf(t.home, "Porto"), quote: "She lives in Porto", saidAt: 0, origin: PRIVATE };
  learnFact(t.home.store, claimOf("Ostrelvan lives_in Porto"), evidence, 0);
  await erase(t.home, idOf(t.home, "Doctor"));
  assert.deepEqual(filesHolding(t.home.paths.home, "glimvarth", "ostrelvan", "scan.txt", image.block.data), []);
  assert.deepEqual(texts(t.home), ["She lives in Porto", "OK."]);
});

Deno.test("the vector leaves the saved index", async () => {
  using home = await testMemory();
  const next = syntheticVectors(64, 1);
  const vectors = Array.from({ length: 20 }, () => quantize(next()));
  startVectorSpace(home.store, "test", 64, { unrelated: 0, related: 1 });
  vectors.forEach((vector, i) => (add(home, `item ${i}`), addVector(home.store, i + 1, vector)));
  await saveIndex(home.store, home.paths.index);
  const isSaved = (i) =>
    Buffer.from(Deno.readFileSync(indexPath(home.paths.index))).includes(vectors[i].subarray(8, 40));
  assert.ok(isSaved(4));
  await erase(home, "msg-5");
  assert.deepEqual([isSaved(4), isSaved(5)], [false, true]);
});

Deno.test("an unknown id erases nothing, and a reader that holds the log leaves the rest to the next run", async () => {
  using home = await testMemory();
  const id = add(home, "The word is snorvelith");
  await assert.rejects(erase(home, id, "msg-9"), /no memory msg-9/);
  await assert.rejects(erase(home, id, "12"), /not an id/);
  {
    using reader = new Store(home.paths.database);
    reader.exec("BEGIN");
    assert.equal(reader.value("SELECT count(*) FROM messages"), 1);
    assert.equal((await forget(home, [id], SEES_ALL, 0, { patienceMs: 0 })).finished, false);
  }
  assert.ok(statIfPresent(forgettingMark(home.paths)));
  assert.equal((await finishForgetting(home, 0)).finished, true);
  assert.deepEqual(filesHolding(home.paths.home, "snorvelith"), []);
  assert.equal(statIfPresent(forgettingMark(home.paths)), undefined);
});

Deno.test("whichever message of an export is forgotten, importing it again adds nothing", async () => {
  const names = ["chatgpt/conversations.json", "claude/conversations.json", "claude_code.jsonl", "messages.jsonl"];
  const files = Object.fromEntries(
    [...names, "telegram_chat.json", "whatsapp_android.txt", "Session-Logs/2026-02-11/billing-retries.md"]
      .map((name) => [name.replaceAll("/", "_"), sample(name)]),
  );
  files["short.txt"] = "25/01/2026, 09:00 - Ana: ok\n25/01/2026, 09:00 - Ana: ok\n25/01/2026, 09:01 - Ana: bye\n";
  using home = await testImport();
  const { added } = await home.import(files);
  for (const remainder of [1, 0, 2]) {
    for (const { id } of home.store.all("SELECT id FROM messages WHERE id % 3 = ?", remainder)) {
      eraseMessage(home.store, id);
    }
    const again = await home.import(files);
    assert.deepEqual([again.added, again.known], [0, added]);
  }
  assert.deepEqual(home.transcript(), []);
});

Deno.test("a forgotten note stays out through an edit, a move and a rebuild, and its file is not touched", async () => {
  using home = await testMemory();
  const text = "---\ndescription: krenvolat\nsee_also: ['[[Hexlomar]]']\n---\nI saw [[Hexlomar]] about krenvolat.\n";
  await home.index({ "Visit.md": text });
  const [{ id, path }] = await home.find("krenvolat");
  assert.deepEqual((await erase(home, id)).ownFiles, [path]);
  assert.equal(Deno.readTextFileSync(path), text);
  await home.index({ "Visit.md": `${text}More.\n` });
  Deno.renameSync(path, path.replace("Visit", "Moved"));
  await home.index();
  clearDerived(home.store, home.paths.index);
  await home.index();
  assert.deepEqual(filesHolding(home.paths.home, "krenvolat", "hexlomar"), ["vault/Moved.md"]);
});

Deno.test("a fact from a note takes only the passage that states it, however the note is edited", async () => {
  using home = await testMemory();
  const note = (more) => `# Health\nI take [[Zolvatrex]] daily.${more}\n\n# Garden\nThe tulips are planted.\n`;
  await home.index({ "Me.md": note("") });
  const evidence = { source: (await home.find("tulips"))[0].id, saidAt: 0, origin: PRIVATE };
  const fact = learnFact(
    home.store,
    claimOf("owner uses Zolvatrex"),
    { ...evidence, quote: "I take [[Zolvatrex]]" },
    0,
  );
  learnFact(home.store, claimOf("owner owns tulips"), { ...evidence, quote: "The tulips" }, 0);
  const { sources } = await erase(home, `fact-${fact.id}`);
  assert.deepEqual(sources.map(({ text }) => text), ["# Health\nI take [[Zolvatrex]] daily."]);
  await home.index({ "Me.md": `Preface.\n${note(" My knee is mended.")}` });
  assert.deepEqual(filesHolding(home.paths.home, "zolvatrex"), ["vault/Me.md"]);
  for (const word of ["tulips", "knee"]) assert.ok((await home.refs(word)).includes("Me.md"));
  assert.equal(home.store.value("SELECT count(*) FROM facts"), 1);
});

Deno.test("/forget takes two steps, is the owner's, and reaches only what the chat may see", async () => {
  await using t = await testAssistant();
  const id = add(t.home, "The shed key is under the flarnwick");
  assert.ok(needsOwner({ name: "forget", argument: "" }));
  assert.match(await command(t, "forget", id, GROUP), /no memory msg-1/);
  assert.match(await command(t, "forget", "shed key", GROUP), /nothing like that/);
  assert.match(await command(t, "forget", "shed key"), /msg-1 .*flarnwick/);
  assert.match(await command(t, "forget", "yes"), /Nothing is waiting/);
  assert.match(await command(t, "forget", id), /flarnwick[^]*\/forget yes/);
  assert.match(await command(t, "forget", "yes", GROUP), /Nothing is waiting/);
  t.time.now += 3_600_000;
  assert.match(await command(t, "forget", "yes"), /Nothing is waiting/);

  await t.say("I resent Tolvermund");
  assert.match(await command(t, "forget"), /Tolvermund[^]*OK\./);
  assert.match(await command(t, "forget", "Yes"), /Forgot msg-2, and 1 more/);
  assert.deepEqual(filesHolding(t.home.paths.home, "tolvermund"), []);
  assert.deepEqual(texts(t.home), ["The shed key is under the flarnwick"]);
});

for (const [notes, stays] of [["Title: Bicycles\nTLDR: Oil it.", true], ["Title: Code 90417\nTLDR: Oil it.", false]]) {
  Deno.test(`a session log that had a memory in view ${stays ? "stays" : "goes if even its title repeats it"}`, async () => {
    await using t = await testAssistant();
    const id = add(t.home, "My bicycle lock code is 90417");
    t.model.script.push("Oil the chain.", notes);
    await t.say("My bicycle lock sticks");
    assert.match(t.model.lastPrompt(), /90417/);
    await command(t, "compress");
    await erase(t.home, id);
    assert.deepEqual(filesHolding(t.home.paths.home, "90417"), []);
    assert.equal(filesHolding(t.home.config.vault, "Oil it").length, stays ? 1 : 0);
  });
}

Deno.test("a stock phrase or the bot's handle is no reason to erase other turns", async () => {
  await using t = await testAssistant();
  const closing = "Let me know if you need anything else today.";
  t.model.script.push(`Noted: drostwyn. ${closing}`, `Ask @mira_home_bot. ${closing}`);
  await t.say("@mira_home_bot note this down");
  await t.say("@mira_home_bot who can help?");
  const { derived, alike } = await erase(t.home, "msg-1", "msg-2");
  assert.deepEqual([derived, alike], [[], []]);
  await t.say("Thanks");
  assert.ok(t.model.lastPrompt().includes(`Ask @mira_home_bot. ${closing}`));
});

Deno.test("a group is told no path on the owner's machine", async () => {
  await using t = await testAssistant();
  writeFiles(t.home.config.vault, { "Divorce/Picnic.md": "---\nprivacy: public\n---\nThe picnic is on Saturday." });
  await indexNotes(t.home, [], { progress() {}, warn: t.home.log.warn });
  for (const [name, argument] of [["why", "note-1"], ["forget", "picnic"], ["forget", "note-1"], ["forget", "yes"]]) {
    const reply = await command(t, name, argument, GROUP);
    assert.match(reply, /note-1/);
    assert.doesNotMatch(reply, /Divorce/);
  }
});

for (const [step, earlier] of [["writeFileSync", 0], ["renameSync", 0], ["writeFileSync", 1]]) {
  Deno.test(`a chat log that was cut off after ${step}, with ${earlier} earlier turns, still loses the words`, async () => {
    await using t = await testAssistant();
    if (earlier) await t.say("Good morning");
    extendChatLogs(t.home, 0);
    const said = {
      role: "owner",
      speaker: "Mira",
      time: t.time.now,
      text: "I owe Kravenholt",
      origin: { ...PRIVATE, chat: DIRECT.chat },
    };
    const id = rememberMessage(t.home.store, {
      ...said,
      identity: "one",
      thread: startThread(t.home.store, DIRECT.chat),
    }, 0);
    const real = Deno[step];
    Deno[step] = (...values) => {
      real(...values);
      throw new Error("cut off");
    };
    try {
      assert.throws(() => extendChatLogs(t.home, 0), /cut off/);
    } finally {
      Deno[step] = real;
    }
    assert.equal(filesHolding(t.home.config.vault, "kravenholt").length, 1);
    await erase(t.home, `msg-${id}`);
    assert.deepEqual(filesHolding(t.home.paths.home, "kravenholt"), []);
  });
}
