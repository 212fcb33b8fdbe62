import { messageOf } from "../core/home/errors.ts";
import { openHome } from "../core/home/home.ts";
import { describeState, stateOfMind, writeStatus } from "../core/host/routines/state_of_mind.ts";
import { takeInEdits } from "../core/mind/beliefs/mind_files.ts";
import { commandLog, report } from "./output.ts";

export async function health(options: { json?: boolean }): Promise<void> {
  using home = await openHome(Deno.env.toObject());
  const log = commandLog(home);
  try {
    takeInEdits(home, Date.now()).problems.forEach((problem) => log.warn(problem));
    writeStatus(home, Date.now());
  } catch (error) {
    log.warn(`STATUS.md was not written: ${messageOf(error)}`);
  }
  const state = stateOfMind(home, Date.now());
  report(options, state, describeState(state, home.config.timezone));
}
