/** What the owners of tables share in order to erase forgotten words. */
import type { Store } from "./store.ts";

/** Stands where words were. */
export const FORGOTTEN = "[forgotten]";

export type TextTest = (text: string) => boolean;

/** Recognises forgotten words in other text. */
export interface Traces {
  /** A quick test that passes more than the others do, for going through a large table. */
  mayBeIn: TextTest;
  /** The text has their distinctive words. That is enough where its writer could have seen them. */
  echoedIn: TextTest;
  /** The text has a run of them, which is no coincidence wherever it stands. */
  quotedIn: TextTest;
}

/** Whether any string or number within a JSON value passes the test. */
export function holdsText(value: unknown, test: TextTest): boolean {
  if (typeof value === "object" && value) return Object.values(value).some((inner) => holdsText(inner, test));
  return (typeof value === "string" || typeof value === "number") && test(String(value));
}

/** Gives the rows that were found, and those that have been added since. */
export type Sifted = () => number[];

/** A few milliseconds of reading. */
const PAGE = 500;

/** Goes through a column of a table that may be huge, and lets other work in between its pages. */
export async function sift(store: Store, table: string, column: string, test: TextTest): Promise<Sifted> {
  const found: number[] = [];
  let last = 0;
  function readPage(): boolean {
    const rows = store.all<{ id: number; text: string }>(
      `SELECT rowid AS id, ${column} AS text FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE}`,
      last,
    );
    for (const { id, text } of rows) if (test(text)) found.push(id);
    last = rows.at(-1)?.id ?? last;
    return rows.length === PAGE;
  }
  while (readPage()) await giveWay();
  return () => {
    while (readPage());
    return found;
  };
}

export function giveWay(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
