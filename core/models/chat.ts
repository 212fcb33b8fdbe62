/** The port to a chat model. These shapes are also how a conversation's history is stored. */

export interface ToolCall {
  type: "tool_call";
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  type: "tool_result";
  /** Of the call. */
  id: string;
  name: string;
  text: string;
  failed: boolean;
}

export interface Text {
  type: "text";
  text: string;
}

export interface Image {
  type: "image";
  mediaType: "image/jpeg" | "image/png";
  /** In base64. */
  data: string;
}

/** A provider's own record of a model's thinking, which that model needs back, unchanged, while it uses tools. */
export interface Reasoning {
  type: "reasoning";
  model: string;
  block: unknown;
}

export type Block = Text | Image | ToolCall | ToolResult | Reasoning;

export interface ChatMessage {
  role: "user" | "assistant";
  blocks: Block[];
}

export interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema of an object. */
  schema: Record<string, unknown>;
}

/** Holds a reply to JSON of one shape. */
export interface JsonFormat {
  /** JSON Schema of an object. A provider leaves out the keywords that it cannot enforce. */
  schema: Record<string, unknown>;
  /** Where a local model is cut off. A hosted one may use more, since it thinks first. */
  maxTokens: number;
}

export interface ChatRequest {
  system: string;
  messages: ChatMessage[];
  tools: ToolDefinition[];
  format?: JsonFormat;
  signal: AbortSignal;
  onText?(text: string): void;
  /** The text so far is void, because the request is about to be made again. */
  onRetry?(reason: string): void;
}

export interface Usage {
  /** Those that were neither read from the cache nor written to it. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export interface Completion {
  blocks: Block[];
  ending: "complete" | "cut_short" | "refused";
  usage: Usage;
}

export interface ChatModel {
  readonly name: string;
  /** Whether what it is sent goes to a company's servers. */
  readonly hosted: boolean;
  readonly contextTokens: number;
  /** Fails with a `ModelError`, or with the signal's reason. */
  complete(request: ChatRequest): Promise<Completion>;
}

/** `passing` may succeed if tried again, `too_long` and `rejected` blame the request, and `lasting` needs the owner. */
export type Failure = "passing" | "too_long" | "rejected" | "lasting";

export class ModelError extends Error {
  constructor(readonly failure: Failure, message: string, readonly retryAfterMs?: number) {
    super(message);
  }
}

export function textOf(blocks: Block[], separator = ""): string {
  return blocks.flatMap((block) => block.type === "text" ? [block.text] : []).join(separator);
}

/** A little high for English, and about right for code and for other scripts. */
export const BYTES_PER_TOKEN = 3.5;

export function estimateTokens(text: string): number {
  return Math.ceil(new TextEncoder().encode(text).length / BYTES_PER_TOKEN);
}

/** For the largest that is sent. */
const IMAGE_TOKENS = 2500;

/** Of messages, tools or any other part of a request. */
export function countTokens(value: unknown): number {
  let images = 0;
  const json = JSON.stringify(value, (_, each) => each?.type === "image" && each.mediaType ? void images++ : each);
  return estimateTokens(json) + images * IMAGE_TOKENS;
}
