import { type Api, GrammyError } from "grammy/web";
import type { Update, User } from "grammy/types";
import { backoff, DAY, pause } from "../../core/home/time.ts";
import type { Incoming, Receiver } from "../../core/host/channel.ts";
import { type ApiSignal, describe, isBadToken } from "./failures.ts";
import { pressToIncoming, reactionToIncoming, toIncoming } from "./incoming.ts";

export const POLL_SECONDS = 30;

/** The least time between two polls that find nothing, for a server or proxy that does not hold them open. */
const MIN_EMPTY_POLL_MS = 250;

/** One 409 is normal just after a restart, while the old process's poll is still open. */
const CONFLICTS_TOLERATED = 1;

const UPDATES = ["message", "edited_message", "callback_query", "message_reaction"] as const;

/**
 * Polls until `signal` aborts. Asking for the next offset is what acknowledges a message, so that happens only once it
 * is stored. No offset is kept between runs: Telegram repeats what was not acknowledged, and the inbox knows repeats.
 */
export async function poll(api: Api, receiver: Receiver, signal: AbortSignal): Promise<void> {
  let failures = 0;
  let conflicts = 0;
  while (!signal.aborted) {
    try {
      const bot = await api.getMe(signal as ApiSignal);
      let offset: number | undefined;
      let lastUpdateAt = performance.now();
      for (let polls = 0; !signal.aborted; polls++) {
        const startedAt = performance.now();
        // After a silent week Telegram numbers its updates afresh, and an old offset could hide them.
        if (startedAt - lastUpdateAt > DAY) offset = undefined;
        const timeout = polls === 0 ? 0 : POLL_SECONDS;
        const updates = await api.getUpdates({ offset, timeout, allowed_updates: UPDATES }, signal as ApiSignal);
        if (polls === 0 && conflicts === 0 || polls === 1 && conflicts > 0) receiver.connected(`@${bot.username}`);
        for (const update of updates) {
          const { update_id, callback_query: press } = update;
          const incoming = incomingOf(update, bot);
          if (typeof incoming === "object") receiver.receive(incoming);
          else receiver.ignored(incoming ?? "it is no message");
          // This only stops the button's spinner, and Telegram refuses it for a press that waited through a restart.
          if (press) await api.answerCallbackQuery(press.id, {}, signal as ApiSignal).catch(() => {});
          offset = update_id + 1;
          lastUpdateAt = startedAt;
        }
        if (polls > 0) failures = conflicts = 0;
        if (polls > 0 && updates.length === 0) await pause(MIN_EMPTY_POLL_MS - (performance.now() - startedAt), signal);
      }
    } catch (error) {
      if (signal.aborted) return;
      const conflict = error instanceof GrammyError && error.error_code === 409;
      if (!conflict || ++conflicts > CONFLICTS_TOLERATED) {
        receiver.unhealthy(describe(error, api.token), isBadToken(error));
      }
      const retryAfter = error instanceof GrammyError && error.parameters.retry_after;
      await pause(retryAfter ? retryAfter * 1000 : backoff(++failures), signal);
    }
  }
}

function incomingOf(update: Update, bot: User): Incoming | string | undefined {
  const { update_id, edited_message, message = edited_message, callback_query, message_reaction } = update;
  if (message) return toIncoming(message, bot);
  if (message_reaction) return reactionToIncoming(message_reaction, update_id, bot);
  return callback_query && pressToIncoming(callback_query, bot);
}
