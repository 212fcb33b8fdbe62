/** What it costs to learn one more fact: finding similar ones, storing it, and working out where it stands. */
import { type Home, openHome } from "../../core/home/home.ts";
import { OWNER } from "../../core/home/privacy.ts";
import { DAY } from "../../core/home/time.ts";
import { type Claim, THE_OWNER } from "../../core/memory/facts/claim.ts";
import { similarFacts } from "../../core/memory/facts/fact_search.ts";
import { learnFact } from "../../core/memory/facts/fact_table.ts";
import { Facts } from "../../core/memory/facts/facts.ts";
import { seededRandom } from "../../fixtures/random.ts";
import { claimOf } from "../../fixtures/stated_facts.ts";
import { temporaryFolder } from "../../fixtures/temporary.ts";
import { inTurns, type Row, timeRow } from "../report.ts";
import { prose } from "../search/prose.ts";

const SIZES = [10_000, 100_000];
const ROUNDS = 1000;

/** Half are about the owner, a third are relations, and one in five has one value at a time. */
function claimNumber(number: number): Claim {
  const random = seededRandom(number * 7919);
  const name = (): string =>
    `${prose(random, 2)} ${Math.floor(random() * 20)}`.replace(/\b./g, (it) => it.toUpperCase());
  const subject = random() < 0.5 ? THE_OWNER : name();
  const holds = random() < 0.2 ? "one" : "many";
  const attribute = prose(random, holds === "one" ? 2 : 1).replace(" ", "_");
  const value = random() < 1 / 3 ? name() : prose(random, 3);
  return claimOf(`owner ${attribute} ${value}`, {
    subject,
    holds,
    text: `${subject} ${attribute} ${value} ${prose(random, 3)}.`,
  });
}

function learn({ store }: Home, number: number, claim = claimNumber(number)): number {
  const saidAt = number * DAY / 30;
  const origin = { privacy: "private", trusted: true } as const;
  return learnFact(store, claim, { source: `msg-${number}`, quote: claim.text, saidAt, origin }, saidAt).id;
}

export async function insertingRow(): Promise<Row> {
  using folder = temporaryFolder();
  using homes = new DisposableStack();
  const inserts = await Array.fromAsync(SIZES, async (size) => {
    const home = homes.use(await openHome({ DEUS_HOME: `${folder.path}/${size}` }));
    home.store.transaction(() => {
      for (let number = 0; number < size; number++) learn(home, number);
    });
    // Waiting for the disk costs the same at any size, and would hide the difference.
    home.store.exec("PRAGMA synchronous = OFF");
    return (round: number): void => {
      const claim = claimNumber(size + round);
      const view = { viewer: OWNER, asOf: Date.now() };
      similarFacts(new Facts(home.store, view), claim, 5);
      new Facts(home.store, view).get(learn(home, size + round, claim));
    };
  });
  const [small, large] = await inTurns(ROUNDS, inserts);
  return timeRow("inserting a fact at 100,000 facts, over 10,000", large, small, 3);
}
