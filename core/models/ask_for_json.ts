/** The one way to get data from a model. */
import * as z from "zod";
import { type ChatModel, type Completion, ModelError, textOf } from "./chat.ts";

/** A model that fails twice, the second time knowing why, needs an easier question. */
const ATTEMPTS = 2;

export interface JsonQuestion<Schema extends z.ZodType> {
  system: string;
  text: string;
  /** Of an object. The provider holds the reply to it, but `system` must still say what each field means. */
  schema: Schema;
  /** Room for the longest sensible reply. A small model can repeat itself for ever. */
  maxTokens: number;
  signal: AbortSignal;
}

/** The model answered, but not with what was asked for. The message never quotes the reply. */
export class Unparsable extends ModelError {
  constructor(model: string, fault: string) {
    super("rejected", `${model} gave no usable reply: ${fault}`);
  }
}

/** Fails as the model does, or with `Unparsable`. */
export async function askForJson<Schema extends z.ZodType>(
  model: ChatModel,
  { system, text, schema, maxTokens, signal }: JsonQuestion<Schema>,
): Promise<z.output<Schema>> {
  const format = { schema: jsonSchemaOf(schema), maxTokens };
  for (let attempt = 1, complaint = "";; attempt++) {
    const blocks = [{ type: "text", text: text + complaint } as const];
    const completion = await model.complete({
      system,
      messages: [{ role: "user", blocks }],
      tools: [],
      format,
      signal,
    });
    const result = read(completion, schema);
    if ("data" in result) return result.data;
    // The same question would be cut short or refused again.
    if (attempt === ATTEMPTS || completion.ending !== "complete") throw new Unparsable(model.name, result.fault);
    complaint = `\n\nYour last reply could not be used: ${result.fault}. Reply with one JSON object and nothing else.`;
  }
}

export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}

function read<Schema extends z.ZodType>(
  { blocks, ending }: Completion,
  schema: Schema,
): { data: z.output<Schema> } | { fault: string } {
  if (ending !== "complete") return { fault: ending === "refused" ? "it refused" : "it was cut short" };
  // A server that does not enforce the format lets thoughts, a code fence or a remark through.
  const reply = textOf(blocks).replace(/^\s*<think>[^]*?<\/think>/, "");
  let value: unknown;
  try {
    value = JSON.parse(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
  } catch {
    return { fault: "it was not JSON" };
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return { data };
  const [{ path, message }] = error.issues;
  return { fault: `${path.join(".") || "the object"} was wrong (${message})` };
}
