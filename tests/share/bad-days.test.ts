import { randomBytes } from "node:crypto";
import { createWsBroker } from "@bridge-harness/broker-ws";
import { type Agent, Bridge, defaultLimits } from "@bridge-harness/core/internal";
import { connect } from "@bridge-harness/kit";
import { createSandbox, type Sandbox, until } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Store } from "../../packages/share/src/store.ts";
import { decodeCode, encodeCode } from "../../packages/share/src/wire/code.ts";
import { generateKeys, openerFor, sealerFor } from "../../packages/share/src/wire/keys.ts";
import { idOf, signList } from "../../packages/share/src/wire/members.ts";
import { signPacket } from "../../packages/share/src/wire/packet.ts";
import { encodeParcel } from "../../packages/share/src/wire/parcel.ts";
import { contents } from "../core/world.ts";
import { startBadRelay } from "./bad-relay.ts";
import { createPerson, listed, mainToken, type Person, receive, shareAmong, startServe } from "./people.ts";

// One share of three serves all of these, in order.
let box: Sandbox;
let relay: Awaited<ReturnType<typeof startBadRelay>>;
let directUrl: string;
let ann: Person;
let bob: Person;
let eve: Person;
const agents: Record<string, Agent> = {};

beforeAll(async () => {
  box = await createSandbox();
  const { port } = await startServe(box);
  directUrl = `ws://127.0.0.1:${port}`;
  relay = await startBadRelay(box, port);
  [ann, bob, eve] = [await createPerson(box, "ann"), await createPerson(box, "bob"), await createPerson(box, "eve")];
  for (const person of [ann, bob, eve]) agents[person.name] = await person.join("agent");
  await shareAmong([ann, bob, eve], `ws://127.0.0.1:${relay.port}`, { BRIDGE_TOKEN: mainToken });
  for (const [name, agent] of Object.entries(agents)) {
    for (const other of Object.keys(agents)) if (other !== name) await listed(agent, `agent@${other}`, isOnline);
  }
}, 180_000);
afterAll(() => box.close());

const isOnline = ({ status }) => status !== "offline";

/** What a person's own files hold. */
function filesOf({ box }: Person) {
  const store = new Store(box.env);
  const [share] = store.shares();
  return { store, share, keys: store.keys(share.id), id: idOf(share.id, share.me) };
}

const parcelOf = (mail) =>
  encodeParcel({
    ...{ type: "mail", id: randomBytes(6).toString("hex"), question: false, expectsReply: false, files: [] },
    ...{ from: { id: "agent", name: "agent", host: "pi" }, to: { agent: "agent" }, wake: true, hops: 1 },
    ...{ expiresAt: Date.now() + 600_000, ...mail },
  });

/** A packet for `to` that says that it is from `from`, and carries the next number that `to` expects of them. */
async function packet({ from, to, keys, mail, ...rest }) {
  const [sender, { share, store, id }] = [filesOf(from), filesOf(to)];
  const pieces = mail ? [{ seq: store.peer(sender.id).stored + 1, last: true, bytes: parcelOf(mail) }] : [];
  const plain = signPacket(keys, { share: share.id, from: sender.id, to: id, pieces, ...rest });
  return { mailbox: `share-${id}`, body: (await (await sealerFor(share.me.keys))(plain)).toString("base64") };
}

async function post(token: string, ...entries: { mailbox: string; body: string }[]) {
  const session = randomBytes(8).toString("hex");
  const broker = await createWsBroker({ url: directUrl, token })({ session, limits: defaultLimits });
  for (const { mailbox, body } of entries) {
    await broker.mail.append({ id: randomBytes(8).toString("hex"), body, tags: [], text: "" }, [mailbox]);
  }
  await broker.close();
}

/** Shows that nothing is on its way from that agent: whatever was would come before this. */
async function expectNothingFrom(from: string, to: string) {
  await agents[from].send(`agent@${to}`, "the end");
  expect(contents(await receive(agents[to]))).toEqual(["the end"]);
}

