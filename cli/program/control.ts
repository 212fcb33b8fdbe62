import type { Command } from "@commander-js/extra-typings";

export function declareControl(_memory: Command): void {}
