import { type Command, Option } from "@commander-js/extra-typings";
import { PRIVACY_LEVELS } from "../../core/home/privacy.ts";
import { CLASS_NAMES } from "../../core/mind/beliefs/belief.ts";
import { freeText, JSON_FLAG } from "./flags.ts";

const DECISIONS = [
  ["approve", "make a candidate a belief, or confirm a belief; its confidence becomes 1"],
  ["defer", "do not ask about these for 30 days"],
  ["reject", "turn a candidate down, so that it is not proposed again"],
  ["retire", "take a belief out of the prompt"],
  ["restore", "bring back a retired belief or a rejected candidate"],
] as const;

export function declareBeliefs(program: Command): void {
  program.command("bootstrap")
    .description("print the system prompt, part by part, with each part's tokens")
    .option("--chat [chat]", "as a group gets it, or as this chat does, such as telegram:-1001")
    .option("--raw", "print only the prompt, without a line above each part")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../bootstrap.ts")).bootstrap(options));

  const beliefs = program.command("beliefs").description("see, explain and decide what deus goes by in every chat");

  beliefs.command("list", { isDefault: true })
    .description("show the beliefs, strongest first")
    .option("--all", "also the retired and faded ones")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../beliefs.ts")).showBeliefs(options));

  beliefs.command("pending")
    .description("show the candidates, and which of them wait for you")
    .option("--all", "also the rejected and promoted ones")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../beliefs.ts")).showPending(options));

  beliefs.command("explain")
    .description("show the evidence and drift of a belief or candidate")
    .argument("<id>")
    .option(...JSON_FLAG)
    .action(async (id, options) => (await import("../beliefs.ts")).explain(id, options));

  beliefs.command("add")
    .description("give deus a belief, and print its id")
    .argument("<text...>")
    .addOption(new Option("--class <class>", "what it is about").choices(CLASS_NAMES).default("user_model" as const))
    .addOption(new Option("--privacy <level>", "who may see it").choices(PRIVACY_LEVELS).default("private" as const))
    .option(...JSON_FLAG)
    .allowUnknownOption()
    .action(async (words, options) => (await import("../beliefs.ts")).add(freeText(words), options));

  for (const [verb, description] of DECISIONS) {
    beliefs.command(verb)
      .description(description)
      .argument("<ids...>")
      .option(...JSON_FLAG)
      .action(async (ids, options) => (await import("../beliefs.ts")).decideOn(ids, verb, options));
  }
}
