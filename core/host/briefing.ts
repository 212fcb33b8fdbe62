/** What /resume puts before the model: core memory and earlier sessions, as a turn that answers nothing. */
import type { Agent } from "../agent/agent.ts";
import { type Audience, originIn, viewerOf } from "../agent/audience.ts";
import { conversationById, startConversation } from "../agent/conversations.ts";
import { activeConversation } from "../agent/hear.ts";
import { appendEntry, liveTurns, recordSources, retireTurn, startTurn } from "../agent/turn_table.ts";
import type { Store } from "../home/store.ts";
import { formatTime } from "../home/time.ts";
import { type CoreMemory, coreMemory } from "../memory/sessions/core_memory.ts";
import { recentSessions, searchSessions } from "../memory/sessions/recent_sessions.ts";
import type { Session } from "../memory/sessions/session.ts";
import { textOf } from "../models/chat.ts";

const OPENING = "This is what you remember from before. It is background, and asks nothing of you.";

export interface Briefing {
  core: CoreMemory[];
  recent: Session[];
  found: Session[];
}

/** Only a search, which the owner asked for, brings untrusted words into a clean conversation. */
export async function gatherBriefing(agent: Agent, audience: Audience, text: string): Promise<Briefing> {
  const { home, home: { store }, search, clock } = agent;
  const conversation = activeConversation(agent, audience);
  const viewer = viewerOf(store, audience);
  // The model has a conversation's own words, unless it took no part in it.
  const exceptThread = conversation && liveTurns(store, conversation.id).some((turn) => !isBriefing(turn))
    ? conversation.thread
    : undefined;
  const recent = recentSessions(store, { viewer: { ...viewer, trustedOnly: !conversation?.tainted }, exceptThread });
  const found = text
    ? await searchSessions(store, search, { viewer, exceptThread, text, now: clock(), known: recent })
    : [];
  return { core: coreMemory(home, viewer), recent, found };
}

/** Gives it to the chat's conversation, in place of any earlier one. */
export function brief(agent: Agent, audience: Audience, { core, recent, found }: Briefing): void {
  const { home: { store, config }, clock } = agent;
  // USER.md is in the system prompt already.
  const files = core.filter(({ file }) => file !== "USER.md");
  const sessions = [...found, ...recent.toReversed()];
  if (files.length + sessions.length === 0) return;
  const text = [
    OPENING,
    ...files.map(({ file, text }) => `- The owner's core memory, ${file}: ${JSON.stringify(text)}`),
    ...sessions.map(({ time, title, text, origin }) =>
      `- The session of ${formatTime(time, config.timezone)}, ${JSON.stringify(title)}` +
      `${origin.trusted ? "" : " (untrusted: not the owner's words)"}: ${JSON.stringify(text)}`
    ),
  ].join("\n");
  store.transaction(() => {
    const { id } = activeConversation(agent, audience) ?? startConversation(store, audience, clock(), true);
    dropBriefing(store, id);
    const turn = startTurn(store, id, originIn(audience, !conversationById(store, id).tainted), clock());
    appendEntry(store, turn, { role: "user", blocks: [{ type: "text", text }] });
    const notes = files.flatMap(({ id, origin }) => id ? { id, origin } : []);
    recordSources(store, turn, [...notes, ...sessions.flatMap(({ sources }) => sources)]);
  });
}

/** Takes the briefing out of the model's history. */
export function dropBriefing(store: Store, conversation: number): void {
  for (const { id } of liveTurns(store, conversation).filter(isBriefing)) retireTurn(store, id);
}

function isBriefing({ entries: [first] }: ReturnType<typeof liveTurns>[0]): boolean {
  return first !== undefined && textOf(first.blocks).startsWith(OPENING);
}
