import Anthropic from "@anthropic-ai/sdk";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { rootCauseOf } from "../home/errors.ts";
import { type Block, type ChatMessage, type ChatModel, type Completion, ModelError } from "./chat.ts";

/** Room for a long file in one tool call, along with the model's thinking. */
const MAX_OUTPUT_TOKENS = 16_000;

/** The API sends pings while the model thinks, so a stream that is silent for this long has died. */
const SILENCE_MS = 120_000;

export interface AnthropicSettings {
  apiKey: string;
  baseUrl: string;
  model: string;
  contextTokens: number;
}

export function anthropicChat({ apiKey, baseUrl, model, contextTokens }: AnthropicSettings): ChatModel {
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: baseUrl,
    maxRetries: 0,
    timeout: SILENCE_MS,
    streamIdleTimeout: SILENCE_MS,
    openTelemetry: false,
  });
  return {
    name: model,
    hosted: true,
    contextTokens,
    async complete({ system, messages, tools, format, signal, onText }) {
      try {
        const stream = client.messages.stream({
          model,
          max_tokens: MAX_OUTPUT_TOKENS,
          // One mark caches the tools and the system prompt across conversations, and one this conversation so far.
          system: [{ type: "text", text: system, cache_control: { type: "ephemeral" } }],
          messages: markLastBlock(toParams(messages, model)),
          ...format &&
            { output_config: { format: { type: "json_schema", schema: transformJSONSchema(format.schema) } } },
          ...tools.length > 0 && {
            tools: tools.map(({ schema, ...tool }) => ({ ...tool, input_schema: { ...schema, type: "object" } })),
          },
        }, { signal });
        if (onText) stream.on("text", (text) => onText(text));
        return toCompletion(await stream.finalMessage(), model);
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, model);
      }
    },
  };
}

function toParams(messages: ChatMessage[], model: string): Anthropic.MessageParam[] {
  return messages
    .map(({ role, blocks }) => ({ role, content: blocks.flatMap((block) => toParam(block, model)) }))
    .filter(({ content }) => content.length > 0);
}

function toParam(block: Block, model: string): Anthropic.ContentBlockParam[] {
  switch (block.type) {
    case "text":
      return block.text.trim() ? [{ type: "text", text: block.text.toWellFormed() }] : [];
    case "image":
      return [{ type: "image", source: { type: "base64", media_type: block.mediaType, data: block.data } }];
    case "tool_call":
      return [{ type: "tool_use", id: block.id, name: block.name, input: block.input }];
    case "tool_result":
      return [{
        type: "tool_result",
        tool_use_id: block.id,
        content: block.text.toWellFormed(),
        is_error: block.failed,
      }];
    case "reasoning":
      return block.model === model ? [block.block as Anthropic.ContentBlockParam] : [];
  }
}

function markLastBlock(messages: Anthropic.MessageParam[]): Anthropic.MessageParam[] {
  Object.assign(messages.at(-1)!.content.at(-1)!, { cache_control: { type: "ephemeral" } });
  return messages;
}

function toCompletion({ content, stop_reason, usage }: Anthropic.Message, model: string): Completion {
  if (!stop_reason) throw new Error("the stream ended early");
  const cutShort = stop_reason === "max_tokens" || stop_reason === "model_context_window_exceeded";
  return {
    blocks: content.map((block): Block => {
      if (block.type === "text") return { type: "text", text: block.text };
      if (block.type === "tool_use") return { type: "tool_call", id: block.id, name: block.name, input: block.input };
      return { type: "reasoning", model, block };
    }),
    ending: stop_reason === "refusal" ? "refused" : cutShort ? "cut_short" : "complete",
    usage: {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cache_read_input_tokens ?? 0,
      cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    },
  };
}

function toModelError(error: unknown, model: string): ModelError {
  if (!(error instanceof Anthropic.APIError) || error.status === undefined) {
    const cause = error instanceof Anthropic.APIError && error.apiMessage || rootCauseOf(error);
    return new ModelError("passing", `The connection to Claude failed: ${cause}`);
  }
  const { status, headers } = error;
  const said = error.apiMessage ?? `HTTP ${status}`;
  if (status === 401) {
    return new ModelError("lasting", "Anthropic refused the API key. Put a valid ANTHROPIC_API_KEY in deus's .env");
  }
  if (status === 404) {
    return new ModelError("lasting", `Anthropic has no model ${model}. Correct its name in config.toml`);
  }
  if (status === 402 || status === 403 || /credit balance|usage limits/i.test(said)) {
    return new ModelError("lasting", `Anthropic refused this account: ${said}`);
  }
  if (status === 413 || /prompt is too long|context (limit|window)/i.test(said)) {
    return new ModelError("too_long", `The conversation is too long for Claude: ${said}`);
  }
  if ([408, 409, 429].includes(status) || status >= 500) {
    const retryAfterMs = Number(headers?.get("retry-after")) * 1000 || undefined;
    return new ModelError("passing", `Claude is unavailable (${status}): ${said}`, retryAfterMs);
  }
  return new ModelError("rejected", `Anthropic rejected the request: ${said}`);
}
