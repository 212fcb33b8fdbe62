import { isMap, isNode, isSeq, parseDocument, stringify } from "yaml";

const BLOCK = /^(\s*---[ \t]*\r?\n)((?:.*\r?\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;

/**
 * The text of a note with `path` as its parent. Only that value changes, or one line is added, so it takes the file's
 * text as it is stored: with its byte order mark and its own line ends.
 */
export function withParent(text: string, path: string): string {
  const [lineEnd] = /\r\n?|\n/.exec(text) ?? [];
  const [, opening, yaml = ""] = BLOCK.exec(text.replace(/\r(?!\n)/g, "\n")) ?? [];
  const { contents } = parseDocument(yaml, { schema: "failsafe" });
  if (!isMap(contents) || contents.flow) throw new Error("its front matter is not one key to a line");
  const splice = (start: number, end: number, put: string): string =>
    text.slice(0, opening.length + start) + put + text.slice(opening.length + end);
  const scalar = (value: string): string => stringify(value, { lineWidth: 0 }).trimEnd();

  const pair = contents.items.find(({ key }) => String(key).toLowerCase() === "parent");
  if (!pair) {
    const indent = /[ ]*$/.exec(yaml.slice(0, contents.range[0]))![0];
    return splice(yaml.length, yaml.length, `${indent}parent: ${scalar(path)}${lineEnd}`);
  }
  const value = isSeq(pair.value) && !pair.value.flow ? pair.value.items[0] : pair.value;
  if (!isNode(value)) throw new Error("its parent key has no value");
  const [start, end] = value.range!;
  const old = yaml.slice(start, end).trimEnd();
  const edge = scalar(old.includes("[[") ? `[[${path.replace(/\.md$/i, "")}]]` : path);
  if (old) return splice(start, start + old.length, edge);
  const afterColon = yaml.slice(0, start).trimEnd().length;
  return splice(afterColon, afterColon, ` ${edge}`);
}