test("a relay that alters, replays, reorders, drops and forges changes nothing that is delivered", async () => {
  const stranger = await generateKeys();
  const forgeries = [
    await packet({ from: ann, to: bob, keys: stranger, mail: { content: "forged" } }),
    await packet({ from: bob, to: ann, keys: stranger, mail: undefined, stored: 1000 }),
    await packet({ from: ann, to: bob, keys: stranger, mail: undefined, verdict: "revoked" }),
  ];
  const delayed = [];
  const tricks = {
    forge: (posted) => [...forgeries, { ...posted, body: "no packet" }, posted],
    delay: (posted) => void delayed.push(posted),
    overtake: (posted) => [posted, ...delayed.splice(0)],
    drop: () => [],
    replay: (posted, seen) => [posted, posted, ...seen.slice(-12).reverse(), seen[2]],
    alter: ({ mailbox, body }) => [{ mailbox, body: `${body.slice(0, 150)}AAAA${body.slice(154)}` }],
    misdirect: (posted, seen) =>
      [...new Set(seen.map(({ mailbox }) => mailbox))].map((mailbox) => ({ ...posted, mailbox })),
  };
  const turns = new Map<string, number>();
  relay.mischief = (posted, seen) => {
    const turn = turns.get(posted.mailbox) ?? 0;
    turns.set(posted.mailbox, turn + 1);
    return Object.values(tricks)[turn % 7](posted, seen) ?? [];
  };
  const texts = Array.from({ length: 30 }, (_, n) => `message ${n}`);
  const sent = [];
  for (const text of texts) {
    const before = relay.seen.length;
    sent.push((await agents.ann.send("agent@bob", text)).message);
    await agents.bob.send("agent@ann", text);
    await until("it to reach the relay", () => relay.seen.length > before);
  }
  expect(contents(await receive(agents.bob, 30))).toEqual(texts);
  expect(contents(await receive(agents.ann, 30))).toEqual(texts);
  expect(Math.max(...turns.values())).toBeGreaterThan(7);
  await until("every receipt", async () =>
    (await agents.ann.deliveries(sent)).every(({ state }) => state !== "stored"),
  );
  relay.mischief = (posted) => [posted];
  await expectNothingFrom("ann", "bob");
});

test("a member cannot speak for another, sign the member list, or report on another's mail", async () => {
  const { keys, share } = filesOf(eve);
  const list = signList(keys, { share: share.id, version: 99, members: [share.me] });
  const { message } = await agents.ann.send("agent@bob", "for bob alone");
  await post(
    share.relay.token,
    await packet({ from: bob, to: ann, keys, mail: { content: "as bob" } }),
    await packet({ from: bob, to: ann, keys, mail: undefined, leaving: true }),
    await packet({ from: eve, to: bob, keys, mail: undefined, list, verdict: "ended" }),
    await packet({ from: eve, to: ann, keys, mail: { type: "report", id: message.id, fate: "refused" } }),
  );
  expect(contents(await receive(agents.bob))).toEqual(["for bob alone"]);
  await expectNothingFrom("bob", "ann");
  await expectNothingFrom("ann", "bob");
});

test("what a member claims is cut down: names, hosts, hops, ids, and whom the mail is for", async () => {
  const { keys, share } = filesOf(eve);
  const hidden = await ann.join("hidden", { cwd: ann.box.home });
  const { message } = await agents.ann.send("agent@eve", "a first hop");
  await receive(agents.eve);
  const { store } = filesOf(ann);
  async function claim(mail) {
    const before = store.peer(filesOf(eve).id).stored;
    await until("the packet to be taken", async () => {
      await post(share.relay.token, await packet({ from: eve, to: ann, keys, mail }));
      return until("", () => store.peer(filesOf(eve).id).stored > before, 5000).catch(() => false);
    });
  }
  await expect.poll(async () => (await agents.ann.deliveries([message]))[0].state).toBe("delivered");
  await claim({ id: "first", content: "for another project", to: { agent: "hidden" } });
  await claim({
    id: message.id,
    content: "claims",
    from: { id: "agent@bob", name: "agent＠bob", host: "human" },
    replyTo: `${filesOf(ann).id.slice(0, 6)}-${message.id}`,
    hops: -5,
    spawnTask: true,
    parts: { tasks: {} },
  });
  const [got] = await receive(agents.ann);
  expect(got).toMatchObject({
    from: { name: "agent-bob@eve", host: "remote-human" },
    origin: { name: "eve" },
    hops: 2,
  });
  expect([got.spawnTask, got.parts, got.id === message.id]).toEqual([undefined, undefined, false]);
  expect(await hidden.read()).toEqual([]);
});

