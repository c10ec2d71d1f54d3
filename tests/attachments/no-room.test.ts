import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { connect } from "@bridge-harness/kit";
import { expect, test } from "vitest";
import { startNats } from "../brokers/servers.ts";
import { cli, contents, createWorld } from "../core/world.ts";

/** Each has room for about 3 MB. */
const cramped = {
  // Past this file size, a write fails as it does on a full disk.
  embedded: (box) => box.run(["sh", "-c", 'ulimit -f 6000 && exec "$@"', "sh", ...cli, "broker", "start"]),
  async nats(box) {
    const config = `jetstream { store_dir: "${box.root}", max_file_store: 15MB }`;
    const server = await startNats(box, { jetstream: false, config });
    const filler = await connect({ env: { ...box.env, ...server.env }, id: "filler", limits: { historyBytes: 14e6 } });
    box.defer(() => filler.close());
    for (let count = 0; count < 15; count++) await filler.send("filler", "x".repeat(400_000));
    return server;
  },
};

test.for(Object.keys(cramped))("an attachment that %s has no room for leaves room for what follows", async (name) => {
  const { box, join } = await createWorld();
  Object.assign(box.env, (await cramped[name](box)).env);
  const ann = await join("ann");
  const attach = (bytes: number) => ({ attach: [{ name: "dump.bin", content: randomBytes(bytes) }] });
  for (const _ of [1, 2]) {
    const refusal = await ann.send("ann", "too large", attach(5_000_000)).catch(String);
    expect(refusal).toMatch(/disk has room|Storage has run out/);
  }

  const small = attach(500_000);
  await ann.send("ann", "short");
  await ann.send("ann", "small", small);
  const mail = await ann.read();
  expect(contents(mail)).toEqual(["short", "small"]);
  expect((await buffer(ann.attachments.open(mail[1].attachments[0]))).equals(small.attach[0].content)).toBe(true);
});
