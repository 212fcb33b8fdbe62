import type { Command } from "@commander-js/extra-typings";

export function declareOptimiser(_learn: Command): void {}
