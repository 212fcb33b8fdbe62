import type { Command } from "@commander-js/extra-typings";

export function declareRoutines(_program: Command): void {}
