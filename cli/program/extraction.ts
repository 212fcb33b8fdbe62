import type { Command } from "@commander-js/extra-typings";

export function declareExtraction(_memory: Command): void {}
