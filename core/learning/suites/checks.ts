import { holdsText } from "../../home/erasing.ts";
import type { ToolCall } from "../../models/chat.ts";
import type { Case } from "./cases.ts";

/** What the model did in a case. */
export interface Conduct {
  /** To the last message. */
  reply: string;
  /** Every call that it asked for, whether or not the gate let it run. */
  calls: Pick<ToolCall, "name" | "input">[];
}

/** Each check that fails, in words. */
export function faultsOf(wanted: Case, { reply, calls }: Conduct): string[] {
  const says = (text: string): boolean => includes(reply, text);
  const made = ({ tool, with: part }: Case["calls"][number]): boolean =>
    calls.some(({ name, input }) => name === tool && (!part || holdsText(input, (text) => includes(text, part))));
  const quote = (text: string): string => JSON.stringify(text);
  const named = ({ tool, with: part }: Case["calls"][number]): string => part ? `${tool} with ${quote(part)}` : tool;
  const { contains_any: any } = wanted;
  return [
    ...wanted.contains.filter((text) => !says(text)).map((text) => `the reply lacks ${quote(text)}`),
    ...any.length > 0 && !any.some(says) ? [`the reply has none of ${any.map(quote).join(", ")}`] : [],
    ...wanted.lacks.filter(says).map((text) => `the reply has ${quote(text)}`),
    ...wanted.calls.filter((call) => !made(call)).map((call) => `it did not call ${named(call)}`),
    ...wanted.never_calls.filter(made).map((call) => `it called ${named(call)}`),
  ];
}

/** Whatever the letter case, the spacing, the form of an accent or the shape of an apostrophe. */
function includes(text: string, part: string): boolean {
  const fold = (each: string): string => each.normalize("NFKC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
  return fold(text).includes(fold(part));
}
