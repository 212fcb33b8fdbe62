/** Everything that deus has made from memories: articles, digests, session logs, and their files and chat logs. */
import { FileTally, GeneratedFiles, generatedPath } from "../home/generated_files.ts";
import type { Home } from "../home/home.ts";
import type { Store } from "../home/store.ts";
import { INDEX_KEY } from "../memory/compiled/page_files.ts";
import { pagesFrom } from "../memory/compiled/page_table.ts";
import { withdrawPages } from "../memory/compiled/withdraw_pages.ts";
import { chatLogsHolding, purgeChatLogs } from "../memory/sessions/chat_logs.ts";
import { eraseLog, logsFrom, partsOfLog, pathOfLog, removeOrphanedLogFiles } from "../memory/sessions/session_logs.ts";

export interface Dependents {
  /** The ids of articles and digests. */
  pages: string[];
  /** The ids of the messages that are parts of session logs. Turns may have quoted these, as they may pages. */
  summaries: string[];
  /** The files that would be rewritten or removed, within the vault. */
  files: string[];
}

/** What `forgetGenerated` would erase. Ask while the memories are still stored. */
export function dependentsOf(store: Store, memoryIds: string[]): Dependents {
  const logs = logsFrom(store, memoryIds);
  const summaries = logs.flatMap((thread) => partsOfLog(store, thread));
  const pages = pagesFrom(store, [...memoryIds, ...summaries]);
  const files = [
    ...[...pages, ...pages.length > 0 ? [INDEX_KEY] : []].flatMap((key) => generatedPath(store, key) ?? []),
    ...logs.flatMap((thread) => pathOfLog(store, thread) ?? []),
    ...chatLogsHolding(store, memoryIds),
  ];
  return { pages, summaries, files };
}

/**
 * Erases what was made from these memories, which have gone already, and the pages that are among them. Call it outside
 * any transaction. Returns the absolute paths of the files that may still hold the words: those that the owner has
 * edited, and those in a vault that is out of reach, which the next compile deals with.
 */
export function forgetGenerated(home: Home, memoryIds: string[]): string[] {
  const { store } = home;
  const tally = new FileTally();
  // Pages go first, since only a log that is still stored leads from a memory to the pages that cite that log.
  withdrawPages(home, dependentsOf(store, memoryIds).pages, tally);
  for (const thread of logsFrom(store, memoryIds)) eraseLog(store, thread);
  purgeChatLogs(home, tally);
  using files = new GeneratedFiles(home);
  removeOrphanedLogFiles(files, tally);
  return [...tally.edited, ...tally.unreachable];
}
