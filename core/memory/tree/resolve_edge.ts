/** Which note an edge means. */
import { basename, dirname, join } from "node:path/posix";
import { unescape } from "node:querystring";
import { ROOT, type TreeKeys } from "./tree_keys.ts";

/** A path without what people and file systems spell differently. */
export function foldPath(path: string): string {
  return path.normalize("NFC").toLowerCase().replaceAll("\\", "/").replace(/\.(md|markdown)$/, "");
}

export function isRoot(path: string): boolean {
  return path.toLowerCase() === ROOT.toLowerCase();
}

/** What it may name. A `#` starts a heading, unless it is part of a name such as C#. */
export function targetsOf(edge: string): string[] {
  const address = /^\[[^\]]*\]\(<?(.+?)>?\)$/.exec(edge)?.[1];
  const target = address ? unescape(address) : edge.replace(/^\[\[|\]\]$/g, "").split("|")[0];
  return [target, target.split("#")[0]].map((name) => foldPath(name.trim()));
}

/** Tries a path from the top of the vault, then from the note's folder, then the nearest that ends so, then an `id`. */
export function edgeResolver<Note extends { path: string; keys?: TreeKeys }>(
  notes: Note[],
): (edge: string, from: Note) => Note | undefined {
  const folded = notes.map((note) => ({ note, path: foldPath(note.path) }));
  const byPath = new Map(folded.map(({ note, path }) => [path, note]));
  const byName = Map.groupBy(folded, ({ path }) => basename(path));
  const byId = new Map(notes.flatMap((note) => note.keys?.id ? [[foldPath(note.keys.id), note]] : []));

  function find(target: string, from: Note): Note | undefined {
    const folder = dirname(foldPath(from.path));
    const exact = byPath.get(target.replace(/^\//, "")) ?? byPath.get(join(folder, target));
    if (exact && exact !== from) return exact;
    const distance = (path: string): number => folder.startsWith(dirname(path)) ? -path.length : path.length;
    const [nearest] = (byName.get(basename(target)) ?? [])
      .filter(({ note, path }) => note !== from && path.endsWith(`/${target}`))
      .sort((a, b) => distance(a.path) - distance(b.path));
    return nearest?.note ?? exact ?? byPath.get(join(target)) ?? byId.get(target);
  }
  return (edge, from) => targetsOf(edge).values().map((target) => find(target, from)).find(Boolean);
}
