/** A model-written vault, and model-labelled first messages. */

export interface Opening {
  text: string;
  /** Any one of these notes answers it. Empty if none does. */
  answers: string[];
  heldOut: boolean;
}

const read = (name: string): string => Deno.readTextFileSync(new URL(name, import.meta.url));

export function sampleVault(): Record<string, string> {
  const files = read("vault.txt").split(/^==> /m).slice(1);
  return Object.fromEntries(files.map((file) => [file.split("\n", 1)[0], file.slice(file.indexOf("\n") + 1)]));
}

export function openings(): Opening[] {
  return read("questions.txt").split("\n").filter((line) => line && !line.startsWith("#")).map((line, i) => {
    const [text, answers] = line.split("|").map((part) => part.trim());
    return { text, answers: answers ? answers.split("; ") : [], heldOut: i % 3 === 2 };
  });
}
