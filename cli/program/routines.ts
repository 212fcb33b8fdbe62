import { type Command, Option } from "@commander-js/extra-typings";
import { JSON_FLAG } from "./flags.ts";

export function declareRoutines(program: Command): void {
  program.command("sleep")
    .description("log what has happened, and reflect on it briefly")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../sleep.ts")).sleepCommand(options));

  program.command("introspect")
    .description("extract facts, look for contradictions, let beliefs decay, refresh the world model, and report")
    .option("--dry-run", "show what it would find without a model, and write nothing")
    .addOption(new Option("--dismiss <number>", "only say, for good, that this conflict is none").conflicts("dryRun"))
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../introspect.ts")).introspectCommand(options));

  program.command("nightly")
    .description("sleep, introspect, tune, promote, prune, compile and learn, as serve does once a day")
    .option("--reset-decay", "only undo all tuning of the rates at which beliefs decay")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../nightly.ts")).nightlyCommand(options));

  program.command("health")
    .description("show the state of the routines, beliefs and queues, and write it to STATUS.md")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../health.ts")).health(options));
}
