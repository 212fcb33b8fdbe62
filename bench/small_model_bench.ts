/**
 * Both loops once, through dist/deus, with a real small model in Ollama. It prints what happened, for a person to read.
 * An argument names another repository of a ChatML model.
 */
import { MINUTE } from "../core/home/time.ts";
import { BuiltDeus } from "../fixtures/built_deus.ts";
import { chatModelAt, needOllama, startOllama } from "../fixtures/ollama_server.ts";
import { writeFiles } from "../fixtures/temporary.ts";

const [REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"] = Deno.args;
/** A whole attempt of the optimiser can take a small machine half an hour. It goes on where it was stopped. */
const OPTIMISING_MS = 5 * MINUTE;

/** Enough for the optimiser, if nearly all get a score. */
const COUNTRIES = `France Japan Peru Kenya Norway Canada Egypt Chile Italy Spain India Ghana Poland Greece Cuba Nepal
  Austria Portugal Ireland Mexico Sweden Finland Iran Mali`.split(/\s+/);

async function run(program: string): Promise<void> {
  await using ollama = await startOllama(program, { small: chatModelAt(REPOSITORY) });
  using deus = new BuiltDeus({ OLLAMA_HOST: ollama.host, OLLAMA_MODEL: "small" });
  writeFiles(deus.home, { "config.toml": "ollama.context_tokens = 4096\nextraction.automatic = false" });
  async function show(...args: string[]): Promise<void> {
    const start = performance.now();
    const { code, stdout } = await deus.run(args);
    console.log(`\n$ deus ${args.join(" ")}  [exit ${code}, ${Math.round((performance.now() - start) / 1000)} s]`);
    console.log(stdout.trim().slice(0, 2500));
  }

  await show("chat", "From now on, always answer in one sentence.");
  for (const country of COUNTRIES) await show("chat", `What is the capital of ${country}?`);
  await show("learn", "judge");
  for (const belief of ["The owner eats no meat.", "The owner eats meat on Sundays."]) {
    await show("beliefs", "add", belief);
  }
  const stopped = deus.start(["nightly"]);
  const deadline = Date.now() + OPTIMISING_MS;
  while (Date.now() < deadline && !stopped.hasEnded()) await new Promise((resolve) => setTimeout(resolve, 1000));
  await stopped.stop();
  for (const command of ["health", "beliefs", "learn status", "learn lessons", "learn principles", "learn versions"]) {
    await show(...command.split(" "));
  }
  await show("learn", "test", "safety");
}

const need = needOllama();
if ("missing" in need) console.log(`This benchmark needs ${need.missing}`);
else await run(need.value);
