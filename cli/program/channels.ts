import type { Command } from "@commander-js/extra-typings";
import { JSON_FLAG } from "./flags.ts";

export function declareChannels(program: Command): void {
  const channel = program.command("channel").description("connect messaging apps, and see how they are doing");

  channel.command("list", { isDefault: true })
    .description("show each channel's health")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("../channel.ts")).listChannels(options));

  channel.command("add")
    .description("set one up, check its credentials and pair with you")
    .argument("<name>", "telegram, whatsapp, slack, discord, gmail, or a name for an outside program")
    .argument("[command...]", "that program and its arguments, after --")
    .option(...JSON_FLAG)
    .action(async (name, command, options) => (await import("../channel_add.ts")).addChannel(name, command, options));

  channel.command("remove")
    .description("disconnect one, and delete its credentials")
    .argument("<name>")
    .option(...JSON_FLAG)
    .action(async (name, options) => (await import("../channel.ts")).removeChannel(name, options));
}
