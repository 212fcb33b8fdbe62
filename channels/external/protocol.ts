/** What an outside program may answer. docs/channels/external.md describes the tools. */
import * as z from "zod";
import type { Incoming } from "../../core/host/channel.ts";

/** Longer than any platform's ids and names, and short enough for a line of the log. */
const MAX_LINE = 500;
/** The last moment of the year 9999, beyond which dates cannot be shown. */
const MAX_TIME = 253_402_300_799_999;
/** Below this, a part has no room for the fences of a code block. */
const MIN_MESSAGE_LENGTH = 200;

/** Text for a log, a terminal or a speaker's label, where a line break or an escape could pass for something else. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim().slice(0, MAX_LINE);
}

const line = z.string().transform(oneLine);
const id = z.string().min(1).max(MAX_LINE).regex(/^\P{Cc}*$/u, "expected no control characters");
const time = z.int().min(0).max(MAX_TIME);

export const MessageSchema: z.ZodType<Incoming> = z.object({
  key: id,
  address: z.object({ chat: id, topic: id.optional() }),
  direct: z.boolean(),
  sender: z.object({ id, name: line }),
  time,
  text: z.string(),
  mentioned: z.boolean().default(false),
  forwardedFrom: line.optional(),
  quoted: z.object({
    sender: z.union([z.literal("deus"), z.object({ id: id.or(z.literal("")).default(""), name: line })]),
    time,
    text: z.string(),
  }).optional(),
  edited: z.boolean().optional(),
  attachments: z.array(
    z.object({ name: line, size: z.int().min(0).optional(), handle: z.string(), voice: z.boolean().optional() }),
  ).optional(),
  unreadable: line.optional(),
  reaction: z.object({ to: id, emoji: line, removed: z.boolean().optional() }).optional(),
});

const StatusSchema = z.discriminatedUnion("state", [
  z.object({
    state: z.literal("connected"),
    account: line,
    owner: id.optional(),
    maxLength: z.int().min(MIN_MESSAGE_LENGTH).optional(),
  }),
  z.object({ state: z.literal("unhealthy"), reason: line, needsOwner: z.boolean().optional() }),
]);
export type Status = z.output<typeof StatusSchema>;

/** Each message is checked on its own, so that a bad one does not hold up the rest. */
export const NewsSchema = z.object({
  status: StatusSchema.optional(),
  messages: z.array(z.unknown()).default([]),
  ignored: z.array(line).default([]),
});

export const SentSchema = z.object({ id });

/** A day's wait at most, so that a slip of units cannot silence a chat for years. */
export const FailureSchema = z.object({
  permanent: z.boolean().default(false),
  retryAfterMs: z.int().min(0).max(86_400_000).optional().catch(undefined),
}).catch({ permanent: false });

export const StepSchema = z.object({
  say: z.string().transform((text) => text.replace(/[^\P{Cc}\n]/gu, "")).optional(),
  ask: z.object({
    name: z.string().regex(/^[A-Z][A-Z\d_]*$/, "expected a name in capitals"),
    question: line,
    secret: z.boolean().optional(),
    fallback: line.optional(),
  }).optional(),
  done: z.boolean().optional(),
}).refine((step) => step.say || step.ask || step.done, "expected say, ask or done");

export const NothingSchema = z.unknown();
