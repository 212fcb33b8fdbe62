import { openHome } from "../core/home/home.ts";
import { OWNER, type Privacy } from "../core/home/privacy.ts";
import { describedToJson } from "../core/host/describe_memory.ts";
import { type Use, whyLastAnswer, whyMemory } from "../core/host/why.ts";
import { whyText } from "../core/host/why_command.ts";
import { factToJson } from "../core/memory/facts/fact_json.ts";
import { report } from "./output.ts";

export async function memoryWhy(
  id: string | undefined,
  options: { privacy?: Privacy[]; json?: boolean },
): Promise<void> {
  using home = await openHome(Deno.env.toObject());
  const [viewer, now] = [{ levels: options.privacy ?? OWNER.levels }, Date.now()];
  const why = id === undefined ? whyLastAnswer(home.store, viewer) : whyMemory(home.store, id, viewer, now);
  const { memory, fact, answer } = why;
  report(options, {
    ...memory && describedToJson(memory),
    fact: fact && factToJson(fact, now),
    sources: why.sources.map(describedToJson),
    rivals: why.rivals.map(describedToJson),
    facts: why.facts.map(describedToJson),
    uses: why.uses.map(useToJson),
    use_count: why.useCount,
    answer: answer &&
      { ...useToJson(answer), given: answer.given.map(describedToJson), earlier: answer.earlier.map(describedToJson) },
  }, whyText(why, home.config.timezone));
}

function useToJson({ chat, time, message, reply }: Use): object {
  return { chat, time: new Date(time).toISOString(), message, reply };
}
