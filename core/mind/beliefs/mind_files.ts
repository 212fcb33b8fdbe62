/** Keeps the vault's beliefs, review, logs and daily memory in step with the tables. Call these outside any transaction. */
import { BadInput } from "../../home/errors.ts";
import { FileTally, GeneratedFiles, generatedPath } from "../../home/generated_files.ts";
import type { Home } from "../../home/home.ts";
import { logKey, writeDayFiles } from "../events/day_files.ts";
import { daysToWrite } from "../events/event_table.ts";
import { readBeliefsFile, type TakenIn, writeBeliefsFile } from "./beliefs_file.ts";
import { readReviewFile, writeReviewFile } from "./review_file.ts";
import { BELIEFS_FILE, REVIEW_FILE } from "./two_way_file.ts";

export interface Edits extends TakenIn {
  /** The ids of what the review file decided. */
  decided: string[];
  /** Why a file could not be taken in, with its line. Such a file is left as it is. */
  problems: string[];
}

/** Takes in the owner's edits to the beliefs and to the review, and writes nothing. */
export function takeInEdits(home: Home, now: number): Edits {
  using files = new GeneratedFiles(home);
  return readBoth(files, now);
}

export interface WriteOptions {
  /** Also the days that have not changed, which brings back files that were deleted. */
  all?: boolean;
  /** Start no file that has not been written before, as after forgetting. */
  existingOnly?: boolean;
}

/** Takes in the owner's edits, and then writes whatever lags behind the tables. */
export function writeMindFiles(home: Home, now: number, options: WriteOptions = {}): Edits & { files: FileTally } {
  using files = new GeneratedFiles(home);
  const edits = readBoth(files, now);
  const tally = new FileTally();
  const isWanted = (key: string): boolean => !options.existingOnly || generatedPath(home.store, key) !== undefined;
  if (isWanted(BELIEFS_FILE.key)) tally.count(home, BELIEFS_FILE.key, () => writeBeliefsFile(files));
  if (isWanted(REVIEW_FILE.key)) tally.count(home, REVIEW_FILE.key, () => writeReviewFile(files, now));
  for (const day of daysToWrite(home.store, options.all ?? false)) {
    if (isWanted(logKey(day))) writeDayFiles(files, day, tally);
  }
  return { ...edits, files: tally };
}

function readBoth(files: GeneratedFiles, now: number): Edits {
  const problems: string[] = [];
  function attempt<Result>(read: (files: GeneratedFiles, now: number) => Result): Result | undefined {
    try {
      return read(files, now);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      problems.push(error.message);
    }
  }
  const taken = attempt(readBeliefsFile) ?? { added: [], changed: [], retired: [] };
  return { ...taken, decided: attempt(readReviewFile) ?? [], problems };
}
