import { conformanceSuite } from "../../fixtures/channel_conformance.ts";
import { startGmailPlatform } from "../../fixtures/gmail_platform.ts";

conformanceSuite({ name: "gmail", start: startGmailPlatform, lacks: ["groups", "threads", "buttons", "reactions"] });
