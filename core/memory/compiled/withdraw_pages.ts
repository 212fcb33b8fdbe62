import { FileTally, GeneratedFiles } from "../../home/generated_files.ts";
import type { Home } from "../../home/home.ts";
import { clearState } from "../../home/state.ts";
import { removeOrphanedPageFiles, writeIndexFile, writePageFile } from "./page_files.ts";
import { erasePages, listPages, readPage } from "./page_table.ts";

/** Names what the articles were last compiled from. Without it, the next pass looks at them all. */
export const COMPILED_FROM = "articles compiled from";

/** Erases pages with their files, their lines in the index, and the links to them. */
export function withdrawPages(home: Home, ids: string[], tally: FileTally): void {
  if (ids.length === 0) return;
  const { store } = home;
  store.transaction(() => {
    erasePages(store, ids);
    clearState(store, COMPILED_FROM);
  });
  using files = new GeneratedFiles(home);
  removeOrphanedPageFiles(files, tally);
  writeIndexFile(files, tally);
  // The other pages lose a link at most, so one that the owner has edited is nothing to report.
  const others = new FileTally();
  for (const { row } of files.reachable ? listPages(store) : []) {
    const page = readPage(store, row);
    if (page) writePageFile(files, page, others);
  }
}
