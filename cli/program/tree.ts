import type { Command } from "@commander-js/extra-typings";

export function declareTree(_program: Command): void {}
