/** The three routines, as lists of steps. */
import type { Agent } from "../../agent/agent.ts";
import { type RunOptions, runRoutine } from "./run_routine.ts";
import type { Run } from "./run_table.ts";
import type { Mind } from "./step.ts";
import {
  AGGREGATION,
  CONTRADICTIONS,
  DECAY,
  EDITS,
  EXTRACTION,
  FILES,
  REFLECTION,
  REPORT,
  SUSPICIONS,
  WORLD_MODEL,
} from "./steps.ts";

const SLEEP = [AGGREGATION, REFLECTION];

/** The world model comes before any change to beliefs, because the gate wants it fresh. */
export const INTROSPECTION = [EXTRACTION, WORLD_MODEL, CONTRADICTIONS, SUSPICIONS, DECAY, REPORT];

export function sleep(mind: Mind, options: RunOptions): Promise<Run> {
  return runRoutine("sleep", [EDITS, ...SLEEP, FILES], mind, options);
}

export function introspect(mind: Mind, options: RunOptions): Promise<Run> {
  return runRoutine("introspect", [EDITS, ...INTROSPECTION, FILES], mind, options);
}

export async function nightly(agent: Agent, options: RunOptions): Promise<Run> {
  const { TUNING, PROMOTION, PRUNING, COMPILING, LEARNING, OPTIMISING } = await import("./nightly_steps.ts");
  const steps = [EDITS, ...SLEEP, ...INTROSPECTION, TUNING, PROMOTION, FILES, PRUNING, COMPILING, LEARNING, OPTIMISING];
  return runRoutine("nightly", steps, agent, options);
}
