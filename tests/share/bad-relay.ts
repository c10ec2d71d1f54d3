import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import type { Sandbox } from "@bridge-harness/testing";
import { WebSocket, WebSocketServer } from "ws";

export interface Posted {
  readonly mailbox: string;
  readonly body: string;
}

/** Decides what is stored in the place of one entry. Its sender is told that all went well. */
export type Mischief = (posted: Posted, seen: readonly Posted[]) => Posted[];

/** A relay on loopback that stands in front of a real `broker serve`, and does as it likes with what it is given. */
export async function startBadRelay(box: Sandbox, serverPort: number) {
  const listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const seen: Posted[] = [];
  const relay = { port: 0, seen, mischief: ((posted) => [posted]) as Mischief };
  listener.on("connection", (client, { url, headers: { authorization } }) => {
    const server = new WebSocket(`ws://127.0.0.1:${serverPort}${url}`, { headers: { authorization } });
    const opened = new Promise((resolve) => server.on("open", resolve));
    for (const [one, other] of [
      [client, server],
      [server, client],
    ]) {
      for (const event of ["close", "error"]) one.on(event, () => other.terminate());
    }
    server.on("message", (data) => {
      const replies = JSON.parse(`${data}`).filter(({ n }) => n >= 0);
      if (replies.length > 0) client.send(JSON.stringify(replies));
    });
    client.on("message", async (data) => {
      await opened;
      const requests = JSON.parse(`${data}`).flatMap((request) => {
        if (request.op !== "append") return request;
        client.send(JSON.stringify([{ n: request.n, result: [] }]));
        const posted = { mailbox: request.mailboxes[0], body: request.entry.body };
        seen.push(posted);
        return relay.mischief(posted, seen).map(({ mailbox, body }) => {
          const entry = { ...request.entry, id: randomBytes(8).toString("hex"), body };
          return { n: -1, op: "append", entry, mailboxes: [mailbox] };
        });
      });
      server.send(JSON.stringify(requests));
    });
  });
  await once(listener, "listening");
  box.defer(() => {
    for (const client of listener.clients) client.terminate();
    listener.close();
  });
  relay.port = (listener.address() as AddressInfo).port;
  return relay;
}
