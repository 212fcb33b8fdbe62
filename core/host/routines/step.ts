/** One step of a routine, and its way through the gate. */
import type { Agent } from "../../agent/agent.ts";
import { ROUTINE_ACTION } from "../../gate/approval_table.ts";
import type { Intent } from "../../gate/intent.ts";
import { messageOf } from "../../home/errors.ts";
import { redact } from "../../home/secrets.ts";
import { OverBudget } from "../../models/budget.ts";
import { footingAt } from "./coherence.ts";
import type { StepRecord } from "./run_table.ts";

/** What sleep and introspection need. Only the optimiser needs the rest of an agent. */
export type Mind = Pick<Agent, "home" | "clock" | "log" | "gate" | "models" | "utility">;

export type Result = Pick<StepRecord, "outcome" | "summary">;

/** It must be safe to repeat, and to cut off at any point. */
export interface Step<Parts extends Mind = Mind> {
  name: string;
  goal: string;
  /** What it writes in the vault, if anything. The gate knows from `beliefs/` that it changes beliefs. */
  target?: string;
  run(parts: Parts, signal: AbortSignal): Result | Promise<Result>;
}

export function intentOf({ name, goal, target }: Omit<Step, "run">): Intent {
  const type = target?.startsWith("beliefs/") ? "belief_mutation" : "write_internal";
  return { type, goal, target, tool: `routine_${name}`, routine: true };
}

/** Never throws for the step's own failure. */
export async function attempt<Parts extends Mind>(
  step: Step<Parts>,
  parts: Parts,
  signal: AbortSignal,
): Promise<StepRecord> {
  const { outcome, summary } = await admitAndRun(step, parts, signal).catch((error): Result => (
    { outcome: error instanceof OverBudget ? "skipped" : "failed", summary: messageOf(error) }
  ));
  const time = parts.clock();
  if (signal.aborted) return { step: step.name, outcome: "interrupted", summary: "It was stopped.", time };
  return { step: step.name, outcome, summary: redact(summary, parts.home.secrets), time };
}

async function admitAndRun<Parts extends Mind>(step: Step<Parts>, parts: Parts, signal: AbortSignal): Promise<Result> {
  const { home, clock, gate } = parts;
  const intent = intentOf(step);
  const footing = intent.type === "belief_mutation" ? footingAt(home.store, clock()) : undefined;
  const action = `${ROUTINE_ACTION} "${step.name}": ${step.goal}`;
  const { cleared, reason, approval } = gate.decide({ intent, action, asks: true, footing });
  if (cleared) return await step.run(parts, signal);
  const how = approval ? ` After \`deus approvals approve ${approval}\`, the next run takes this step.` : "";
  return { outcome: "held", summary: reason + how };
}
