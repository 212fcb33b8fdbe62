/**
 * Extraction by real small models through Ollama, on a model-written conversation with model-labelled facts.
 * Arguments name other repositories of ChatML models to try.
 */
import { OWNER } from "../core/home/privacy.ts";
import { extractFacts } from "../core/memory/extraction/extract.ts";
import { Facts } from "../core/memory/facts/facts.ts";
import { keyOf } from "../core/memory/graph/names.ts";
import { ollamaChat } from "../core/models/ollama_chat.ts";
import { chatModelAt, needOllama, startOllama } from "../fixtures/ollama_server.ts";
import { testMemory } from "../fixtures/test_memory.ts";
import { printTable, type Row } from "./report.ts";

const REPOSITORIES = Deno.args.length > 0
  ? Deno.args
  : ["HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"];

/** Each is a sitting of its own. */
const SITTINGS = [
  ["user: Hi there! I live in Graz.", "assistant: Graz is lovely.", "user: Should I move to Lisbon?"],
  ["user: I've worked at Norvik since March.", "user: My wifi password is quince-4471."],
  ["user: My sister lives in Porto.", "user: If I had a boat I would live in Split."],
  ["user: I'm allergic to peanuts."],
];

/** Subject, attribute and value, as keys. */
const EXPECTED = [
  "owner lives_in graz",
  "owner works_at norvik",
  "owner s sister lives_in porto",
  "owner sibling owner s sister",
  "owner allergic_to peanuts",
];

async function measure(program: string, repository: string): Promise<Row> {
  const name = repository.split("/")[1].toLowerCase();
  await using ollama = await startOllama(program, { [name]: chatModelAt(repository) });
  using home = await testMemory();
  for (const lines of SITTINGS) home.converse("2026-06-17T09:00:00Z", ...lines);
  const model = ollamaChat({ host: ollama.host, model: name, contextTokens: 4096 }, console.error);
  const start = performance.now();
  const pass = await extractFacts({ home, clock: Date.now, model }, { signal: new AbortController().signal });
  if (pass.stoppedBy) throw pass.stoppedBy;
  const stored = [...new Facts(home.store, { viewer: OWNER, asOf: Date.now() }).all()]
    .map(({ subject, attribute, value, negated }) =>
      `${negated ? "not " : ""}${keyOf(subject)} ${attribute} ${keyOf(value)}`
    );
  const wrong = stored.filter((fact) => !EXPECTED.includes(fact));
  return [
    name,
    `${stored.length - wrong.length} of ${EXPECTED.length}`,
    wrong.join("; ") || "none",
    Object.entries(pass.dropped).map(([reason, count]) => `${count} ${reason}`).join(", ") || "none",
    pass.setAside,
    `${Math.round((performance.now() - start) / 1000)} s`,
  ];
}

const need = needOllama();
if ("missing" in need) console.log(`The extraction benchmark needs ${need.missing}`);
else {
  const rows: Row[] = [];
  for (const repository of REPOSITORIES) rows.push(await measure(need.value, repository));
  printTable("Extraction by small models", ["model", "found", "other facts", "dropped", "set aside", "time"], rows);
}
