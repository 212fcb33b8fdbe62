import type { Gate } from "../gate/gate.ts";
import type { Home } from "../home/home.ts";
import type { Log } from "../home/log.ts";
import type { Clock } from "../home/time.ts";
import type { Search } from "../memory/search/search.ts";
import type { ChatModel } from "../models/chat.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Task } from "../tasks/task_table.ts";
import type { Tool } from "../tools/tool.ts";
import type { Audience } from "./audience.ts";
import type { Turn } from "./turn_table.ts";

/** Everything that a turn needs. */
export interface Agent {
  home: Home;
  clock: Clock;
  log: Log;
  search: Search;
  gate: Gate;
  tools: Tool[];
  /** Absent if there is no container runtime. */
  sandbox?: Sandbox;
  /** `chat` answers, and `utility` does the work that nobody reads. Absent if there is no chat model. */
  models?: Models;
  /** The same as `models.utility`, but there even if nothing can chat. */
  utility?: ChatModel;
}

export interface Models {
  chat: ChatModel;
  utility: ChatModel;
}

/** Lets a channel stop a turn, and show it as it happens. */
export interface Watcher {
  signal: AbortSignal;
  onText?(text: string): void;
  /** A line about what is going on: a tool call, a retry, compaction. */
  onActivity?(line: string): void;
}

/** A turn in progress, as far as a tool call needs it. */
export interface Calling {
  agent: Agent;
  audience: Audience;
  turn: Turn;
  watcher: Watcher;
  notices: Set<string>;
  /** The task whose run this is. */
  task?: Task;
}

export interface Running extends Calling {
  models: Models;
}

export interface Reply {
  /** What the model said, in Markdown. */
  text: string;
  /** What deus itself has to say. */
  notices: string[];
  /** The notice that says why there is no whole answer. */
  failure?: string;
  stopped?: boolean;
}
