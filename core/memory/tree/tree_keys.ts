/** What a note's front matter says about its place in the tree. */

export const ROOT = "MEMORY_TREE.md";

export const EDGE_KEYS = ["parent", "children", "see_also", "alias_of"] as const;
export type EdgeKey = typeof EDGE_KEYS[number];

/** Each edge is a path or a `[[wikilink]]`, as it was written. */
export interface TreeKeys extends Partial<Record<EdgeKey, string[]>> {
  id?: string;
  title?: string;
  description?: string;
}

/** `title` is not among them, because many notes that have nothing to do with a tree have one. */
export const TELLING_KEYS: string[] = ["id", "description", "summary", ...EDGE_KEYS];

const LEFT_OUT_PATH = /(^|\/)((session-|chat-)?logs\/|checkpoints\/|atoms\/|archive(\/|\.md$))|\.txt$/i;
const LEFT_OUT_TYPES = ["session", "checkpoint", "atom", "entity-article"];

/** Undefined for a note that the tree leaves out. */
export function treeKeysOf(path: string, properties: Record<string, unknown>): TreeKeys | undefined {
  const text = (key: string): string | undefined =>
    typeof properties[key] === "string" && !isNull(properties[key]) ? properties[key].trim() : undefined;
  const isGenerated = text("generated_by") === "deus";
  if (isGenerated || LEFT_OUT_PATH.test(path) || LEFT_OUT_TYPES.includes(text("type") ?? "")) return undefined;
  const keys: TreeKeys = { id: text("id"), title: text("title"), description: text("description") ?? text("summary") };
  for (const key of EDGE_KEYS) if (key in properties) keys[key] = edgesIn(properties[key]);
  return keys;
}

export function hasTreeKeys({ title: _, ...keys }: TreeKeys): boolean {
  return Object.values(keys).some((value) => value !== undefined);
}

/** Whether it can only be meant as a link. `children: Bia` may be about people. */
export function isPlainlyLink(edge: string): boolean {
  return /^\[\[|\.md$/i.test(edge);
}

function edgesIn(value: unknown): string[] {
  if (typeof value === "string") {
    const edges = value.match(/\[\[.+?\]\]/g) ?? value.split(/(?<=\.md)\s*,|\n/i);
    return edges.map((edge) => edge.trim()).filter((edge) => !isNull(edge));
  }
  if (!Array.isArray(value)) return [];
  // To YAML, an unquoted [[Costa, Rui]] is a list that holds a list of two.
  const [inner] = value;
  const isWikilink = value.length === 1 && Array.isArray(inner) && inner.every((part) => typeof part === "string");
  return isWikilink ? [`[[${inner.join(", ")}]]`] : value.flatMap(edgesIn);
}

/** Front matter is read with every value as text. */
function isNull(value: string): boolean {
  return /^\s*(~|null)?\s*$/i.test(value);
}
