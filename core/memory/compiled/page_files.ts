/** Pages and their index, as linked Markdown in the vault. Links are made here, so that they follow what is stored. */
import { basename, extname } from "node:path";
import { type FileTally, type GeneratedFiles, generatedKeys, generatedPath } from "../../home/generated_files.ts";
import { escapeMarkdown, generatedMarkdown, oneLine, slugOf, wikilink } from "../../home/generated_text.ts";
import { derivedFrom } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { memoryId, parseMemoryId } from "../memory_id.ts";
import type { Line } from "./page.ts";
import { listPages, pageNamed, readPage, type StoredPage } from "./page_table.ts";

export const INDEX_KEY = "index of pages";
const INDEX_PATH = "Entities/INDEX.md";
const GIST_LENGTH = 140;

const INDEX_HEADINGS = new Map([
  ["person", "People"],
  ["organisation", "Organisations"],
  ["project", "Projects"],
  ["place", "Places"],
  ["thing", "Things"],
  ["topic", "Topics"],
  ["month", "Months"],
  ["week", "Weeks"],
]);

/** Removes the files of pages that have gone. */
export function removeOrphanedPageFiles(files: GeneratedFiles, tally: FileTally): void {
  const { home } = files;
  const ids = new Set(listPages(home.store).map(({ kind, row }) => memoryId(kind, row)));
  for (const key of ["article-", "digest-"].flatMap((prefix) => generatedKeys(home.store, prefix))) {
    if (!ids.has(key)) tally.count(home, key, () => files.remove(key));
  }
}

/** A page needs its path before others can link to it. */
export function claimPageFile(files: GeneratedFiles, page: StoredPage): string {
  const { id, kind, key, content: { title, type } } = page;
  const folder = kind === "article" ? "Entities" : type === "week" ? "Digests/Weekly" : "Digests/Monthly";
  // The index has its name before any entity that is called so.
  files.claim(INDEX_KEY, INDEX_PATH);
  return files.claim(id, `${folder}/${kind === "article" ? slugOf(title) : key}.md`);
}

export function writePageFile(files: GeneratedFiles, page: StoredPage, tally: FileTally): void {
  const { id: key, origin: { privacy } } = page;
  const path = claimPageFile(files, page);
  tally.count(files.home, key, () => files.write({ key, path, privacy, text: markdownOf(files.home.store, page) }));
}

function markdownOf(store: Store, page: StoredPage): string {
  const { id, kind, key, origin: { privacy }, compiledAt, content: { title, type, names, sections, seeAlso } } = page;
  const own = kind === "article"
    ? { type: "entity-article", entity: title, entity_type: type }
    : { type: "digest", period: key };
  const links = seeAlso?.flatMap((name) => linkTo(store, name, id) ?? []) ?? [];
  const body = [
    `# ${escapeMarkdown(title)}`,
    ...kind === "article" && names.length > 1 ? [`Also called ${escapeMarkdown(names.slice(1).join(", "))}.`] : [],
    ...sections.flatMap(({ heading, lines, more }) => [
      `## ${escapeMarkdown(heading)}`,
      [...lines.map((line) => `- ${markdownLine(store, line, id)}`), ...more ? [`- … and ${more} more.`] : []].join(
        "\n",
      ),
    ]),
    ...links.length > 0 ? ["## See also", links.join(" · ")] : [],
  ];
  const properties = { ...own, generated_at: new Date(compiledAt).toISOString(), memory_id: id, privacy };
  return generatedMarkdown(properties, body.join("\n\n"));
}

function markdownLine(store: Store, { text, names = [], sources }: Line, page: string): string {
  const found = names.map((name) => ({ name, at: text.indexOf(name) })).filter(({ at }) => at >= 0);
  let [markdown, done] = ["", 0];
  for (const { name, at } of found.sort((a, b) => a.at - b.at)) {
    const link = at >= done && linkTo(store, name, page);
    if (!link) continue;
    // After a bare "!", a link would embed its page.
    markdown += escapeMarkdown(text.slice(done, at)).replace(/!$/, "\\!") + link;
    done = at + name.length;
  }
  return `${markdown}${escapeMarkdown(text.slice(done))} (${sources.map((id) => citation(store, id)).join(", ")})`;
}

function linkTo(store: Store, name: string, from: string): string | undefined {
  const id = pageNamed(store, name);
  const path = id && id !== from ? generatedPath(store, id) : undefined;
  return path && wikilink(path, name);
}

/** A wikilink reaches only the notes in the vault. */
function citation(store: Store, id: string): string {
  const { kind, row } = parseMemoryId(id);
  const path = kind === "note" &&
    store.value<string>("SELECT n.path FROM notes n JOIN folders f ON f.id = folder WHERE n.id = ? AND is_vault", row);
  return path ? `${wikilink(path, basename(path, extname(path)))} ${id}` : id;
}

export function writeIndexFile(files: GeneratedFiles, tally: FileTally): void {
  const { home, home: { store } } = files;
  const pages = listPages(store).flatMap(({ row }) => readPage(store, row) ?? []);
  const byType = Map.groupBy(pages, ({ content }) => content.type);
  const body = [...INDEX_HEADINGS].flatMap(([type, heading]) => {
    const group = byType.get(type);
    if (!group) return [];
    return [`## ${heading}`, (group[0].kind === "digest" ? group.toReversed() : group).map(entry).join("\n")];
  });
  function entry(page: StoredPage): string {
    const { title, sections } = page.content;
    const gist = page.kind === "article" ? `: ${escapeMarkdown(oneLine(sections[0].lines[0].text, GIST_LENGTH))}` : "";
    return `- ${wikilink(claimPageFile(files, page), title)}${gist}`;
  }
  const { privacy } = derivedFrom(pages.map(({ origin }) => origin));
  const text = generatedMarkdown({ type: "index", privacy }, ["# Index", ...body].join("\n\n"));
  tally.count(
    home,
    INDEX_KEY,
    () => pages.length > 0 ? files.write({ key: INDEX_KEY, path: INDEX_PATH, text, privacy }) : files.remove(INDEX_KEY),
  );
}
