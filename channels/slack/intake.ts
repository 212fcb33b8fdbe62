import type { Store } from "../../core/home/store.ts";
import type { Receiver } from "../../core/host/channel.ts";
import type { Read } from "./api.ts";
import { Cursors } from "./cursors.ts";
import { Directory } from "./directory.ts";
import { unlessGone } from "./failures.ts";
import { chatsOfBot, saidSince } from "./history.ts";
import { pressToIncoming, reactionToIncoming, toIncoming, type Viewpoint } from "./incoming.ts";
import { MessageEvent, momentOf, Press, ReactionEvent, type Said, threadOf } from "./payloads.ts";

/**
 * Hands one connection's messages to the receiver. In each chat, what was missed comes first and then the events in
 * order. After a failure the chat takes nothing more, so its cursor never passes a message that was not stored.
 */
export class Intake {
  readonly #startedAt = Date.now();
  readonly #chats = new Map<string, Promise<void>>();
  readonly #cursors: Cursors;
  readonly #view: Viewpoint;

  constructor(bot: string, store: Store, private readonly read: Read, private readonly receiver: Receiver) {
    this.#cursors = new Cursors(store, bot, this.#startedAt);
    this.#view = { bot, directory: new Directory(read) };
  }

  async catchUp(): Promise<void> {
    for (const chat of await chatsOfBot(this.read)) await this.#inTurn(chat);
    this.#cursors.advanceAll(this.#startedAt);
  }

  /** Takes an event or a press. It may be acknowledged once this resolves. */
  async take(payload: unknown): Promise<void> {
    const event = MessageEvent.safeParse(payload).data;
    if (event) return await this.#inTurn(event.channel, () => this.#hear(event));
    const reaction = ReactionEvent.safeParse(payload).data;
    if (reaction) return this.receiver.receive(reactionToIncoming(reaction, this.#view));
    const press = Press.safeParse(payload).data;
    if (!press) return this.receiver.ignored("it is neither a message nor a press of a button");
    await this.#inTurn(press.channel.id, async () => this.receiver.receive(await pressToIncoming(press, this.#view)));
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.#chats.values());
  }

  #inTurn(chat: string, work?: () => Promise<void>): Promise<void> {
    const done = (this.#chats.get(chat) ?? this.#catchUpOn(chat)).then(work);
    this.#chats.set(chat, done);
    return done;
  }

  async #catchUpOn(chat: string): Promise<void> {
    const ignored = (reason: string): void => this.receiver.ignored(reason);
    const missed = await saidSince(this.read, chat, this.#cursors.of(chat), ignored).catch(unlessGone);
    if (!missed) return ignored(`the history of ${chat} is closed to the bot`);
    // Reading takes several calls, so what was said meanwhile may have gaps. Its own events will move the cursor.
    const complete = (moment: number): number => Math.min(moment, this.#startedAt / 1000);
    for (const said of missed) await this.#deliver(said, complete(momentOf(said)));
    // These came in their edited form, and must not come again as edits.
    const lastEdit = missed.reduce((last, { message }) => Math.max(last, Number(message.edited?.ts ?? 0)), 0);
    if (lastEdit > 0) this.#cursors.advance(chat, complete(lastEdit));
  }

  async #hear(event: MessageEvent): Promise<void> {
    const { channel: chat, subtype, message, previous_message: before } = event;
    if (subtype !== "message_changed" || !message) return await this.#deliver({ chat, message: event });
    this.#view.directory.forget(chat, message.ts);
    if (message.user === this.#view.bot) return;
    // A link's preview, or a reply's arrival, changes a message too.
    if (!message.edited || message.text === before?.text) {
      return this.receiver.ignored("a change left the text as it was");
    }
    await this.#deliver({ chat, message, editedAt: message.edited.ts });
  }

  async #deliver(said: Said, moment = momentOf(said)): Promise<void> {
    if (said.message.user === this.#view.bot) return;
    const incoming = await toIncoming(said, this.#view);
    if (typeof incoming === "string") this.receiver.ignored(incoming);
    else this.receiver.receive(incoming);
    this.#cursors.advance(said.chat, moment, threadOf(said.message));
  }
}
