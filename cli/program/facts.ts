import type { Command } from "@commander-js/extra-typings";

export function declareFacts(_memory: Command): void {}
