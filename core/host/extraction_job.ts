import type { Agent } from "../agent/agent.ts";
import { DAY, MINUTE } from "../home/time.ts";
import { nextEntry } from "../memory/extraction/queue.ts";
import type { BackgroundJob } from "./background.ts";

const SHORTEST_REST_MS = 200;

/** Extracts facts from the conversations and notes that have gone quiet, a batch at a step. */
export function extractionJob(agent: Agent): BackgroundJob {
  const quietMs = (): number => agent.home.config.extraction.quiet_minutes * MINUTE;
  let warnedAt = -Infinity;
  return {
    name: "Extraction",
    restMs: () => Math.max(SHORTEST_REST_MS, Math.min(MINUTE, quietMs())),
    async step(signal) {
      const { home, clock, log, utility: model } = agent;
      const quietSince = clock() - quietMs();
      if (!model || !home.config.extraction.automatic || !nextEntry(home.store, { model, quietSince })) return false;
      const { extractFacts } = await import("../memory/extraction/extract.ts");
      const pass = await extractFacts({ home, clock, model }, { signal, quietSince, maxBatches: 1 });
      if (pass.stoppedBy) throw pass.stoppedBy;
      if (pass.learned + pass.corroborated > 0) {
        log.info(`Facts: ${pass.learned} learned, ${pass.corroborated} corroborated.`);
      }
      if (pass.setAside > 0 && clock() - warnedAt > DAY) {
        warnedAt = clock();
        log.warn(`${model.name} could not read some passages. \`deus memory extract --retry\` tries again.`);
      }
      return true;
    },
  };
}
