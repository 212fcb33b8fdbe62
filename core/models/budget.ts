/** Hosted models share one budget a day, which every process checks before each call. */
import type { Home } from "../home/home.ts";
import { readState, writeState } from "../home/state.ts";
import { type Clock, zoned } from "../home/time.ts";
import { type ChatModel, type ChatRequest, countTokens, ModelError, type Usage } from "./chat.ts";
import { costOf } from "./prices.ts";
import { type Purpose, recordUsage, usageSince } from "./usage.ts";

export const BACKGROUND_SHARE = 0.25;
const WARNING_SHARE = 0.8;
const LIMIT_FOR_TODAY = "budget for one day";

export class OverBudget extends ModelError {
  constructor(message: string) {
    super("lasting", message);
  }
}

export interface Budget {
  /** In the owner's zone. */
  day: string;
  limit: number;
  spent: number;
  spentInBackground: number;
}

export function budgetAt({ store, config }: Home, now: number): Budget {
  const start = zoned(now, config.timezone).startOfDay();
  const day = start.toPlainDate().toString();
  const [changedOn, changed] = readState(store, LIMIT_FOR_TODAY)?.split(" ") ?? [];
  const { dollars, backgroundDollars } = usageSince(store, start.epochMilliseconds);
  const limit = changedOn === day ? Number(changed) : config.budget.daily_usd;
  return { day, limit, spent: dollars, spentInBackground: backgroundDollars };
}

/** Until midnight, when the configured limit holds again. */
export function setLimitForToday(home: Home, now: number, dollars: number): void {
  writeState(home.store, LIMIT_FOR_TODAY, `${budgetAt(home, now).day} ${dollars}`);
}

export function inDollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

export function describeBudget({ spent, limit }: Budget): string {
  return `Hosted models have used ${inDollars(spent)} of today's ${inDollars(limit)}.`;
}

/** The warning that most of the budget is gone, once for each chat, day and limit. */
export function takeBudgetWarning(home: Home, now: number, chat: string): string | undefined {
  const budget = budgetAt(home, now);
  const [key, occasion] = [`budget warning in ${chat}`, `${budget.day} ${budget.limit}`];
  if (!budget.spent || budget.spent < budget.limit * WARNING_SHARE || readState(home.store, key) === occasion) return;
  writeState(home.store, key, occasion);
  return `${describeBudget(budget)} /budget with an amount changes that for today.`;
}

/** The one way to call a model: it is refused if the budget cannot pay for it, and recorded if it is made. */
export function metered(model: ChatModel, home: Home, clock: Clock, purpose: Purpose): ChatModel {
  const price = (usage: Usage): number => model.hosted ? costOf(model.name, usage, home.config.budget.prices) : 0;
  return {
    ...model,
    async complete(request) {
      const estimate = estimateFor(request);
      if (model.hosted) check(budgetAt(home, clock()), price(estimate), purpose);
      const record = (usage: Usage): void =>
        recordUsage(home.store, clock(), model, { ...purpose, ...usage }, price(usage));
      const completion = await model.complete(request).catch((error) => {
        // A call that is stopped is billed, though it never reports what it used.
        if (request.signal.aborted) record(estimate);
        throw error;
      });
      record(completion.usage);
      return completion;
    },
  };
}

/** As if nothing were cached. What the reply will cost is not known, so the last one of a day may pass the limit. */
function estimateFor({ system, messages, tools }: ChatRequest): Usage {
  const inputTokens = countTokens([system, messages, tools]);
  return { inputTokens, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
}

function check(budget: Budget, cost: number, { background }: Purpose): void {
  if (budget.spent + cost > budget.limit) {
    throw new OverBudget(
      `${describeBudget(budget)} That leaves too little for another call until midnight. ` +
        "/budget with an amount raises it for today, and budget.daily_usd in config.toml for good.",
    );
  }
  if (background && budget.spentInBackground + cost > budget.limit * BACKGROUND_SHARE) {
    throw new OverBudget("Background work has used its quarter of today's budget, and waits until midnight.");
  }
}
