import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeCode, encodeCode } from "../../packages/share/src/wire/code.ts";
import { startMosquitto, startNats } from "../brokers/servers.ts";
import { createWorld } from "../core/world.ts";
import { createPerson } from "../share/people.ts";

/** It is no loopback address, and yet the system takes it to this machine's loopback, so no test sends anything away. */
const elsewhere = "0.0.0.0";
const refusal = /in the clear.*BRIDGE_PRIVATE_NETWORK/;
const BRIDGE_TOKEN = "made-up-token";

/** Counts connections, and hangs up on each. */
async function eavesdropper(box) {
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(async () => server.close());
  return { at: `${elsewhere}:${server.address().port}`, connections: () => connections };
}

test("no secret is sent unencrypted to another machine's broker, relay or A2A agent", async () => {
  const { box, run } = await createWorld();
  const { at, connections } = await eavesdropper(box);
  const attempts = [
    ...["ws", "nats", "mqtt", "mqtt+ws"].map((scheme) => [
      ["agents"],
      { BRIDGE_URL: `${scheme}://${at}`, BRIDGE_TOKEN },
    ]),
    [["agents"], { BRIDGE_URL: `mqtt://ann:${BRIDGE_TOKEN}@${at}` }],
    [["agents"], { BRIDGE_NATS_URL: `${at}, ${at}`, BRIDGE_USER: "ann", BRIDGE_PASSWORD: BRIDGE_TOKEN }],
    [["share", "create", "--via", `ws://${at}`], { BRIDGE_TOKEN }],
    [["share", "create", "--via", `nats://${BRIDGE_TOKEN}@${at}`], {}],
    [["a2a", "add", "helper", `http://${at}`], { BRIDGE_A2A_TOKEN_HELPER: BRIDGE_TOKEN }],
  ];
  for (const [args, env] of attempts) {
    const { stderr } = await run(args, { env });
    expect.soft(stderr, JSON.stringify([args, env])).toMatch(refusal);
    expect(stderr).not.toContain(BRIDGE_TOKEN);
  }
  expect(connections()).toBe(0);
});

test.for([["broker", "serve"], ["gateway"]])("%s takes no token from other machines without TLS", async (command) => {
  const { run } = await createWorld();
  // No machine has this address, so nothing ever listens on it.
  const args = [...command, "--listen", "192.0.2.1:0"];
  expect((await run(args)).stderr).toMatch(refusal);
  expect((await run(args, { env: { BRIDGE_PRIVATE_NETWORK: "yes" } })).stderr).toContain("CANNOT_LISTEN");
});

test("one setting says that the network is private, for a broker and a relay, and no code can say it", async () => {
  const { box, run } = await createWorld();
  const { port } = await startNats(box, { config: `authorization { token: "${BRIDGE_TOKEN}" }` });
  const url = `nats://${elsewhere}:${port}`;
  const env = { BRIDGE_TOKEN, BRIDGE_PRIVATE_NETWORK: "1" };
  await run(["broker", "use", url], { env });
  expect((await run(["broker", "status"])).stdout).toContain(url);

  const [ann, bob] = [await createPerson(box, "ann"), await createPerson(box, "bob")];
  await ann.share(["create", "--via", url], { env });
  const code = decodeCode((await ann.share(["invite", "bob"])).code);
  const claiming = encodeCode({ ...code, relay: { ...code.relay, privateNetwork: true } });
  expect((await bob.run(["share", "join", claiming])).stderr).toMatch(refusal);
  await bob.box.write(join(bob.box.bridgeHome, "settings.json"), { broker: { privateNetwork: true } });
  expect(await bob.share(["join", claiming])).toMatchObject({ state: "connected" });
});

/** Takes a command's connections for MQTT's default port to the test's own server. */
async function asDefaultMqttServer(box, port: number) {
  const preload = join(box.root, `default-is-${port}.cjs`);
  const source = `const net = require("node:net"), { connect } = net;
    net.connect = (to, ...rest) => connect(to.port === 1883 ? { ...to, port: ${port} } : to, ...rest);
    require("node:module").syncBuiltinESMExports();`;
  await box.write(preload, source);
  return { BRIDGE_BROKER: "mqtt", NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
}

test("an MQTT server that lets anyone in is used only if BRIDGE_URL names it", async () => {
  const { box, run } = await createWorld();
  const open = await startMosquitto(box);
  const env = await asDefaultMqttServer(box, open.port);
  for (const login of [{}, { BRIDGE_PASSWORD: "made-up" }]) {
    const { stderr } = await run(["agents"], { env: { ...env, ...login } });
    expect(stderr).toMatch(/BROKER_REFUSED.*any user.*persistence true.*password_file.*BRIDGE_URL/s);
  }
  expect(await run(["agents"], { env: { ...env, ...open.env } })).toMatchObject({ code: 0 });

  const passwords = join(box.root, "passwords");
  await box.write(passwords, `bridge:${hashed("made-up")}\n`);
  const closed = await startMosquitto(box, { config: `allow_anonymous false\npassword_file ${passwords}` });
  const guarded = { ...(await asDefaultMqttServer(box, closed.port)), BRIDGE_PASSWORD: "made-up" };
  expect(await run(["agents"], { env: guarded })).toMatchObject({ code: 0 });
});

/** As in Mosquitto's password file. */
function hashed(password: string): string {
  const salt = Buffer.alloc(12, 1);
  return `$6$${salt.toString("base64")}$${createHash("sha512").update(password).update(salt).digest("base64")}`;
}
