/** The tree as the index has it. */
import { componentsOf, type Quantized } from "../../../wasm/record.ts";
import type { Viewer } from "../../home/privacy.ts";
import type { Store } from "../../home/store.ts";
import { visibleOrigins } from "../origins.ts";
import { labelled, type PassageText } from "../passages.ts";
import type { Profile } from "./placement.ts";
import { growTree, type Node, type Tree, type TreeNote } from "./tree.ts";
import { hasTreeKeys, ROOT, type TreeKeys } from "./tree_keys.ts";

/** A note's first passages say what it is about. The rest of a long one is reached by search. */
const OPENING_PASSAGES = 4;

/** More than a root within its limit has, even one of many short sections. */
const ROOT_PASSAGES = 40;

export interface IndexedNote extends TreeNote {
  id: number;
  /** The passage that is its description. */
  description: number | null;
}

/** Call it once the note's passages are stored. */
export function saveTreeKeys(store: Store, note: number, keys?: TreeKeys): void {
  store.run("DELETE FROM tree_notes WHERE note = ?", note);
  if (!keys) return;
  const { description, ...rest } = keys;
  store.run(
    `INSERT INTO tree_notes (note, description, keys) VALUES (?1,
       (SELECT min(id) FROM passages JOIN excerpts ON passage = id WHERE note = ?1 AND line = 1 AND instr(?2, text) = 1), ?3)`,
    ...[note, description, JSON.stringify(rest)],
  );
}

/** The vault's tree, of the notes that `viewer` may see. A vault with no root costs one look-up. */
export function loadTree(store: Store, viewer: Viewer): Tree<IndexedNote> {
  const vault = store.value(
    `SELECT folder FROM notes INDEXED BY tree_roots JOIN folders f ON f.id = folder
     WHERE notes.path = '${ROOT}' COLLATE NOCASE AND is_vault`,
  );
  if (vault === undefined) return { nodes: [] };
  const rows = store.all<Omit<IndexedNote, "keys"> & { keys: string; text: string | null }>(
    `SELECT n.id, n.path, t.description, t.keys, e.text
     FROM notes n JOIN tree_notes t ON t.note = n.id LEFT JOIN excerpts e ON e.passage = t.description
     WHERE n.folder = ? AND (SELECT origin FROM passages WHERE note = n.id LIMIT 1) IN (SELECT value FROM json_each(?))
     ORDER BY n.path`,
    ...[vault, JSON.stringify(visibleOrigins(store, viewer).ids)],
  );
  return growTree(
    rows.map(({ keys, text, ...row }) => ({ ...row, keys: { ...JSON.parse(keys), description: text ?? undefined } })),
  );
}

/** In the order of the file. */
export function passagesOf(store: Store, note: number, limit = OPENING_PASSAGES): (PassageText & { id: number })[] {
  return store.all(
    "SELECT id, label, text FROM passages JOIN excerpts ON passage = id WHERE note = ? ORDER BY line, id LIMIT ?",
    ...[note, limit],
  );
}

/** The passages that hold a note's front matter, which is all filed under line 1. */
export function frontMatterOf(store: Store, { id, keys }: IndexedNote): number[] {
  if (!keys.title && !hasTreeKeys(keys)) return [];
  return store.all<{ id: number }>(
    "SELECT id FROM passages JOIN excerpts ON passage = id WHERE note = ? AND line = 1",
    id,
  )
    .map(({ id }) => id);
}

/** What the root says, and then its branches with their descriptions. */
export function rootIndex(store: Store, root: Node<IndexedNote>): string {
  const frontMatter = frontMatterOf(store, root);
  const body = passagesOf(store, root.id, ROOT_PASSAGES).filter(({ id }) => !frontMatter.includes(id));
  const branches = root.children.filter(({ placed }) => !placed)
    .map(({ path, keys }) => `- ${[path, keys.description].filter(Boolean).join(": ")}`);
  return [...body.map(({ text }) => text), branches.join("\n")].join("\n\n").trim();
}

export function indexedProfile(store: Store, { id, path }: IndexedNote): Profile {
  return { text: passagesOf(store, id).map(labelled).join("\n"), vectors: storedVectors(store, path) };
}

/** The first vectors of the note at this path of the vault, if it has been embedded. */
export function storedVectors(store: Store, path: string): Float32Array[] {
  return store.all<{ vector: Quantized }>(
    `SELECT v.vector FROM folders f CROSS JOIN notes n ON n.folder = f.id CROSS JOIN passages p ON p.note = n.id
       CROSS JOIN vectors v ON v.passage = p.id WHERE f.is_vault AND n.path = ? ORDER BY p.id LIMIT ?`,
    ...[path, OPENING_PASSAGES],
  ).map(({ vector }) => componentsOf(vector));
}
