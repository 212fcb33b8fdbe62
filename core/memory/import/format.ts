/** What the reader of a format is given, and what it gives. */
import { hash } from "node:crypto";
import type { Origin, Privacy } from "../../home/privacy.ts";
import type { Said } from "../messages.ts";
import type { DateOrder } from "./choices.ts";

export interface Format {
  /** Whether a file that starts like this is in the format. `head` has no leading white space, and may end anywhere. */
  recognises(head: string): boolean;
  /** Gives each conversation's messages in order. A fault anywhere in the file is a `BadInput`. */
  read(file: ExportFile, options: ReadOptions): AsyncIterable<Imported>;
}

export interface ExportFile {
  /** As the user would find it, such as `export.zip/conversations.json`. */
  name: string;
  /** From the start at each call, so that a reader can go through a huge file twice rather than hold it. */
  text(): AsyncIterable<string>;
  /** For damage that the format's own program leaves behind, and reads past. */
  warn(line: string): void;
}

export interface ReadOptions {
  /** Where the times that name no zone were written. */
  zone: string;
  dateOrder?: DateOrder;
}

export interface Imported extends Said {
  /** Names the conversation within the file. */
  conversation: string;
  title?: string;
  /** Its id within the file. */
  ref: string;
  /** The same in every export that holds this message, whatever the file is called. */
  key: string;
  /** Set where the format has no ids, so that another message, here or in another chat, may have the same key. */
  anonymous?: boolean;
  /** Set where the speaker only passed on someone else's words. */
  forwarded?: boolean;
  /** The level that the file itself asks for. */
  privacy?: Privacy;
  /** What `memory export` recorded, so that the message comes back as it was and is known for the same one. */
  exported?: Omit<Origin, "privacy"> & { fingerprint?: string };
  /** Sorts a conversation whose file may be in any order. */
  rank?: number;
}

export function keyOf(...parts: (string | number)[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url");
}

/** The two sides of a conversation with a model. */
export function sideOf(isOwner: boolean): Pick<Said, "role" | "speaker"> {
  return isOwner ? { role: "owner", speaker: "user" } : { role: "assistant", speaker: "assistant" };
}
