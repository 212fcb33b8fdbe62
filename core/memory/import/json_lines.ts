/** deus's own format: one message to a line. */
import * as z from "zod";
import { PRIVACY_LEVELS } from "../../home/privacy.ts";
import { validate } from "../../home/validate.ts";
import type { Role } from "../messages.ts";
import { Id, isoTime } from "./fields.ts";
import { type Format, keyOf } from "./format.ts";
import { jsonLinesOf } from "./lines.ts";

const Line = z.object({ id: Id, conversation: Id.nullish(), speaker: z.string(), time: z.string(), text: z.string() });

/** What `memory export` adds. Another program's file may use these names for something else, which is ignored. */
const Standing = z.object({
  title: z.string().optional().catch(undefined),
  role: z.enum(["owner", "assistant", "other"]).optional().catch(undefined),
  privacy: z.enum(PRIVACY_LEVELS).optional().catch(undefined),
  chat: z.string().optional().catch(undefined),
  trusted: z.unknown().optional().transform((given) => given !== false),
  fingerprint: z.string().regex(/^[0-9a-f]{32}$/).optional().catch(undefined),
});

const ROLES = new Map<string, Role>([["user", "owner"], ["human", "owner"], ["assistant", "assistant"]]);

export const jsonLines: Format = {
  recognises: (head) => ["speaker", "time"].every((key) => new RegExp(`^\\{.*"${key}"\\s*:`).test(head)),

  async *read(file, { zone }) {
    for await (const { value, where } of jsonLinesOf(file.text(), file.name)) {
      const { id: ref, text, ...line } = validate(Line, value, where);
      const conversation = line.conversation ?? "";
      const time = isoTime(line.time, zone, "time", where);
      const speaker = line.speaker.trim();
      const { title, role: given, privacy, chat, trusted, fingerprint } = Standing.parse(value);
      const role = (fingerprint && given) || (ROLES.get(speaker.toLowerCase()) ?? "other");
      const exported = { fingerprint, trusted, chat: fingerprint && chat };
      // Ids are unique only within a file, so a message is known by all that it is.
      const key = keyOf(conversation, ref, speaker, time, text);
      const rank = fingerprint ? undefined : time;
      yield { conversation, title: fingerprint && title, ref, key, speaker, role, time, rank, text, privacy, exported };
    }
  },
};
