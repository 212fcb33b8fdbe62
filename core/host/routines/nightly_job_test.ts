import assert from "node:assert/strict";
import { testHome } from "../../../fixtures/test_home.ts";
import { DIRECT } from "../../../fixtures/test_assistant.ts";
import { writeState } from "../../home/state.ts";
import { formatTime, MINUTE } from "../../home/time.ts";
import { nightlyJob, ROUTINES_SINCE } from "./nightly_job.ts";
import { reviewJob } from "./review_job.ts";
import { finishRun, startRun } from "./run_table.ts";

/** When the routine runs in a home made at `born`, while the machine is awake between these times. */
async function nights(born, from, to) {
  using home = await testHome({ TZ: "Europe/Vienna" }, '[nightly]\nat = "02:30"');
  writeState(home.store, ROUTINES_SINCE, String(Date.parse(born)));
  let now;
  const ran = [];
  const job = nightlyJob({ home, clock: () => now }, () => {
    ran.push(formatTime(now, "Europe/Vienna").slice(9));
    finishRun(home.store, startRun(home.store, "nightly", now).id, now);
  });
  for (now = Date.parse(from); now < Date.parse(to); now += 30 * MINUTE) await job.step();
  return ran;
}

Deno.test("it catches up once, and runs once on the nights that the clocks change", async () => {
  assert.deepEqual(await nights("2026-01-01", "2026-03-28T11:00Z", "2026-03-30T11:00Z"), [
    "03-28 12:00",
    "03-29 03:30",
    "03-30 02:30",
  ]);
  assert.deepEqual(await nights("2026-01-01", "2026-10-24T00:30Z", "2026-10-25T11:00Z"), [
    "10-24 02:30",
    "10-25 02:30",
  ]);
});

Deno.test("it passes over a night in a home's first hours", async () => {
  assert.deepEqual(await nights("2026-01-05T23:00Z", "2026-01-05T23:00Z", "2026-01-07T11:00Z"), ["01-07 02:30"]);
});

Deno.test("the owner is asked about beliefs only by day, in their own zone", async () => {
  using home = await testHome({ TZ: "Asia/Tokyo" });
  const hours = [];
  for (let hour = 0; hour < 24; hour++) {
    const clock = () => Date.UTC(2026, 2, 2, hour - 9);
    await reviewJob({ home, clock }, (compose) => (compose(DIRECT), hours.push(hour))).step();
  }
  assert.deepEqual([hours[0], hours.at(-1)], [10, 19]);
});
