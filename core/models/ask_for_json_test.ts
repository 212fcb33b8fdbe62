import assert from "node:assert/strict";
import * as z from "zod";
import { GEMINI_KEY } from "../../fixtures/gemini_rules.ts";
import { freePort } from "../../fixtures/loopback.ts";
import { startModelServer } from "../../fixtures/model_server.ts";
import { anthropicChat } from "./anthropic.ts";
import { askForJson, Unparsable } from "./ask_for_json.ts";
import { checkGeminiKey, geminiChat } from "./gemini.ts";
import { ollamaChat } from "./ollama_chat.ts";

const { signal } = new AbortController();
const schema = z.object({ city: z.string().max(40), score: z.number() });
const ask = (model) => askForJson(model, { system: "Rate it.", text: "Graz", schema, maxTokens: 50, signal });
const gemini = (baseUrl, apiKey = GEMINI_KEY) => geminiChat({ apiKey, baseUrl, model: "flash", contextTokens: 8000 });
const ollama = (host, model = "small") => ollamaChat({ host, model, contextTokens: 8000 }, () => {});

Deno.test("each provider is given the schema, and its reply is read through a fence or thoughts", async () => {
  const json = '{"city": "Graz", "score": 4}';
  await using server = await startModelServer(json, `<think>{a}</think>${json}`, `Sure!\n\`\`\`json\n${json}\n\`\`\``);
  const claude = anthropicChat({ apiKey: "dummy", baseUrl: server.url, model: "haiku", contextTokens: 8000 });
  for (const model of [gemini(server.url), ollama(server.url), claude]) {
    assert.deepEqual(await ask(model), { city: "Graz", score: 4 });
  }
  const [toGemini, toOllama, toClaude] = server.requests;
  const sent = [toGemini.generationConfig.responseJsonSchema, toOllama.format, toClaude.output_config.format.schema];
  for (const { properties } of sent) assert.deepEqual(Object.keys(properties), ["city", "score"]);
  assert.equal(toOllama.options.num_predict, 50);
});

Deno.test("a reply that does not fit is asked for once more, with the reason", async () => {
  await using server = await startModelServer('{"city": 3}', '{"city": "Graz", "score": 1}', "No.", "Never.");
  assert.equal((await ask(gemini(server.url))).score, 1);
  assert.match(server.lastPrompt(), /city was wrong/);
  await assert.rejects(ask(gemini(server.url)), Unparsable);
  assert.equal(server.requests.length, 4);
});

Deno.test("a reply that Ollama gives up on is unparsable, and no outage", async () => {
  await using server = await startModelServer({ breakOff: '{"city": "aaaaaaaa' });
  await assert.rejects(ask(ollama(server.url)), Unparsable);
  assert.equal(server.requests.length, 1);
});

Deno.test("a model in Ollama's cloud is hosted", () => {
  assert.deepEqual(["qwen3:8b", "gpt-oss:120b-cloud"].map((name) => ollama("", name).hosted), [false, true]);
});

Deno.test("Gemini's failures are classed as the others' are", async () => {
  await using server = await startModelServer();
  for (
    const [status, message, failure] of [
      [429, "Resource exhausted", "passing"],
      [503, "The model is overloaded", "passing"],
      [404, "Not found", "lasting"],
      [400, "User location is not supported for the API use.", "lasting"],
      [400, "The input token count (9) exceeds the maximum number of tokens allowed (8).", "too_long"],
      [400, "Request contains an invalid argument.", "rejected"],
    ]
  ) {
    server.script.push({ status, message, retryAfter: 7 });
    await assert.rejects(ask(gemini(server.url)), { failure, ...failure === "passing" && { retryAfterMs: 7000 } });
  }
  await assert.rejects(ask(gemini(server.url, "wrong")), { failure: "lasting", message: /GEMINI_API_KEY/ });
  await assert.rejects(ask(gemini(`http://127.0.0.1:${freePort()}`)), { failure: "passing" });
  await checkGeminiKey({ apiKey: GEMINI_KEY, baseUrl: server.url }, signal);
  await assert.rejects(checkGeminiKey({ apiKey: "wrong", baseUrl: server.url }, signal), /deus auth gemini/);
});
