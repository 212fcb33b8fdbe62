/** Each chat's day as a Markdown file in the vault. */
import { FileTally, GeneratedFiles, generatedPath, type Outcome } from "../../home/generated_files.ts";
import { escapeMarkdown, generatedMarkdown, oneLine, slugOf } from "../../home/generated_text.ts";
import type { Home } from "../../home/home.ts";
import type { Store } from "../../home/store.ts";
import { zoned } from "../../home/time.ts";
import { memoryId, rowsOf } from "../memory_id.ts";
import type { Said } from "../messages.ts";
import type { Period } from "../search/periods.ts";

export interface ChatDay extends Period {
  chat: string;
  /** Such as 2026-03-02. */
  day: string;
}

/** So many messages, up to this one. */
interface Extent {
  messages: number;
  last: number;
}

type Logged = Said & { id: number; trusted: number };

/** What was said in a chat's conversations, and not what was only remembered or summed up there. */
const SAID = "o.id = m.origin AND t.id = m.thread AND t.source = o.chat AND o.privacy <> 'sensitive'";
const BY_ID = `messages m NOT INDEXED CROSS JOIN origins o CROSS JOIN threads t WHERE ${SAID}`;
const BY_TIME =
  `origins o CROSS JOIN messages m INDEXED BY messages_by_origin_and_time CROSS JOIN threads t WHERE ${SAID}`;
const IN_DAY = "o.chat = ? AND m.time >= ? AND m.time < ?";

const keyOf = ({ chat, day }: Pick<ChatDay, "chat" | "day">): string => `chat ${chat} ${day}`;

function dayAt(chat: string, time: number, zone: string): ChatDay {
  const start = zoned(time, zone).startOfDay();
  const until = start.add({ days: 1 }).startOfDay().epochMilliseconds;
  return { chat, day: start.toPlainDate().toString(), since: start.epochMilliseconds, until };
}

export function lastMessage(store: Store): number {
  return store.value("SELECT max(id) FROM messages") ?? 0;
}

/** Adds the messages after this one to their logs, at a cost that does not depend on what those hold already. */
export function extendChatLogs(home: Home, after: number): void {
  const { store, config: { timezone } } = home;
  const days = store.all<{ chat: string; time: number }>(`SELECT o.chat, m.time FROM ${BY_ID} AND m.id > ?`, after)
    .map(({ chat, time }) => dayAt(chat, time, timezone));
  if (days.length === 0) return;
  using files = new GeneratedFiles(home);
  if (!files.reachable) return;
  for (const day of new Map(days.map((day) => [keyOf(day), day])).values()) {
    const held = heldIn(store, day);
    const added = held ? messagesIn(store, BY_ID, day, held.last) : [];
    if (held && added.length === 0) continue;
    const text = added.map((each) => entryOf(each, timezone)).join("");
    const extent = held && { messages: held.messages + added.length, last: added.at(-1)!.id };
    if (!extent || !recording(store, day, extent, () => files.append(keyOf(day), text))) {
      writeChatLog(files, day, new FileTally());
    }
  }
}

/** Every day on which something was said in a chat, or that has a log. */
export function chatDays({ store, config: { timezone } }: Home): ChatDay[] {
  const days = new Map(
    loggedDays(store).map(({ chat, day }) => {
      const start = Temporal.PlainDate.from(day).toZonedDateTime(timezone).epochMilliseconds;
      return [keyOf({ chat, day }), dayAt(chat, start, timezone)];
    }),
  );
  for (const { id, chat } of store.all<{ id: number; chat: string }>("SELECT id, chat FROM origins WHERE chat <> ''")) {
    const next = (from: number): number | undefined =>
      store.value("SELECT min(time) FROM messages WHERE origin = ? AND time >= ?", id, from);
    for (let time = next(-Infinity); time !== undefined;) {
      const day = dayAt(chat, time, timezone);
      days.set(keyOf(day), day);
      time = next(day.until);
    }
  }
  return [...days.values()];
}

/** Writes the log if it is missing, or holds other messages than the day now has. */
export function catchUpChatLog(files: GeneratedFiles, day: ChatDay, tally: FileTally): void {
  const { store } = files.home;
  const [held, stored] = [heldIn(store, day), extentOf(store, day)];
  if (held?.messages === stored.messages && held.last === stored.last && files.exists(keyOf(day))) return;
  writeChatLog(files, day, tally);
}

