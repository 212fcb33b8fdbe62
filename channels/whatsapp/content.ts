/** What a WhatsApp message says and carries, whichever of its many forms it has. */
import { getContentType, normalizeMessageContent, proto } from "baileys";
import type { Attachment, Reaction } from "../../core/host/channel.ts";
import { attachmentOf } from "./media.ts";

export interface Content {
  text: string;
  attachment?: Attachment;
  unreadable?: string;
  edited?: boolean;
  reaction?: Reaction;
  context?: proto.IContextInfo | null;
}

/** Nobody says anything by these. */
const UNSPOKEN: Record<string, string> = {
  protocolMessage: "a deletion, or a notice between devices",
  encReactionMessage: "a reaction",
  pollUpdateMessage: "a vote",
  pinInChatMessage: "a pin",
  keepInChatMessage: "a pin",
  albumMessage: "the heading of an album",
};

const UNREADABLE: [RegExp, string][] = [
  [/^poll/, "a poll"],
  [/^sticker|Sticker/, "a sticker"],
  [/^contact/, "a contact"],
  [/^liveLocation/, "a live location"],
  [/^event/, "an event"],
];

const FILES = {
  imageMessage: "image",
  documentMessage: "document",
  audioMessage: "audio",
  videoMessage: "video",
} as const;

/** A string says what the message is, if it is nothing to read. There is nothing in one that only brings keys. */
export function contentOf(wrapped: proto.IMessage | null | undefined): Content | string | undefined {
  const message = normalizeMessageContent(wrapped);
  const type = getContentType(message);
  if (!message || !type) return undefined;
  if (message.protocolMessage?.type === proto.Message.ProtocolMessage.Type.MESSAGE_EDIT) {
    const content = contentOf(message.protocolMessage.editedMessage);
    return typeof content === "object" ? { text: content.text, context: content.context, edited: true } : content;
  }
  const { key, text: emoji } = message.reactionMessage ?? {};
  if (key?.id) return { text: "", reaction: { to: key.id, emoji: emoji ?? "", removed: !emoji } };
  if (type === "reactionMessage") return "a reaction to nothing";
  if (UNSPOKEN[type]) return UNSPOKEN[type];
  if (type === "conversation") return { text: message.conversation ?? "" };

  const context = (message[type] as { contextInfo?: proto.IContextInfo }).contextInfo;
  if (message.extendedTextMessage) return { text: message.extendedTextMessage.text ?? "", context };
  if (message.locationMessage) {
    const { name, address, degreesLatitude, degreesLongitude } = message.locationMessage;
    const parts = [name, address, `${degreesLatitude}, ${degreesLongitude}`];
    return { text: `Location: ${parts.filter(Boolean).join("; ")}`, context };
  }
  if (type in FILES) {
    const file: proto.Message.IDocumentMessage = message[type as keyof typeof FILES]!;
    const attachment = attachmentOf(file, FILES[type as keyof typeof FILES]);
    if (attachment && message.audioMessage?.ptt) attachment.voice = true;
    return { text: file.caption ?? "", attachment, unreadable: attachment ? undefined : "a damaged file", context };
  }
  const unreadable = UNREADABLE.find(([form]) => form.test(type))?.[1] ?? "a kind of message that is new to me";
  return { text: "", unreadable, context };
}
