/** A scheduled run of the model. It has a conversation of its own, so that it neither takes nor gives the chat's taint. */
import { formatTime } from "../home/time.ts";
import { isTooLate } from "../tasks/falling_due.ts";
import type { Run } from "../tasks/run_table.ts";
import { describeSchedule } from "../tasks/schedule.ts";
import { type Task, taskId } from "../tasks/task_table.ts";
import { linksIn } from "../web/links.ts";
import type { Agent, Reply, Watcher } from "./agent.ts";
import { HOW_TO_ADD_A_MODEL } from "./answer_from_memory.ts";
import { type Audience, originIn } from "./audience.ts";
import { situation } from "./context.ts";
import { startConversation } from "./conversations.ts";
import { guide } from "./guidance.ts";
import { keepLinks } from "./links.ts";
import { recall } from "./recall.ts";
import { finishTurn, SILENCE } from "./turn.ts";
import { appendEntry, recordSources, startTurn, type Turn, turnAnswering } from "./turn_table.ts";

export interface Scheduled {
  task: Task;
  run: Run;
  audience: Audience;
}

/** Given the same run again after a crash, it finishes the same turn. */
export async function takeTaskTurn(agent: Agent, scheduled: Scheduled, watcher: Watcher): Promise<Reply> {
  const { home: { store }, models } = agent;
  const { task, run, audience } = scheduled;
  // It may have been stopped while this run waited behind another turn.
  if (task.state === "paused" || task.state === "cancelled") return { text: "", notices: [], stopped: true };
  if (isTooLate(run, task, agent.clock())) {
    return { text: "", notices: [], failure: "It was cut off, and it is too late to finish it." };
  }
  if (!models) return { text: "", notices: [], failure: HOW_TO_ADD_A_MODEL };
  const turn = turnAnswering(store, { run: run.id }) ?? await open(agent, scheduled);
  return finishTurn({ agent, models, audience, turn, watcher, notices: new Set(), task }, `run ${run.id}`);
}

async function open(agent: Agent, { task, run, audience }: Scheduled): Promise<Turn> {
  const { store, config: { timezone } } = agent.home;
  const memories = await recall(agent, { audience, text: task.text, tainted: false, except: [], opening: true });
  const now = agent.clock();
  const context = [
    ...situation(audience, memories, now, timezone),
    `Below is the owner's task ${taskId(task.id)}, which runs ${describeSchedule(task.schedule)}, and was due ` +
    `${formatTime(run.due, timezone)}. It is scheduled already, so do it now. Nobody is there to answer a question. ` +
    `Your reply goes to the chat. If there is nothing worth saying, reply with just ${SILENCE}.`,
  ];
  return store.transaction(() => {
    const conversation = startConversation(store, audience, now, false).id;
    const turn = startTurn(store, conversation, originIn(audience, true), now, { run: run.id });
    const blocks = [context.join("\n"), task.text].map((text) => ({ type: "text", text } as const));
    appendEntry(store, turn, { role: "user", blocks: [...guide(agent, audience, turn, task.text), ...blocks] });
    recordSources(store, turn, memories);
    keepLinks(store, conversation, linksIn(task.text));
    return turn;
  });
}
