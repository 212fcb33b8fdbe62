/** What a search takes and gives. */
import type { Origin, Viewer } from "../../home/privacy.ts";
import type { MemoryKind } from "../memory_id.ts";

export const MAX_RESULTS = 1000;

export interface Query {
  text: string;
  viewer: Viewer;
  top: number;
  /** Anchors words such as "last week". */
  now: number;
  since?: number;
  /** Exclusive. */
  until?: number;
  /** Only notes whose path matches this glob. */
  path?: string;
  /** Skip the reranker. */
  fast?: boolean;
  /** Return the best there is, even if nothing is relevant. */
  noAbstain?: boolean;
  /** Ids of memories to leave out. */
  except?: string[];
}

export interface Hit {
  id: string;
  kind: MemoryKind;
  /** A message's id as imported, or a note's path within its folder. */
  ref: string;
  /** The chat, file or folder that it came from. */
  source: string;
  time: number;
  /** Its best passage. */
  text: string;
  /** From 0 to 1. Only scores of one answer can be compared. */
  score: number;
  origin: Origin;
  speaker?: string;
  /** A note's absolute path, and the line on which the passage starts. */
  path?: string;
  line?: number;
}

/** A fact, something in time, a topic to explore, or every instance of something. */
export type QuestionKind = "factual" | "temporal" | "exploratory" | "exhaustive";

export interface Answer {
  kind: QuestionKind;
  abstained: boolean;
  hits: Hit[];
}

export type Search = (query: Query) => Promise<Answer>;
