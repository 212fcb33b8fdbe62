/** The parts of Slack's payloads that deus reads, under Slack's own names. */
import * as z from "zod";

/** Seconds since 1970, to six places. It is also a message's id within its chat. */
const ts = z.string().regex(/^\d+(\.\d+)?$/);
const optional = z.string().optional();

export const Message = z.object({
  ts,
  subtype: optional,
  user: optional,
  bot_id: optional,
  username: optional,
  text: z.string().default(""),
  thread_ts: ts.optional(),
  latest_reply: ts.optional(),
  edited: z.object({ ts }).optional(),
  files: z.array(
    z.object({
      id: z.string(),
      name: z.string().nullish(),
      size: z.number().optional(),
      is_external: z.boolean().optional(),
      /** `slack_audio` for a clip that was recorded in Slack. */
      subtype: z.string().nullish(),
      /** Who uploaded or recorded it. */
      user: z.string().nullish(),
    }),
  ).default([]),
  /** Previews of links, cards from apps, and forwarded messages. */
  attachments: z.array(
    z.object({ is_share: z.boolean().optional(), author_name: optional, text: optional, fallback: optional }),
  ).default([]),
});
export type Message = z.infer<typeof Message>;

/** `message` and `previous_message` come with an edit. */
export const MessageEvent = Message.extend({
  type: z.literal("message"),
  channel: z.string(),
  message: Message.optional(),
  previous_message: Message.optional(),
});
export type MessageEvent = z.infer<typeof MessageEvent>;

export const Press = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  message: Message,
  actions: z.tuple([z.object({ value: z.string().startsWith("/"), action_ts: ts })]),
});
export type Press = z.infer<typeof Press>;

export const ReactionEvent = z.object({
  type: z.enum(["reaction_added", "reaction_removed"]),
  user: z.string(),
  reaction: z.string(),
  item: z.object({ channel: z.string(), ts }),
  event_ts: ts,
});
export type ReactionEvent = z.infer<typeof ReactionEvent>;

/** A message as it was first said or, with `editedAt`, as an edit left it. */
export interface Said {
  chat: string;
  message: Message;
  editedAt?: string;
}

export function momentOf({ message, editedAt }: Said): number {
  return Number(editedAt ?? message.ts);
}

/** The first message of a thread carries the thread's id too, but stands in the chat itself. */
export function threadOf({ ts, thread_ts }: Pick<Message, "ts" | "thread_ts">): string | undefined {
  return thread_ts === ts ? undefined : thread_ts;
}
