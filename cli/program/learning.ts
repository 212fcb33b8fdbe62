import type { Command } from "@commander-js/extra-typings";

export function declareLearning(_learn: Command): void {}
