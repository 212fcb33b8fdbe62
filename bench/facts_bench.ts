/** What facts cost: to insert, and to search. `SETS` names labelled conversations, as for the recall benchmark. */
import { cpSync } from "node:fs";
import { basename } from "node:path";
import { type Home, openHome } from "../core/home/home.ts";
import { OWNER } from "../core/home/privacy.ts";
import { createSearch } from "../core/memory/search/searcher.ts";
import { graphSearch } from "../core/memory/vectors/vector_search.ts";
import { EMBEDDING_MODELS } from "../core/models/local/catalog.ts";
import { localEmbedder } from "../core/models/local/local_embedder.ts";
import { localReranker } from "../core/models/local/local_reranker.ts";
import { BuiltDeus } from "../fixtures/built_deus.ts";
import { MODEL_SOURCE, needLocalModels } from "../fixtures/local_models.ts";
import { writeFiles } from "../fixtures/temporary.ts";
import { insertingRow } from "./facts/inserting.ts";
import { addRuleMadeFacts } from "./facts/rule_made.ts";
import { type LabelledStore, mark, type Marks, readStores } from "./recall/labelled_set.ts";
import { rewordedStore } from "./recall/model_written.ts";
import { mean, median, milliseconds, printTable, printTimes, type Row, timeRow } from "./report.ts";

interface Run {
  times: number[];
  marks: Marks[];
}

const MODES = { default: false, "`--fast`": true };

/** Asks each question of the same store without facts and with them, in turns. */
async function compare(labelled: LabelledStore, homes: Home[], fast: boolean, runs: Run[]): Promise<void> {
  const searches = homes.map(({ store, paths }) =>
    createSearch({
      store,
      zone: "UTC",
      embedder,
      reranker,
      nearest: graphSearch(store, paths.index),
      warn: console.error,
    })
  );
  const rankings: string[][][] = [[], []];
  for (const [i, { query, now }] of labelled.questions.entries()) {
    for (const side of i % 2 ? [0, 1] : [1, 0]) {
      const asked = { text: query, now: Date.parse(now), viewer: OWNER, top: 10, fast, noAbstain: true };
      const ask = async (): Promise<unknown> =>
        rankings[side].push((await searches[side](asked)).hits.map(({ ref }) => ref));
      runs[side].times.push(await milliseconds(ask));
    }
  }
  runs.forEach(({ marks }, side) => marks.push(...mark(labelled, rankings[side])));
}

async function measure(name: string, stores: LabelledStore[]): Promise<{ recall: Row[]; times: Row[] }> {
  const runs = Object.keys(MODES).map(() => [0, 1].map((): Run => ({ times: [], marks: [] })));
  let facts = 0;
  for (const labelled of stores) {
    using deus = new BuiltDeus({ EMBEDDING_PROVIDER: "local" });
    writeFiles(deus.folder, { "messages.jsonl": labelled.messages.map((it) => JSON.stringify(it)).join("\n") });
    await deus.json("memory", "import", "messages.jsonl");
    cpSync(deus.home, `${deus.folder}/knowing`, { recursive: true });
    using bare = await openHome({ DEUS_HOME: deus.home });
    using knowing = await openHome({ DEUS_HOME: `${deus.folder}/knowing` });
    facts += addRuleMadeFacts(knowing.store);
    for (const [i, fast] of Object.values(MODES).entries()) await compare(labelled, [bare, knowing], fast, runs[i]);
  }
  const labels = Object.keys(MODES).map((mode) => `${name}, ${mode}`);
  const recallOf = ({ marks }: Run, column: number): string => (100 * mean(marks.map((it) => it[column]))).toFixed(1);
  return {
    recall: runs.map((
      both,
      i,
    ) => [labels[i], facts, ...[0, 2].flatMap((column) => both.map((run) => recallOf(run, column)))]),
    times: runs.map(([bare, knowing], i) =>
      timeRow(`a query with facts, over none: ${labels[i]}`, median(knowing.times), median(bare.times), 1.2)
    ),
  };
}

await needLocalModels();
await using embedder = localEmbedder(EMBEDDING_MODELS.english, MODEL_SOURCE, 2);
await using reranker = localReranker(MODEL_SOURCE, 2);
const sets = Deno.env.get("SETS")?.split(":") ?? [];
const results = sets.length > 0
  ? await Array.fromAsync(sets, (folder) => measure(basename(folder), readStores(folder)))
  : [await measure("model-written statements", [rewordedStore()])];
printTable(
  "Recall, without facts and with facts made by rule",
  ["", "facts", "@1 without", "with", "@10 without", "with"],
  results.flatMap(({ recall }) => recall),
);
printTimes("The time that facts take", [...results.flatMap(({ times }) => times), await insertingRow()]);
