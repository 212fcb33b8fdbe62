/** `memory compile`: pages into deus.db, and from there every generated file that is missing or stale. */
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { FileTally, GeneratedFiles, vaultIsReachable } from "../../home/generated_files.ts";
import type { Home } from "../../home/home.ts";
import { waitForLock } from "../../home/lock.ts";
import type { Progress } from "../../home/log.ts";
import { catchUpChatLog, chatDays } from "../sessions/chat_logs.ts";
import { removeOrphanedLogFiles, savedLogs, writeLogFile } from "../sessions/session_logs.ts";
import { compilePages, type Pace, type PageCounts } from "./compile_pages.ts";
import { claimPageFile, removeOrphanedPageFiles, writeIndexFile, writePageFile } from "./page_files.ts";
import { listPages, readPage, type StoredPage } from "./page_table.ts";

export interface CompileReport {
  articles: PageCounts;
  digests: PageCounts;
  files: Pick<FileTally, "written" | "removed" | "edited">;
  /** False if no file could be written. The pages are compiled and served all the same. */
  vaultReachable: boolean;
}

/** Pages or files between two pauses, few enough that other writers hardly wait. */
const BATCH = 16;

/** Needs no model. Reading the graph blocks the thread for seconds in a large memory, so a service calls it in a worker. */
export async function compileMemory(home: Home, now: number, progress: Progress = () => {}): Promise<CompileReport> {
  const { store } = home;
  using _lock = await waitForLock(join(home.paths.home, "compile.lock"));
  const pace: Pace = async (job, items, step) => {
    for (let start = 0; start < items.length; start += BATCH) {
      step(items.slice(start, start + BATCH));
      progress(job, Math.min(start + BATCH, items.length), items.length);
      await setImmediate();
    }
  };
  const { article: articles, digest: digests } = await compilePages(home, now, pace);

  const tally = new FileTally();
  const withFiles = <Item>(job: string, items: Item[], step: (files: GeneratedFiles, item: Item) => void) =>
    pace(job, items, (batch) => {
      using files = new GeneratedFiles(home);
      for (const item of batch) step(files, item);
    });
  const withPages = (job: string, step: (files: GeneratedFiles, page: StoredPage) => void) =>
    withFiles(job, listPages(store), (files, { row }) => {
      const page = readPage(store, row);
      if (page) step(files, page);
    });
  const vaultReachable = vaultIsReachable(home);
  if (vaultReachable) {
    await withFiles("Tidying", [removeOrphanedPageFiles, removeOrphanedLogFiles], (files, tidy) => tidy(files, tally));
    await withPages("Naming pages", claimPageFile);
    await withPages("Writing pages", (files, page) => writePageFile(files, page, tally));
    await withFiles("Writing the index", [tally], writeIndexFile);
    await withFiles("Writing session logs", savedLogs(store), (files, thread) => writeLogFile(files, thread, tally));
    await withFiles("Writing chat logs", chatDays(home), (files, day) => catchUpChatLog(files, day, tally));
  }
  const { written, removed, edited } = tally;
  return { articles, digests, files: { written, removed, edited }, vaultReachable };
}
