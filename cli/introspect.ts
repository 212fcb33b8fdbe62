import { join } from "node:path";
import { generatedPath } from "../core/home/generated_files.ts";
import { type Home, openHome } from "../core/home/home.ts";
import { formatDate } from "../core/home/time.ts";
import { coherenceAt, dismissConflict } from "../core/host/routines/coherence.ts";
import { type Findings, findingsAt, findingsOn, wordsOfId } from "../core/host/routines/findings.ts";
import { rehearseIntrospection } from "../core/host/routines/rehearse.ts";
import { followUpLines, REPORT_KEY } from "../core/host/routines/report.ts";
import { introspect } from "../core/host/routines/routines.ts";
import { report } from "./output.ts";
import { reportRun, stepLine, stepsAsJson, wireMind } from "./routine_run.ts";
import { stopSignal } from "./stop_signal.ts";

interface Options {
  dryRun?: boolean;
  dismiss?: string;
  json?: boolean;
}

export async function introspectCommand(options: Options): Promise<void> {
  using home = await openHome(Deno.env.toObject());
  const { store, config } = home;
  if (options.dismiss !== undefined) return dismiss(home, options.dismiss, options);
  const mind = await wireMind(home);
  if (options.dryRun) {
    const { json, text } = rehearseIntrospection(mind, (steps, findings) => ({
      json: { routine: "introspect", dry_run: true, steps: stepsAsJson(steps), ...asJson(findings), report: null },
      text: [...steps.map(stepLine), ...asLines(home, findings), "This was a dry run: nothing was written."].join("\n"),
    }));
    return report(options, json, text);
  }
  const run = await introspect(mind, { signal: stopSignal() });
  const reported = run.steps.find(({ step, outcome }) => step === "report" && outcome === "done");
  const day = reported && formatDate(reported.time, config.timezone);
  const findings = (day && findingsOn(store, day)) || findingsAt(home, Date.now(), []);
  const file = day && generatedPath(store, REPORT_KEY + day);
  const path = file ? join(config.vault, file) : null;
  const lines = [...asLines(home, findings), ...path ? [`The report is ${path}.`] : []];
  reportRun(options, run, { dry_run: false, ...asJson(findings), report: path }, lines);
}

function dismiss({ store }: Home, id: string, options: Options): void {
  dismissConflict(store, id, Date.now());
  const { posture, coherence } = coherenceAt(store, Date.now());
  report(options, { dismissed: Number(id), posture, coherence }, `Dismissed for good. The posture is ${posture}.`);
}

function asJson({ posture, coherence, world, followUps }: Findings): object {
  return { posture, coherence, world_model: world ? snakeCased(world) : null, follow_ups: followUps };
}

function snakeCased(value: object): object {
  return JSON.parse(JSON.stringify(value).replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, "_$&").toLowerCase()));
}

function asLines({ store }: Home, { posture, coherence, followUps, time }: Findings): string[] {
  return [
    `\nThe posture is ${posture}, at a coherence of ${coherence}.`,
    ...followUpLines(followUps, (id) => [wordsOfId(store, id, time) ?? []].flat()),
  ];
}
