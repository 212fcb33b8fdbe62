import { isJidGroup, isLidUser, isPnUser, jidDecode, type proto, toNumber, type WAMessage } from "baileys";
import type { Incoming, Person, Quoted } from "../../core/host/channel.ts";
import { type Addresses, personId } from "./addresses.ts";
import { contentOf } from "./content.ts";
import type { SentMessages } from "./sent_messages.ts";

export interface Knowledge {
  addresses: Addresses;
  sent: Pick<SentMessages, "timeOf" | "contentOf">;
}

/** The message for deus, or why it is none. A part that only brings keys gives nothing. */
export async function incomingOf(message: WAMessage, knowledge: Knowledge): Promise<Incoming | string | undefined> {
  const { addresses, sent } = knowledge;
  const { id, remoteJid, participant, fromMe, isViewOnce } = message.key;
  if (!id || !remoteJid) return "it has no id or no chat";
  if (fromMe && sent.timeOf(id)) return "deus sent it";
  const content = isViewOnce ? { text: "", unreadable: "something to view once" } : contentOf(message.message);
  if (!content) return undefined;
  if (typeof content === "string") return `it is ${content}`;
  if (![isPnUser, isLidUser, isJidGroup].some((is) => is(remoteJid))) {
    return "it is a status, broadcast or channel post";
  }

  const chat = await addresses.usual(remoteJid);
  const author = fromMe ? addresses.own : await addresses.usual(participant || remoteJid);
  const sender = { id: personId(author), name: message.pushName || personId(author) };
  const time = toNumber(message.messageTimestamp) * 1000 || Date.now();
  const quoted = await quotedIn(content.context, { chat, sender, time }, knowledge);
  return {
    // Senders choose their own ids, so one could otherwise shadow another's message.
    key: `${chat} ${sender.id} ${id}`,
    address: { chat },
    // The owner's chat with one other person is that person's too, and so it counts as a group.
    direct: chat === addresses.own,
    sender,
    time,
    text: await withNumbers(content.text, content.context?.mentionedJid ?? [], addresses),
    // A mention of the account is meant for the owner, whose account it is.
    mentioned: quoted !== undefined && sent.timeOf(content.context!.stanzaId!) !== undefined,
    forwardedFrom: content.context?.isForwarded ? "someone" : undefined,
    quoted,
    edited: content.edited,
    attachments: content.attachment && [content.attachment],
    unreadable: content.unreadable,
    reaction: content.reaction,
  };
}

/**
 * The sender's phone writes the quote, so only a quote of the sender's own words can be credited to an id. deus's
 * words come from its own copy, and once that is erased, only the owner is believed about them.
 */
async function quotedIn(
  context: proto.IContextInfo | null | undefined,
  { chat, sender, time }: { chat: string; sender: Person; time: number },
  { addresses, sent }: Knowledge,
): Promise<Quoted | undefined> {
  if (!context?.stanzaId) return undefined;
  const copy = sent.contentOf(context.stanzaId, chat);
  const content = contentOf(copy ?? context.quotedMessage);
  if (typeof content !== "object") return undefined;
  const text = content.text || content.attachment?.name || content.unreadable || "";
  const sentAt = sent.timeOf(context.stanzaId);
  if (sentAt && (copy || sender.id === personId(addresses.own))) return { sender: "deus", time: sentAt, text };
  const author = context.participant && !sentAt && !content.context?.isForwarded
    ? personId(await addresses.usual(context.participant))
    : "someone";
  // WhatsApp does not say when the quoted message was written.
  return { sender: author === sender.id ? sender : { id: "", name: author }, time, text };
}

/** A mention is written as the digits of whichever address the group uses. */
async function withNumbers(text: string, mentioned: string[], addresses: Addresses): Promise<string> {
  const names = new Map<string | undefined, string>();
  for (const jid of mentioned) names.set(jidDecode(jid)?.user, personId(await addresses.usual(jid)));
  return text.replace(/(?<=@)\d+/g, (digits) => names.get(digits) ?? digits);
}