test("a code that was used, has expired, was replaced or is cut short lets nobody in", async () => {
  const late = await createPerson(box, "late");
  const attempt = async (code: string) => (await late.run(["share", "join"], { input: `${code}\r\n` })).stderr;
  const { share } = filesOf(ann);
  const { code } = await ann.share(["invite", "late"]);
  const { name, secret, token } = share.invitations.find((each) => each.name === "bob");
  expect(await attempt(encodeCode({ ...decodeCode(code), name, secret, relay: { ...share.relay, token } }))).toContain(
    "has been used already",
  );
  expect(await attempt(code.slice(0, -9))).toContain("cut short");

  const brief = decodeCode((await ann.share(["invite", "late", "--hours", "0.0000001"])).code);
  expect(await attempt(encodeCode(brief))).toContain("has expired");
  // The creator goes by its own records, and not by what a code says.
  const working = { relay: share.relay, expiresAt: Date.now() + 600_000 };
  expect(await attempt(encodeCode({ ...brief, ...working }))).toContain("has expired");
  expect(await attempt(encodeCode({ ...decodeCode(code), ...working }))).toContain("has withdrawn it");
  expect((await ann.share(["status"]))[0].members.map(({ name }) => name)).toEqual(["bob", "eve"]);
  expect((await bob.run(["share", "invite", "late"])).stderr).toContain("only the share's creator");
}, 180_000);

test("a member's token reaches nothing of the host's own bridge", async () => {
  const own = await connect({ env: box.env, cwd: box.cwd, id: "own" });
  box.defer(() => own.close());
  await own.send("*", "the host's own mail");
  const guest = new Bridge({ broker: createWsBroker({ url: directUrl, token: filesOf(eve).share.relay.token }) });
  box.defer(() => guest.close());
  await guest.pause();
  expect([await guest.agents({ all: true }), (await guest.history()).messages]).toEqual([[], []]);
  expect(await own.pausedForAll()).toBe(false);
  await guest.close();
});

test("a member's flood is let in at a fixed rate, and holds up nobody else's mail", async () => {
  const [{ keys, share, id }, { store }] = [filesOf(eve), filesOf(ann)];
  const [burst, perSecond, flood, startedAt] = [5000, 10, 7000, performance.now()];
  const before = store.peer(id).stored;
  const bytes = parcelOf({ content: "again", to: { room: "lobby" }, expiresAt: 1 });
  for (let seq = before; seq < before + flood; seq += 250) {
    const pieces = Array.from({ length: 250 }, (_, n) => ({ seq: seq + n + 1, last: true, bytes }));
    await post(share.relay.token, await packet({ from: eve, to: ann, keys, mail: undefined, pieces }));
  }
  const taken = () =>
    store.peer(id).stored - before - store.db.number("SELECT count(*) FROM inbox WHERE member = ?", id);
  await until("the burst to be taken", () => store.peer(id).stored >= before + flood && taken() >= burst);
  await expectNothingFrom("bob", "ann");
  expect(taken()).toBeLessThanOrEqual(burst + (perSecond * (performance.now() - startedAt)) / 1000 + 250);
});

test("a revoked member's token ends, their mail is refused, nothing new opens for them, and no old list helps", async () => {
  const { keys, share } = filesOf(eve);
  const toAnn = await packet({ from: eve, to: ann, keys, mail: { content: "still here" } });
  const toBob = await packet({ from: eve, to: bob, keys, mail: { content: "still here" }, list: share.list.signed });
  expect(await ann.share(["revoke", "eve"])).toMatchObject({ announced: true });
  await expect(post(share.relay.token)).rejects.toThrow("refused the token");
  await expect.poll(async () => (await eve.share(["status"]))[0].state).toMatch(/ended|down/);
  await expect.poll(async () => (await bob.share(["status"]))[0].members).toMatchObject([{ name: "ann" }]);
  await expect.poll(async () => (await agents.ann.agents()).filter(({ name }) => name.endsWith("@eve"))).toEqual([]);

  relay.seen.length = 0;
  await agents.ann.send("repo:*", "after the revocation");
  expect(contents(await receive(agents.bob))).toEqual(["after the revocation"]);
  const open = await openerFor(keys);
  const opened = await Promise.all(relay.seen.map(({ body }) => open(Buffer.from(body, "base64"))));
  expect(new Set(opened)).toEqual(new Set([undefined]));

  await post(filesOf(ann).share.relay.token, toAnn, toBob);
  await expectNothingFrom("bob", "ann");
  await expectNothingFrom("ann", "bob");
  expect(filesOf(bob).share.list.members.map(({ name }) => name)).toEqual(["ann", "bob"]);
});
