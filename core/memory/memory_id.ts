const PREFIXES = { message: "msg", note: "note", fact: "fact", article: "article", digest: "digest" } as const;
export type MemoryKind = keyof typeof PREFIXES;
const KINDS = new Map(Object.entries(PREFIXES).map(([kind, prefix]) => [prefix as string, kind as MemoryKind]));

/** The id by which people and scripts name a memory. It stays the same through a rebuild, and a note's through a move. */
export function memoryId(kind: MemoryKind, row: number): string {
  return `${PREFIXES[kind]}-${row}`;
}

/** The reverse of `memoryId`. */
export function parseMemoryId(id: string): { kind: MemoryKind; row: number } {
  const [prefix, row] = id.split("-");
  return { kind: KINDS.get(prefix)!, row: Number(row) };
}

/** The id that someone typed, in its usual spelling, if it has the form of one. */
export function typedMemoryId(text: string): string | undefined {
  const [, prefix, row] = /^([a-z]+)-(\d{1,15})$/.exec(text.trim().toLowerCase()) ?? [];
  return KINDS.has(prefix) ? `${prefix}-${Number(row)}` : undefined;
}

/** The rows of those ids that are of this kind. */
export function rowsOf(kind: MemoryKind, ids: string[]): number[] {
  return ids.map(parseMemoryId).filter((id) => id.kind === kind).map(({ row }) => row);
}
