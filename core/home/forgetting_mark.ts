import { join } from "node:path";
import type { Paths } from "./paths.ts";

/** An empty file that exists while a forgetting is unfinished, so that any command can tell without opening the home. */
export function forgettingMark({ home }: Paths): string {
  return join(home, "forgetting");
}