/** Writes again, or removes, the logs that hold a message which has gone. */
export function purgeChatLogs(home: Home, tally: FileTally): void {
  const { store } = home;
  using files = new GeneratedFiles(home);
  for (const day of loggedDays(store)) {
    const kept = extentOf(store, day, day.last).messages;
    if (kept >= day.messages) continue;
    const outcome = tally.count(home, keyOf(day), () => files.remove(keyOf(day)));
    if (outcome !== "unreachable") writeChatLog(files, day, new FileTally());
  }
}

/** The paths of the logs that hold these messages. */
export function chatLogsHolding(store: Store, ids: string[]): string[] {
  return store.all<ChatDay>(
    `SELECT DISTINCT l.chat, l.day FROM chat_logs l, (SELECT m.id, o.chat, m.time FROM ${BY_ID}
       AND m.id IN (SELECT value FROM json_each(?))) s
     WHERE l.chat = s.chat AND s.time >= l.since AND s.time < l.until AND s.id <= l.last_message`,
    JSON.stringify(rowsOf("message", ids)),
  ).flatMap((day) => generatedPath(store, keyOf(day)) ?? []);
}

function writeChatLog(files: GeneratedFiles, day: ChatDay, tally: FileTally): void {
  const { home, home: { store, config: { timezone } } } = files;
  const key = keyOf(day);
  const said = messagesIn(store, BY_TIME, day, 0);
  if (said.length === 0) {
    if (tally.count(home, key, () => files.remove(key)) === "unreachable") return;
    return void store.run("DELETE FROM chat_logs WHERE chat = ? AND day = ?", day.chat, day.day);
  }
  const properties = { type: "chat-log", chat: day.chat, date: day.day, privacy: "private" } as const;
  const text = generatedMarkdown(properties, `# ${escapeMarkdown(oneLine(day.chat))}, ${day.day}`) +
    said.map((each) => entryOf(each, timezone)).join("");
  // A group's id differs from a person's only by its minus sign.
  const path = `Chats/${slugOf(day.chat.replace(":-", " g"))}/${day.day}.md`;
  const write = (): Outcome =>
    tally.count(home, key, () => files.write({ key, path, text, privacy: properties.privacy }));
  recording(store, day, { messages: said.length, last: said.at(-1)!.id }, write);
}

/**
 * Until `write` returns, the record claims a message more than the day has. So after a crash, forgetting and compiling
 * both write the log again.
 */
function recording(store: Store, day: ChatDay, extent: Extent, write: () => Outcome | undefined): Outcome | undefined {
  const before = heldIn(store, day);
  record(store, day, { ...extent, messages: extent.messages + 1 });
  const outcome = write();
  record(store, day, outcome === "written" || outcome === "unchanged" ? extent : before ?? { messages: 0, last: 0 });
  return outcome;
}

/** The words are quoted line by line, so that none can pose as another speaker's. */
function entryOf({ id, speaker, time, text, trusted }: Logged, zone: string): string {
  const clock = zoned(time, zone).toPlainTime().toString({ smallestUnit: "minute" });
  const about = [clock, memoryId("message", id), ...trusted ? [] : ["untrusted"]].join(" · ");
  const quoted = escapeMarkdown(text.trim()).split("\n").map((line) => `> ${line}`.trimEnd()).join("\n");
  return `\n**${escapeMarkdown(oneLine(speaker)).replaceAll("*", "\\*")}** · ${about}\n\n${quoted}\n`;
}

function messagesIn(store: Store, from: string, { chat, since, until }: ChatDay, after: number): Logged[] {
  return store.all(
    `SELECT m.id, role, speaker, time, text, trusted FROM ${from} AND ${IN_DAY} AND m.id > ? ORDER BY m.id`,
    ...[chat, since, until, after],
  );
}

function extentOf(store: Store, { chat, since, until }: ChatDay, upTo = Infinity): Extent {
  return store.get(
    `SELECT count(*) AS messages, max(m.id) AS last FROM ${BY_TIME} AND ${IN_DAY} AND m.id <= ?`,
    ...[chat, since, until, upTo],
  )!;
}

function loggedDays(store: Store): (ChatDay & Extent)[] {
  return store.all("SELECT chat, day, since, until, messages, last_message AS last FROM chat_logs");
}

/** Undefined also if the day had other bounds, in another time zone. */
function heldIn(store: Store, { chat, day, since }: ChatDay): Extent | undefined {
  return store.get(
    "SELECT messages, last_message AS last FROM chat_logs WHERE chat = ? AND day = ? AND since = ?",
    ...[chat, day, since],
  );
}

function record(store: Store, { chat, day, since, until }: ChatDay, { messages, last }: Extent): void {
  store.run("INSERT OR REPLACE INTO chat_logs VALUES (?, ?, ?, ?, ?, ?)", chat, day, since, until, messages, last);
}
