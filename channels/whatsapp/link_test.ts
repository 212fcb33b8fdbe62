import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { renderUnicodeCompact } from "uqr";
import { Store } from "../../core/home/store.ts";
import { BuiltDeus } from "../../fixtures/built_deus.ts";
import { writeFiles } from "../../fixtures/temporary.ts";
import { until } from "../../fixtures/until.ts";
import { enterCode, link } from "../../fixtures/whatsapp/linking.ts";
import { WhatsAppServer } from "../../fixtures/whatsapp_server.ts";
import { Keys } from "./keys.ts";

const ADD = ["channel", "add", "whatsapp"];
const base64 = (bytes) => Buffer.from(bytes).toString("base64");

Deno.test("set-up warns of a ban, and connects to nothing unless the risk is accepted", async () => {
  await using whatsapp = await WhatsAppServer.start();
  using deus = new BuiltDeus();
  const { code, stderr } = await deus.run([...ADD, "--", ...whatsapp.command], { env: { WHATSAPP_ACCEPT_RISK: "no" } });
  assert.equal(code, 2);
  assert.match(stderr, /unofficial.*can get your number banned[^]*not linked/);
  assert.equal(whatsapp.front.wire, undefined);
  assert.deepEqual((await deus.json("channel", "list")).channels, []);
});

Deno.test("a phone links by the QR code", async () => {
  await using whatsapp = await WhatsAppServer.start();
  using deus = new BuiltDeus({ WHATSAPP_ACCEPT_RISK: "yes" });
  writeFiles(deus.home, { "config.toml": whatsapp.config });
  await using adding = deus.start(ADD);
  await until("the QR code", () => /scan this:\n[^]*\n$/.test(adding.log()));

  // Nothing here reads QR codes, so the picture is compared with the one that the phone needs.
  using store = new Store(`${deus.home}/channels/whatsapp/whatsapp.db`);
  const secret = new Keys(store).creds.advSecretKey;
  const { noiseKey, eIdent } = whatsapp.front.keys;
  const needed = `https://wa.me/settings/linked_devices#ref,${base64(noiseKey)},${base64(eIdent)},${secret},1`;
  assert.ok(adding.log().includes(renderUnicodeCompact(needed, { border: 2 })));

  await link(whatsapp, Buffer.from(secret, "base64"));
  await until("the link", () => /Linked to \+15550100001\..*Message Yourself/.test(adding.log()));
});

Deno.test("a phone links by a typed code, needs no pairing, and is signed out on removal while deus serves", async () => {
  await using whatsapp = await WhatsAppServer.start();
  using deus = new BuiltDeus({ WHATSAPP_ACCEPT_RISK: "yes", WHATSAPP_PHONE: "+1 (555) 010-0001" });
  await using serving = await deus.serve();
  await using adding = deus.start([...ADD, "--", ...whatsapp.command]);
  const [, first, second] = await until("the code", () => /enter (\w{4})-(\w{4})/.exec(adding.log()));
  await enterCode(whatsapp, first + second);

  await serving.logs("whatsapp is connected as +15550100001");
  await whatsapp.say("/help");
  assert.match((await whatsapp.nextSeen()).shown, /\/new/);

  assert.equal((await deus.run(["channel", "remove", "whatsapp"])).stderr, "");
  assert.equal(whatsapp.front.linked, false);
  assert.throws(() => Deno.statSync(`${deus.home}/channels/whatsapp`), Deno.errors.NotFound);
});
