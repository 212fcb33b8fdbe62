/** The tree that a set of notes declares, whether they were read from the files or from the index. */
import { edgeResolver, isRoot } from "./resolve_edge.ts";
import { EDGE_KEYS, type EdgeKey, type TreeKeys } from "./tree_keys.ts";

export interface TreeNote {
  /** Within the vault. */
  path: string;
  keys: TreeKeys;
}

export type Node<Note extends TreeNote = TreeNote> = Note & {
  /** The notes that its own keys name. */
  named: Record<EdgeKey, Node<Note>[]>;
  dangling: { key: EdgeKey; edge: string }[];
  /** The notes that have it among their `children`. */
  listedBy: Node<Note>[];
  /** Where it hangs. Following these never goes round in a circle. */
  parent?: Node<Note>;
  children: Node<Note>[];
  /** Whether deus chose its parent. */
  placed: boolean;
};

export interface Tree<Note extends TreeNote = TreeNote> {
  root?: Node<Note>;
  nodes: Node<Note>[];
}

/** A note hangs from its own `parent`, or else from one that lists it. An edge that would close a cycle is passed over. */
export function growTree<Note extends TreeNote>(notes: Note[]): Tree<Note> {
  const nodes = notes.map((note): Node<Note> => ({
    ...note,
    named: { parent: [], children: [], see_also: [], alias_of: [] },
    dangling: [],
    listedBy: [],
    children: [],
    placed: false,
  }));
  const resolve = edgeResolver(nodes);
  for (const node of nodes) {
    for (const key of EDGE_KEYS) {
      for (const edge of node.keys[key] ?? []) {
        const target = resolve(edge, node);
        if (!target) node.dangling.push({ key, edge });
        else if (!node.named[key].includes(target)) node.named[key].push(target);
      }
    }
    for (const child of node.named.children) child.listedBy.push(node);
  }
  const root = nodes.find(({ path }) => isRoot(path));
  for (const node of nodes) {
    const parent = node !== root && declaredParents(node).find((parent) => !lineOf(parent).includes(node));
    if (parent) hang(node, parent);
  }
  return { root, nodes };
}

export function declaredParents<Note extends TreeNote>(node: Node<Note>): Node<Note>[] {
  return [...new Set([...node.named.parent, ...node.listedBy])];
}

export function hang<Note extends TreeNote>(node: Node<Note>, parent: Node<Note>): void {
  node.parent = parent;
  parent.children.push(node);
}

/** From the top down to the note itself. */
export function lineOf<Note extends TreeNote>(node: Node<Note>): Node<Note>[] {
  const line = [node];
  while (line[0].parent) line.unshift(line[0].parent);
  return line;
}

/** The note that an alias stands for. Any other stands for itself. */
export function original<Note extends TreeNote>(node: Node<Note>): Node<Note> {
  const seen = new Set([node]);
  for (const { named: { alias_of: [target] } } of seen) if (target) seen.add(target);
  return [...seen].at(-1)!;
}
