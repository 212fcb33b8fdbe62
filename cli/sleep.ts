import { openHome } from "../core/home/home.ts";
import { sleep } from "../core/host/routines/routines.ts";
import { reportRun, wireMind } from "./routine_run.ts";
import { stopSignal } from "./stop_signal.ts";

export async function sleepCommand(options: { json?: boolean }): Promise<void> {
  using home = await openHome(Deno.env.toObject());
  reportRun(options, await sleep(await wireMind(home), { signal: stopSignal() }));
}
