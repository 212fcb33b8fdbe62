import type { Agent } from "../agent/agent.ts";
import { type Audience, TERMINAL } from "../agent/audience.ts";
import { messageOf } from "../home/errors.ts";
import { extendChatLogs, lastMessage } from "../memory/sessions/chat_logs.ts";

/** Long enough for the reply to be on its way, and for a burst to be one write. */
const DELAY_MS = 100;

/** Keeps the vault's chat logs up with what is said. What it misses, the day's next turn or a compile adds. */
export class ChatLogKeeper {
  #logged: number;
  #timer?: ReturnType<typeof setTimeout>;
  #lastFault = "";

  constructor(private readonly agent: Agent) {
    this.#logged = lastMessage(agent.home.store);
  }

  /** The terminal has shown its reply as it came, and its process may end next, so there is no waiting there. */
  afterTurn({ chat }: Audience): void {
    if (chat === TERMINAL.chat) return this.#write();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#write();
    }, DELAY_MS);
    Deno.unrefTimer(this.#timer);
  }

  #write(): void {
    const { home, log } = this.agent;
    try {
      const after = this.#logged;
      this.#logged = lastMessage(home.store);
      extendChatLogs(home, after);
    } catch (error) {
      const isClosed = (error as { code?: string }).code === "ERR_INVALID_STATE";
      if (isClosed || messageOf(error) === this.#lastFault) return;
      this.#lastFault = messageOf(error);
      log.warn(`Could not write a chat log: ${this.#lastFault}. \`deus memory compile\` tries again.`);
    }
  }
}
