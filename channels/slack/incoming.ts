/** Slack's messages and button presses as the port's. */
import type { Attachment, Incoming, Quoted } from "../../core/host/channel.ts";
import type { Directory } from "./directory.ts";
import { readable } from "./markup.ts";
import { type Message, momentOf, type Press, type ReactionEvent, type Said, threadOf } from "./payloads.ts";

/** The bot's user id, which no other app or workspace shares, and its view of the workspace. */
export interface Viewpoint {
  bot: string;
  directory: Directory;
}

/** Every other subtype is a notice, such as that someone joined. */
const SPOKEN = [undefined, "file_share", "me_message", "thread_broadcast"];

/** Gives the reason instead, for what is no message to deus. */
export async function toIncoming(said: Said, view: Viewpoint): Promise<Incoming | string> {
  const { chat, message, editedAt } = said;
  const { bot, directory } = view;
  // An app that posts in someone's name has both ids, and its words are not theirs.
  if (message.bot_id) return "it is from an app";
  if (!message.user || !SPOKEN.includes(message.subtype)) return `it is a notice (${message.subtype})`;

  const topic = threadOf(message);
  const parent = topic ? await directory.parent(chat, topic) : undefined;
  const words = await wordsOf(message, view);
  if (!words.text && message.files.length === 0) return "it has no text and no file";
  const files = message.files.filter((file) => !file.is_external);
  return {
    key: [bot, chat, message.ts, ...editedAt ? [editedAt] : []].join(":"),
    ...placeOf(chat, message),
    sender: await directory.person(message.user),
    time: milliseconds(momentOf(said)),
    ...words,
    ...parent && { quoted: await quote(parent, view) },
    mentioned: parent?.user === bot || new RegExp(`<@${bot}[|>]`).test(message.text),
    edited: editedAt !== undefined,
    // The files of an edited message came with the original.
    attachments: editedAt ? [] : files.map((file) => toAttachment(file, message)),
    unreadable: files.length < message.files.length ? "a file that is kept outside Slack" : undefined,
  };
}

/** Slack gives an emoji's name. These are the ones that say what someone thinks of an answer. */
const EMOJI = new Map(Object.entries({
  ...{ "+1": "👍", thumbsup: "👍", heart: "❤", ok_hand: "👌", pray: "🙏", clap: "👏", "100": "💯", fire: "🔥" },
  ...{ tada: "🎉", white_check_mark: "✅", star: "⭐", raised_hands: "🙌", heart_eyes: "😍" },
  ...{ "-1": "👎", thumbsdown: "👎", hankey: "💩", face_palm: "🤦", x: "❌", face_with_rolling_eyes: "🙄" },
}));

export function reactionToIncoming(
  { type, user, reaction, item, event_ts }: ReactionEvent,
  { bot }: Viewpoint,
): Incoming {
  const [name] = reaction.split("::");
  return {
    key: `${bot}:reaction:${user}:${event_ts}`,
    ...placeOf(item.channel, item),
    sender: { id: user, name: user },
    time: milliseconds(event_ts),
    text: "",
    mentioned: false,
    reaction: { to: item.ts, emoji: EMOJI.get(name) ?? `:${name}:`, removed: type === "reaction_removed" },
  };
}

export async function pressToIncoming(press: Press, { bot, directory }: Viewpoint): Promise<Incoming> {
  const { user, channel, message, actions: [{ value, action_ts }] } = press;
  return {
    key: `${bot}:press:${user.id}:${action_ts}`,
    ...placeOf(channel.id, message),
    sender: await directory.person(user.id),
    time: milliseconds(action_ts),
    text: value,
    mentioned: false,
  };
}

/** Anyone can share a clip again, and it is then not their voice. */
function toAttachment({ id, name, size, subtype, user }: Message["files"][number], message: Message): Attachment {
  const voice = subtype === "slack_audio" && user === message.user;
  return { name: name || id, size, handle: id, ...voice && { voice } };
}

function placeOf(chat: string, message: Pick<Message, "ts" | "thread_ts">): Pick<Incoming, "address" | "direct"> {
  // The id of a direct chat among several people starts with C or G, like a channel's.
  return { address: { chat, topic: threadOf(message) }, direct: chat.startsWith("D") };
}

/** A comment on a forward quotes it. In a thread the quote is the parent's, so there the whole counts as forwarded. */
async function wordsOf(
  message: Message,
  view: Viewpoint,
): Promise<Pick<Incoming, "text" | "forwardedFrom" | "quoted">> {
  const own = await readable(bareCommand(message.text, view.bot) ?? message.text, view.directory);
  const shared = message.attachments.find(({ is_share }) => is_share);
  if (!shared) return { text: own };
  const name = shared.author_name ?? "someone";
  const text = await readable(shared.text || shared.fallback || "", view.directory);
  return own && !threadOf(message)
    ? { text: own, quoted: { sender: { id: "", name }, time: milliseconds(message.ts), text } }
    : { text: `${own}\n\n${text}`.trim(), forwardedFrom: name };
}

/** Slack's client keeps a message that starts with a slash, so a command comes after a mention or a space, or as code. */
function bareCommand(text: string, bot: string): string | undefined {
  const rest = text.trim().replace(new RegExp(`^<@${bot}(\\|[^>]*)?>[\\s:,]*`), "").replace(/^`([^`]+)`$/, "$1");
  return /^\/[a-z_]+(\s|$)/i.test(rest) ? rest : undefined;
}

async function quote(parent: Message, { bot, directory }: Viewpoint): Promise<Quoted> {
  const { user, bot_id, username } = parent;
  // What apps post, such as an alert, often lies wholly in these.
  const cards = parent.attachments.map(({ text, fallback }) => text || fallback).filter(Boolean);
  const files = parent.files.map(({ id, name }) => `[${name || id}]`);
  const text = await readable([parent.text, ...cards, ...files].join("\n").trim(), directory);
  const time = milliseconds(parent.ts);
  if (user === bot) return { sender: "deus", time, text };
  const author = user ? await directory.person(user) : { id: "", name: username ?? "an app" };
  return { sender: bot_id || cards.length > 0 ? { ...author, id: "" } : author, time, text };
}

function milliseconds(ts: string | number): number {
  return Math.floor(Number(ts) * 1000);
}
