import type { Command } from "@commander-js/extra-typings";

export function declareBeliefs(_program: Command): void {}
