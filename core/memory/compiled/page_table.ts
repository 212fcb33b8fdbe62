/** Articles and digests, with the memories that each was made from. */
import { generatedPath } from "../../home/generated_files.ts";
import { canSee, type Origin, type Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { keyOf } from "../graph/names.ts";
import { memoryId, parseMemoryId } from "../memory_id.ts";
import { originById, originId } from "../origins.ts";
import { type Content, type Draft, type PageKind, plainText } from "./page.ts";

export interface PageRow {
  row: number;
  kind: PageKind;
  key: string;
  stamp: string | null;
}

export interface StoredPage extends PageRow {
  id: string;
  origin: Origin;
  compiledAt: number;
  since: number | null;
  until: number | null;
  content: Content;
}

export function listPages(store: Store): PageRow[] {
  return store.all("SELECT id AS row, kind, key, stamp FROM pages ORDER BY kind, key");
}

export function readPage(store: Store, row: number): StoredPage | undefined {
  const page = store.get<Omit<StoredPage, "origin" | "content"> & { origin: number; content: string }>(
    "SELECT id AS row, kind, key, stamp, origin, compiled_at AS compiledAt, since, until, content FROM pages WHERE id = ?",
    row,
  );
  return page &&
    {
      ...page,
      id: memoryId(page.kind, row),
      origin: originById(store, page.origin),
      content: JSON.parse(page.content),
    };
}

/** The state that each source had, by its id. */
export function sourcesOfPage(store: Store, row: number): Map<string, string> {
  const rows = store.all<{ memory: string; state: string }>(
    "SELECT memory, state FROM page_sources WHERE page = ?",
    row,
  );
  return new Map(rows.map(({ memory, state }) => [memory, state]));
}

export interface Page extends Pick<StoredPage, "id" | "kind" | "origin" | "compiledAt"> {
  title: string;
  text: string;
  /** Its file within the vault, once it has one. */
  path?: string;
  /** The ids of the messages, notes and facts that it was made from. */
  sources: string[];
}

/** Undefined also if a source has become stricter than the viewer may see since the page was compiled. */
export function pageById(store: Store, id: string, viewer: Viewer): Page | undefined {
  const page = readPage(store, parseMemoryId(id).row);
  if (page?.id !== id) return undefined;
  const { kind, origin, compiledAt, content } = page;
  const sources = [...sourcesOfPage(store, page.row).keys()];
  if (![origin, ...sources.flatMap((each) => originNow(store, each) ?? [])].every((o) => canSee(viewer, o))) return;
  const path = generatedPath(store, id);
  return { id, kind, origin, compiledAt, title: content.title, text: plainText(content), path, sources };
}

export function* allPages(store: Store, viewer: Viewer): Generator<Page> {
  for (const { kind, row } of listPages(store)) {
    const page = pageById(store, memoryId(kind, row), viewer);
    if (page) yield page;
  }
}

/** Undefined if the message, note or fact has gone. */
export function originNow(store: Store, id: string): Origin | undefined {
  const { kind, row } = parseMemoryId(id);
  const from = kind === "note" ? "note_names WHERE note" : kind === "fact" ? "facts WHERE id" : "messages WHERE id";
  const origin = store.value(`SELECT origin FROM ${from} = ?`, row);
  return origin === undefined ? undefined : originById(store, origin);
}

/** A page keeps its id when it is compiled again. */
export function savePage(store: Store, draft: Draft, origin: Origin, now: number): void {
  const { kind, key, since, until, stamp, content, sources } = draft;
  store.transaction(() => {
    const row = store.value(
      `INSERT INTO pages (kind, key, origin, since, until, stamp, compiled_at, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET origin = ?3, since = ?4, until = ?5, stamp = ?6, compiled_at = ?7, content = ?8 RETURNING id`,
      ...[kind, key, originId(store, origin), since, until, stamp, now, JSON.stringify(content)],
    );
    store.run("DELETE FROM page_names WHERE page = ?", row);
    store.run("DELETE FROM page_sources WHERE page = ?", row);
    for (const name of content.names) store.run("INSERT OR IGNORE INTO page_names VALUES (?, ?)", keyOf(name), row);
    for (const [id, state] of sources) store.run("INSERT INTO page_sources VALUES (?, ?, ?)", row, id, state);
  });
}

export function restampPage(store: Store, row: number, stamp?: string): void {
  store.run("UPDATE pages SET stamp = ?1 WHERE id = ?2 AND stamp IS NOT ?1", stamp, row);
}

/** The ids of the pages that were made from any of these memories, or are among them. */
export function pagesFrom(store: Store, ids: string[]): string[] {
  return store.all<PageRow>(
    `SELECT id AS row, kind FROM pages
     WHERE id IN (SELECT page FROM page_sources WHERE memory IN (SELECT value FROM json_each(?1)))
       OR kind || '-' || id IN (SELECT value FROM json_each(?1))`,
    JSON.stringify(ids),
  ).map(({ kind, row }) => memoryId(kind, row));
}

export function erasePages(store: Store, ids: string[]): void {
  const rows = ids.map((id) => parseMemoryId(id).row);
  store.run("DELETE FROM pages WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify(rows));
}

/** The id of the page that has this name. */
export function pageNamed(store: Store, name: string): string | undefined {
  const page = store.get<PageRow>(
    "SELECT id AS row, kind FROM page_names n JOIN pages ON id = page WHERE n.key = ?",
    keyOf(name),
  );
  return page && memoryId(page.kind, page.row);
}
