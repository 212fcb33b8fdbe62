import { WebClient } from "@slack/web-api";
import { withinDeadline } from "../../core/home/check_deadline.ts";
import { BadInput } from "../../core/home/errors.ts";
import type { Home } from "../../core/home/home.ts";
import { bareKey, type Secrets } from "../../core/home/secrets.ts";
import type { Dialog } from "../../core/host/channel.ts";
import { clientOptions } from "./api.ts";
import { describe, needsOwner } from "./failures.ts";
import manifest from "./manifest.json" with { type: "json" };

export async function setUp({ config, secrets }: Home, dialog: Dialog): Promise<Record<string, string>> {
  /** Asks for a token, and tries it in one call. */
  async function obtain<Answer>(variable: keyof Secrets, prefix: string, call: (client: WebClient) => Promise<Answer>) {
    const fallback = secrets[variable];
    const question = `The token that starts with ${prefix}${fallback ? ", or Enter to keep the saved one" : ""}`;
    const token = bareKey(variable, await dialog.ask(variable, question, { secret: true, fallback }));
    if (!token.startsWith(prefix) || /[^\w-]/.test(token)) {
      throw new BadInput(`${variable} must be the token that starts with ${prefix}, and nothing else. Paste it again.`);
    }
    const answer = await withinDeadline(
      (signal) =>
        call(new WebClient(token, clientOptions(config.slack.api_root, signal))).catch((error) => {
          throw new (needsOwner(error) ? BadInput : Error)(describe(error, variable));
        }),
      dialog.signal,
    );
    return { token, answer };
  }

  const showManifest = (): void => dialog.say(JSON.stringify(manifest, null, 2));
  if (secrets.SLACK_BOT_TOKEN || secrets.SLACK_APP_TOKEN) {
    dialog.say('Open your app at https://api.slack.com/apps. Its Bot User OAuth Token is under "Install App".');
  } else {
    dialog.say('At https://api.slack.com/apps, choose "Create New App" and "From a manifest", and paste this:');
    showManifest();
    dialog.say('Under "Install App", install it in your workspace, and copy the Bot User OAuth Token.');
  }
  const bot = await obtain("SLACK_BOT_TOKEN", "xoxb-", (client) => client.auth.test());
  const granted = bot.answer.response_metadata?.scopes;
  // An app without reactions can still talk.
  const needed = manifest.oauth_config.scopes.bot.filter((scope) => scope !== "reactions:read");
  const missing = needed.filter((scope) => granted && !granted.includes(scope));
  if (missing.length > 0) {
    showManifest();
    throw new BadInput(
      `SLACK_BOT_TOKEN lacks ${missing.join(", ")}. Give the app the manifest above, and reinstall it.`,
    );
  }

  dialog.say('Under "Basic Information", copy or generate an App-Level Token with the scope connections:write.');
  const app = await obtain("SLACK_APP_TOKEN", "xapp-", (client) => client.apps.connections.open());
  dialog.say("Slack does not send a message that starts with a slash. Type a space before each command, /pair too.");
  return { SLACK_BOT_TOKEN: bot.token, SLACK_APP_TOKEN: app.token };
}
