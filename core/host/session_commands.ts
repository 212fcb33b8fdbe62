/** The chat commands that start, shorten, save and take up conversations. */
import type { Agent } from "../agent/agent.ts";
import { HOW_TO_ADD_A_MODEL } from "../agent/answer_from_memory.ts";
import { type Audience, originIn } from "../agent/audience.ts";
import { compact } from "../agent/compaction.ts";
import { endConversation, resumeConversation } from "../agent/conversations.ts";
import { activeConversation } from "../agent/hear.ts";
import { BadInput } from "../home/errors.ts";
import { formatTime } from "../home/time.ts";
import { memoryId } from "../memory/memory_id.ts";
import { rememberStatement } from "../memory/messages.ts";
import type { ChatCommand } from "./commands.ts";

export const SESSION_COMMANDS: Record<string, ChatCommand> = {
  new({ home }, audience) {
    endConversation(home.store, audience);
    return "Started a new conversation. Memory is kept.";
  },
  resume(agent, audience) {
    const { home: { store, config }, clock } = agent;
    const was = resumeConversation(store, audience, clock(), activeConversation(agent, audience)?.id);
    return was
      ? `Back in the conversation of ${formatTime(was, config.timezone)}.`
      : "There is no earlier conversation here.";
  },
  async compact(agent, audience, _, signal) {
    return await summarise(agent, audience, signal)
      ? "Compacted the conversation into a summary."
      : "There is nothing to compact.";
  },
  async compress(agent, audience, _, signal) {
    const { home: { store, config }, clock } = agent;
    const text = await summarise(agent, audience, signal);
    if (!text) return "There is nothing to save.";
    const origin = originIn(audience, activeConversation(agent, audience)?.tainted === 0);
    const id = rememberStatement(store, { role: "assistant", speaker: config.name, time: clock(), text }, origin);
    endConversation(store, audience);
    return `Saved a summary as ${memoryId("message", id)}, and started a new conversation. /resume goes back.`;
  },
};

async function summarise(agent: Agent, audience: Audience, signal: AbortSignal): Promise<string | undefined> {
  if (!agent.models) throw new BadInput(HOW_TO_ADD_A_MODEL);
  const conversation = activeConversation(agent, audience)?.id;
  return conversation ? await compact(agent, agent.models, { audience, conversation, signal }) : undefined;
}
