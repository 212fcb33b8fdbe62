import { FileTally, GeneratedFiles } from "../../home/generated_files.ts";
import type { Home } from "../../home/home.ts";
import { clearState } from "../../home/state.ts";
import { keyOf } from "../graph/names.ts";
import { memoryId, parseMemoryId } from "../memory_id.ts";
import { namesLinkedIn } from "./page.ts";
import { removeOrphanedPageFiles, writeIndexFile, writePageFile } from "./page_files.ts";
import { erasePages, listPages, pagesFrom, readPage } from "./page_table.ts";

/** Names what the articles were last compiled from. Without it, the next pass looks at them all. */
export const COMPILED_FROM = "articles compiled from";

/** Erases pages with their files, their lines in the index, and the links to them. */
export function withdrawPages(home: Home, ids: string[], tally: FileTally): void {
  if (ids.length === 0) return;
  const { store } = home;
  const namesOf = (id: string): string[] => readPage(store, parseMemoryId(id).row)?.content.names ?? [];
  const gone = new Set(ids.flatMap(namesOf).map(keyOf));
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
    if (page && namesLinkedIn(page.content).some((name) => gone.has(keyOf(name)))) writePageFile(files, page, others);
  }
}

/** A note that has become sensitive must leave the vault's pages now, and not at the next compile. */
export function withdrawSensitive(home: Home, tally: FileTally): void {
  const sensitive = (column: string, table: string): number[] =>
    home.store.all<{ row: number }>(
      `SELECT ${column} AS row FROM ${table} WHERE origin IN (SELECT id FROM origins WHERE privacy = 'sensitive')`,
    ).map(({ row }) => row);
  const notes = sensitive("note", "note_names").map((row) => memoryId("note", row));
  if (notes.length === 0) return;
  const facts = sensitive("id", "facts").map((row) => memoryId("fact", row));
  withdrawPages(home, pagesFrom(home.store, [...notes, ...facts]), tally);
}
