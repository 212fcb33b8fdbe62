import type { Agent } from "../../agent/agent.ts";
import type { Audience } from "../../agent/audience.ts";
import { MINUTE, zoned } from "../../home/time.ts";
import type { BackgroundJob } from "../background.ts";
import { reviewRequest } from "../belief_review.ts";

/** In the owner's zone. Nothing about a belief is urgent enough to wake anybody. */
const CIVIL_HOURS = { from: 10, until: 20 };

/** Puts the weekly question about beliefs to the owner. `tellOwner` calls back only if there is a direct chat. */
export function reviewJob(
  agent: Pick<Agent, "home" | "clock">,
  tellOwner: (compose: (audience: Audience) => string | undefined) => void,
): BackgroundJob {
  return {
    name: "The review of beliefs",
    restMs: () => 10 * MINUTE,
    step() {
      const { home, clock } = agent;
      const { hour } = zoned(clock(), home.config.timezone);
      if (hour >= CIVIL_HOURS.from && hour < CIVIL_HOURS.until) tellOwner((to) => reviewRequest(home, to, clock()));
      return Promise.resolve(false);
    },
  };
}
