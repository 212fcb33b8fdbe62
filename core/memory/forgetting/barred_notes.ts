/** A note's file is the owner's, and is read again and again. What was forgotten of it is kept out as it is read. */
import { hash } from "node:crypto";
import type { TextTest } from "../../home/erasing.ts";
import type { Store } from "../../home/store.ts";
import { wordsOf } from "../words.ts";

/** Passages are cut anew when a note is edited, and sentences are not. Joined, these give the text again. */
function sentencesOf(text: string): string[] {
  return text.split(/(?<=\n|[.!?]["')]?\s|[。！？])/);
}

function hashOf(sentence: string): string {
  return hash("sha256", wordsOf(sentence).join(" "), "base64url").slice(0, 16);
}

/** Undefined if nothing of the note is barred, and "all" if everything is. */
function barOf(store: Store, note: number): string[] | "all" | undefined {
  const bar = store.get<{ sentences: string | null }>("SELECT sentences FROM barred_notes WHERE note = ?", note);
  return bar && (bar.sentences === null ? "all" : JSON.parse(bar.sentences));
}

/** Bars these passages of a note, or the `whole` of it. A sentence that `isUnique` is barred from every note. */
export function barNote(store: Store, note: number, texts: string[], whole: boolean, isUnique: TextTest): void {
  const sentences = texts.flatMap(sentencesOf).filter((sentence) => wordsOf(sentence).length > 0);
  const before = barOf(store, note) ?? [];
  const listed = whole || before === "all" ? undefined : JSON.stringify([...before, ...sentences.map(hashOf)]);
  store.run("INSERT OR REPLACE INTO barred_notes SELECT id, hash, ? FROM notes WHERE id = ?", listed, note);
  for (const each of sentences.filter(isUnique)) {
    store.run("INSERT OR IGNORE INTO barred_sentences VALUES (?)", hashOf(each));
  }
}

/** What may be indexed of a note's passage: usually all of it, and maybe nothing. */
export function unbarred(store: Store, note: number, text: string): string {
  const bar = barOf(store, note);
  if (bar === "all") return "";
  if (!bar && !store.value("SELECT 1 FROM barred_sentences LIMIT 1")) return text;
  const sentences = sentencesOf(text);
  const kept = sentences.filter((sentence) => {
    const hash = hashOf(sentence);
    return !bar?.includes(hash) && !store.value("SELECT 1 FROM barred_sentences WHERE hash = ?", hash);
  });
  return kept.length === sentences.length ? text : kept.join("").trim();
}
