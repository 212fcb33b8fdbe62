/** One connection to the gateway. The library does the handshake and the heartbeat. */
import { type APIGatewayBotInfo, type GatewayDispatchPayload, GatewayIntentBits } from "@discordjs/core/http-only";
import {
  CloseCodes,
  DefaultWebSocketManagerOptions,
  type IContextFetchingStrategy,
  type SessionInfo,
  WebSocketShard,
  type WebSocketShardDestroyOptions,
  WebSocketShardDestroyRecovery,
  WebSocketShardEvents,
} from "@discordjs/ws";

const { Guilds, GuildMessages, GuildMessageReactions, DirectMessages, DirectMessageReactions, MessageContent } =
  GatewayIntentBits;
const INTENTS = Guilds | GuildMessages | GuildMessageReactions | DirectMessages | DirectMessageReactions |
  MessageContent;

export interface Dialling {
  token: string;
  gateway: APIGatewayBotInfo;
  /** The session to resume. Without one, the connection identifies. */
  session?: SessionInfo;
  onIdentify(): void;
  /** Must not throw. */
  onEvent(event: GatewayDispatchPayload): void;
}

export interface Ending {
  code?: number;
  /** Present if it can be resumed. */
  session?: SessionInfo;
  /** Whether the connection got as far as delivering events. */
  worked: boolean;
}

/** Left to itself, a shard reconnects twice a second for ever, and counts no identifies. This one only ends. */
class SingleUseShard extends WebSocketShard {
  readonly ended = Promise.withResolvers<WebSocketShardDestroyOptions>();
  #ending = false;

  override destroy(options: WebSocketShardDestroyOptions = {}): Promise<void> {
    if (this.#ending) return Promise.resolve();
    this.#ending = true;
    this.ended.resolve(options);
    // A normal close would end the session as well.
    const resuming = options.recover === WebSocketShardDestroyRecovery.Resume;
    return super.destroy({ code: resuming ? CloseCodes.Resuming : CloseCodes.Normal });
  }
}

/** Resolves when the connection has ended, for whatever reason. */
export async function connect(dialling: Dialling, signal: AbortSignal): Promise<Ending> {
  signal.throwIfAborted();
  const { token, gateway, onIdentify, onEvent } = dialling;
  let { session } = dialling;
  /** The library counts an event before it delivers it, so its own place could be one too far to resume from. */
  let delivered: number | undefined;
  let networkFailed = false;

  const context: IContextFetchingStrategy = {
    options: { ...DefaultWebSocketManagerOptions, token, intents: INTENTS, gatewayInformation: gateway, shardCount: 1 },
    retrieveSessionInfo: () => session ?? null,
    updateSessionInfo: (_, update) => void (session = update ?? session),
    waitForIdentify: () => Promise.resolve(onIdentify()),
  };
  const shard = new SingleUseShard(context, 0);
  shard.on(WebSocketShardEvents.Dispatch, (event) => {
    delivered = event.s;
    onEvent(event);
  });
  shard.on(WebSocketShardEvents.SocketError, () => networkFailed = true);
  // These errors only repeat the close code.
  shard.on(WebSocketShardEvents.Error, () => {});
  shard.connect().catch(() => {});

  const hangUp = (): void => void shard.destroy();
  signal.addEventListener("abort", hangUp);
  const { code, recover } = await shard.ended.promise;
  signal.removeEventListener("abort", hangUp);
  shard.removeAllListeners(WebSocketShardEvents.Dispatch);
  // The library gives a session up when the network fails, but Discord keeps it for a few minutes.
  const resumable = recover === WebSocketShardDestroyRecovery.Resume || networkFailed && recover !== undefined;
  const reached = session && delivered ? { ...session, sequence: delivered } : dialling.session;
  return { code, session: resumable ? reached : undefined, worked: delivered !== undefined };
}
