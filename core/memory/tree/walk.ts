/** The way down the tree, and sideways, to the notes that bear on a question. */
import { lineOf, type Node, original, type TreeNote } from "./tree.ts";

/** The branches opened at each level. More found nothing more. */
const BEAM = 3;

/** A description says what a note is for, so it counts for a little more than a passage that happens to fit. */
const CONTENT = 0.9;

/** What the weaker of description and content adds, and what the description of the note's branch adds. */
const SUPPORT = 0.3;

/** A branch mostly points to its notes, which should come before it. */
const BRANCH = 0.8;

/** What is left of a note's score after a hop along `see_also`. It is above `NEAR`, so the best note's hops are given. */
const HOP = 0.7;

/** Notes are given down to this share of the best one's score. */
const NEAR = 0.5;

/** Among years of daily notes some always fit by chance, so only this many strays may come before the tree's own. */
const MAX_STRAYS = 2;

/** A vague message is a little like every note, so this much of the middle note's score is taken from the best. */
const BACKGROUND = 0.6;

/** The first few notes may all be answers, so the middle one is never among them. */
const LEADERS = 5;

/** When the best note is good enough. Keywords and vectors score differently, and each has its own. */
export interface Bar {
  /** What the best must score above the background. */
  enough: number;
  /** What an unrelated note scores, for a tree too small to show it. */
  unrelated: number;
}

/** How well a note fits the question: about 0 if it has nothing to do with it, and about 1 if it answers it. */
export interface Fit {
  description: number;
  content: number;
}

export interface Reached<Note extends TreeNote> {
  node: Node<Note>;
  score: number;
  /** The edge that led here, and for a sideways one, the note that it left. */
  via: "children" | "see_also" | "alias_of";
  from?: Node<Note>;
}

/**
 * The best first, or none if nothing fits. `leads` are notes that are known to have something of the question in them:
 * they draw the walk to their branches, whose descriptions cannot name all that is below.
 */
export function walk<Note extends TreeNote>(
  root: Node<Note>,
  leads: Node<Note>[],
  fitOf: (node: Node<Note>) => Fit,
  bar: Bar,
): Reached<Note>[] {
  function scoreOf(node: Node<Note>): number {
    const { description, content } = fitOf(node);
    const [better, worse] = [description, content * CONTENT].sort((a, b) => b - a);
    const context = node.placed || node.parent === root || !node.parent ? 0 : fitOf(node.parent).description;
    return (better + SUPPORT * (worse + context)) *
      (node.children.length > 0 ? BRANCH : 1);
  }

  const promise = new Map<Node<Note>, number>();
  for (const lead of leads) {
    for (const node of lineOf(lead)) promise.set(node, Math.max(promise.get(node) ?? 0, scoreOf(lead)));
  }
  const reached = new Map<Node<Note>, Reached<Note>>();
  function reach(step: Reached<Note>): void {
    const node = original(step.node);
    if (node === root || step.score <= (reached.get(node)?.score ?? 0)) return;
    reached.set(node, node === step.node ? step : { ...step, node, via: "alias_of", from: step.node });
  }
  const bestFirst = (): Reached<Note>[] => [...reached.values()].sort((a, b) => b.score - a.score);

  for (let open = [root]; open.length > 0;) {
    const level = open.flatMap(({ children }) => children).map((node) => ({ node, score: scoreOf(node) }));
    for (const step of level) reach({ ...step, via: "children" });
    open = level.filter(({ node }) => node.children.length > 0)
      .map(({ node, score }) => ({ node, score: Math.max(score, promise.get(node) ?? 0) }))
      .sort((a, b) => b.score - a.score).slice(0, BEAM).map(({ node }) => node);
  }

  const all = bestFirst();
  const middle = all[Math.max(LEADERS, all.length >> 1)]?.score ?? bar.unrelated;
  const good = all.filter(({ score }) => score - BACKGROUND * middle >= bar.enough);
  if (good.length === 0) return [];
  const floor = NEAR * (good.find(({ node }) => !isStray(node)) ?? good[0]).score;
  const near = (): Reached<Note>[] => bestFirst().filter(({ score }) => score >= floor);
  for (const { node: from, score } of near()) {
    for (const node of from.named.see_also) reach({ node, score: score * HOP, via: "see_also", from });
  }
  const crowd = new Set(near().filter(({ node }) => isStray(node)).slice(MAX_STRAYS));
  return [...near().filter((step) => !crowd.has(step)), ...crowd];
}

/** The owner has neither hung it nor described it. */
function isStray({ placed, keys }: Node): boolean {
  return placed && !keys.description;
}
