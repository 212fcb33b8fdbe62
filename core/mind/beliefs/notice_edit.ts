import { join } from "node:path";
import { BadInput } from "../../home/errors.ts";
import { isGenerated, stampOf } from "../../home/generated_files.ts";
import type { Home } from "../../home/home.ts";
import { readState, writeState } from "../../home/state.ts";
import { BELIEFS_FILE } from "./two_way_file.ts";

const SEEN = "beliefs file seen";

/**
 * Takes in the beliefs file if it has been saved since the last look, which otherwise costs one stat. If it cannot be
 * read, the stored beliefs stand, and the reason is returned, once for each save.
 */
export async function noticeEdit(home: Home, now: number): Promise<string | undefined> {
  const stamp = stampAt(join(home.config.vault, BELIEFS_FILE.path));
  if (!stamp || stamp === readState(home.store, SEEN)) return undefined;
  let problem: string | undefined;
  try {
    if (!isGenerated(home, BELIEFS_FILE.path)) (await import("./beliefs_file.ts")).takeInBeliefsFile(home, now);
  } catch (error) {
    if (!(error instanceof BadInput || error instanceof Deno.errors.PermissionDenied)) throw error;
    problem = `${error.message} Until then I go by the beliefs that I had.`;
  }
  writeState(home.store, SEEN, stamp);
  return problem;
}

/** Undefined if the file is missing or out of reach. */
function stampAt(path: string): string | undefined {
  try {
    return stampOf(Deno.statSync(path));
  } catch {
    return undefined;
  }
}
