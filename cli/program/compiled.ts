import type { Command } from "@commander-js/extra-typings";

export function declareCompiled(_memory: Command): void {}
