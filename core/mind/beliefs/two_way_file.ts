/** The two generated files that the owner is meant to edit. */
import { join } from "node:path";
import { BadInput } from "../../home/errors.ts";
import type { GeneratedFiles } from "../../home/generated_files.ts";
import { readTextFile, statIfPresent } from "../../home/text_file.ts";

export interface TwoWayFile {
  key: string;
  path: string;
}

export const BELIEFS_FILE: TwoWayFile = { key: "beliefs", path: "beliefs/core.jsonl" };
export const REVIEW_FILE: TwoWayFile = { key: "pending-beliefs", path: "review/pending-beliefs.md" };

/** Thousands of beliefs, where a prompt has room for dozens. */
const MAX_BYTES = 5e6;

/**
 * If the file has been edited, runs `read` on it in a transaction, and from then on lets deus write over it. If `read`
 * throws, nothing is changed and the file stays the owner's.
 */
export function takeIn(
  files: GeneratedFiles,
  { key, path }: TwoWayFile,
  read: (text: string, path: string) => void,
): void {
  const absolute = join(files.home.config.vault, path);
  const info = statIfPresent(absolute);
  if (!info) return;
  if (!info.isFile) throw new BadInput(`${absolute} is not a file. Move it away, and deus will write its own.`);
  if (info.size > MAX_BYTES) throw new BadInput(`${absolute} is over the limit of ${MAX_BYTES / 1e6} MB. Shorten it.`);
  files.adopt(key, path, () => {
    const text = readTextFile(absolute);
    try {
      read(text, absolute);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      throw new BadInput(`${error.message} Correct that line, or delete the file to have it written again.`);
    }
  });
}
