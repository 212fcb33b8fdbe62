/** Gemini as a utility model: it reads text and writes text, and is given no tools. */
import type { GenerateContentResponse, GoogleGenAI } from "@google/genai/web";
import { BadInput, rootCauseOf } from "../home/errors.ts";
import { type ChatModel, type Completion, ModelError, textOf } from "./chat.ts";

/** The model's thinking counts against this too. */
const MAX_OUTPUT_TOKENS = 16_000;

/** For a whole reply, which nobody watches as it is written. */
const TIMEOUT_MS = 180_000;

/** What a response schema may hold. `maxItems` is allowed too, but a large one has the schema refused as too complex. */
const KEYWORDS = new Set(
  "$id $defs $ref $anchor type format title description enum items prefixItems minItems minimum maximum anyOf oneOf properties additionalProperties required"
    .split(" "),
);

const BAD_KEY = /API[ _]key/i;

interface Account {
  apiKey: string;
  baseUrl: string;
}

export interface GeminiSettings extends Account {
  model: string;
  contextTokens: number;
}

/** The library's build for browsers, unlike that for Node, never looks for credentials on the machine or its network. */
async function connect({ apiKey, baseUrl }: Account): Promise<GoogleGenAI> {
  const { GoogleGenAI } = await import("@google/genai/web");
  return new GoogleGenAI({ apiKey, apiVersion: "v1beta", httpOptions: { baseUrl, timeout: TIMEOUT_MS } });
}

export function geminiChat({ model, contextTokens, ...account }: GeminiSettings): ChatModel {
  return {
    name: model,
    hosted: true,
    contextTokens,
    async complete({ system, messages, format, signal, onText }) {
      const client = await connect(account);
      try {
        signal.throwIfAborted();
        const completion = toCompletion(
          await client.models.generateContent({
            model,
            contents: messages.map(({ role, blocks }) => ({
              role: role === "user" ? "user" : "model",
              parts: [{ text: textOf(blocks, "\n\n").toWellFormed() }],
            })).filter(({ parts }) => parts[0].text.trim()),
            config: {
              systemInstruction: system,
              maxOutputTokens: MAX_OUTPUT_TOKENS,
              abortSignal: signal,
              ...format && { responseMimeType: "application/json", responseJsonSchema: supported(format.schema) },
            },
          }),
        );
        onText?.(textOf(completion.blocks));
        return completion;
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, model);
      }
    },
  };
}

/** Lists the models, which costs nothing. */
export async function checkGeminiKey(account: Account, signal: AbortSignal): Promise<void> {
  try {
    await (await connect(account)).models.list({ config: { pageSize: 1, abortSignal: signal } });
  } catch (error) {
    signal.throwIfAborted();
    const refusal = refusalIn(error);
    if (!refusal) throw new Error(`Gemini is unreachable: ${rootCauseOf(error)}.`);
    if (refusal.badKey) throw new BadInput("Google refused the key. Give `deus auth gemini` a new one.");
    throw new Error(`Gemini answered ${refusal.status}: ${refusal.said}`);
  }
}

function supported(schema: unknown, holdsNames = false): unknown {
  if (Array.isArray(schema)) return schema.map((each) => supported(each));
  if (typeof schema !== "object" || !schema) return schema;
  return Object.fromEntries(
    Object.entries(schema).filter(([key]) => holdsNames || KEYWORDS.has(key))
      .map(([key, value]) => [key, supported(value, !holdsNames && (key === "properties" || key === "$defs"))]),
  );
}

function toCompletion({ candidates: [candidate] = [], usageMetadata = {} }: GenerateContentResponse): Completion {
  const { promptTokenCount = 0, cachedContentTokenCount = 0, candidatesTokenCount = 0, thoughtsTokenCount = 0 } =
    usageMetadata;
  const text = candidate?.content?.parts?.map(({ text, thought }) => thought ? "" : text).join("") ?? "";
  const reason: string | undefined = candidate?.finishReason;
  return {
    blocks: [{ type: "text", text }],
    // A prompt that is blocked has no candidate.
    ending: reason === "STOP" ? "complete" : reason === "MAX_TOKENS" ? "cut_short" : "refused",
    usage: {
      inputTokens: promptTokenCount - cachedContentTokenCount,
      outputTokens: candidatesTokenCount + thoughtsTokenCount,
      cacheReadTokens: cachedContentTokenCount,
      cacheWriteTokens: 0,
    },
  };
}

interface Refusal {
  status: number;
  /** Google's name for it, such as FAILED_PRECONDITION. */
  code?: string;
  said: string;
  badKey: boolean;
  retryAfterMs?: number;
}

/** The library's error has the response's body for its message. */
function refusalIn(error: unknown): Refusal | undefined {
  if (!(error instanceof Error && "status" in error && typeof error.status === "number")) return undefined;
  const { status } = error;
  const body: { message?: string; status?: string; details?: { retryDelay?: string }[] } =
    JSON.parse(error.message)?.error ?? {};
  const said = body.message?.slice(0, 300) || `HTTP ${status}`;
  const delay = body.details?.find(({ retryDelay }) => retryDelay)?.retryDelay;
  const badKey = status === 401 || (status === 400 || status === 403) && BAD_KEY.test(said);
  return { status, code: body.status, said, badKey, retryAfterMs: delay ? parseFloat(delay) * 1000 : undefined };
}

function toModelError(error: unknown, model: string): ModelError {
  const refusal = refusalIn(error);
  if (!refusal) return new ModelError("passing", `The connection to Gemini failed: ${rootCauseOf(error)}`);
  const { status, code, said, badKey, retryAfterMs } = refusal;
  if (badKey) return new ModelError("lasting", "Google refused the API key. Put a valid GEMINI_API_KEY in deus's .env");
  if (status === 404) return new ModelError("lasting", `Google has no model ${model}. Correct its name in config.toml`);
  if (status === 402 || status === 403 || code === "FAILED_PRECONDITION") {
    return new ModelError("lasting", `Google refused this account: ${said}`);
  }
  if ([408, 429, 499].includes(status) || status >= 500) {
    return new ModelError("passing", `Gemini is unavailable (${status}): ${said}`, retryAfterMs);
  }
  if (status === 413 || /token count.*exceeds|payload size/i.test(said)) {
    return new ModelError("too_long", `The text is too long for Gemini: ${said}`);
  }
  return new ModelError("rejected", `Google rejected the request: ${said}`);
}
