import type { Command } from "@commander-js/extra-typings";
import { countUpTo, JSON_FLAG } from "./flags.ts";

const SENDS_TO_FLAG = [
  "--sends-to <addresses>",
  "whom its runs may write to without asking, with commas between them",
  (text: string) => text.split(/[\s,]+/).filter(Boolean),
] as const;
const LATE_FLAG = ["--late-hours <n>", "how late a missed run is still made (default: 12)", countUpTo(720)] as const;

export function declareTasks(program: Command): void {
  const task = program.command("task").description("schedule reminders, and tasks for the model");

  task.command("list", { isDefault: true })
    .description("show each task and its next run")
    .option("--all", "also those that are done or cancelled")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../task.ts")).showTasks(options));

  task.command("add")
    .description("make a reminder, or with --prompt a task for the model")
    .argument("<when>", 'such as "in 20 minutes", "tomorrow 9:00", "every monday 8:00", "every 2 hours" or "0 9 1 * *"')
    .argument("<text...>")
    .option("--prompt", "give the text to the model, and send its answer")
    .option("--chat <chat>", "run it there, such as telegram:1001 (default: the direct chat that you used last)")
    .option(...SENDS_TO_FLAG)
    .option(...LATE_FLAG)
    .option(...JSON_FLAG)
    .action(async (when, words, options) => (await import("../task.ts")).makeTask(when, words, options));

  task.command("change")
    .description("change a task")
    .argument("<id>")
    .option("--when <when>", "its new schedule")
    .option("--text <text>", "its new text")
    .option(...SENDS_TO_FLAG)
    .option(...LATE_FLAG)
    .option(...JSON_FLAG)
    .action(async (id, options) => (await import("../task.ts")).editTask(id, options));

  for (
    const [verb, state, does] of [
      ["pause", "paused", "stop running a task for now"],
      ["resume", "active", "start it again, from its next time"],
      ["cancel", "cancelled", "end it; its history stays"],
    ] as const
  ) {
    task.command(verb).aliases(verb === "cancel" ? ["remove"] : [])
      .description(does)
      .argument("<id>")
      .option(...JSON_FLAG)
      .action(async (id, options) => (await import("../task.ts")).editTask(id, { ...options, state }));
  }

  task.command("history")
    .description("show a task's runs and their results, the latest first")
    .argument("<id>")
    .option(...JSON_FLAG)
    .action(async (id, options) => (await import("../task.ts")).showRuns(id, options));
}
