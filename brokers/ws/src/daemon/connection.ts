import type { Socket } from "node:net";
import { BridgeError } from "@bridge-harness/core";
import type { WebSocket } from "ws";
import { FrameWriter, silenceOf } from "../frames.ts";
import { type Call, parse, type Reply, type StoreLimits } from "../protocol.ts";
import type { Store } from "../store/store.ts";
import type { Client, Hub } from "./hub.ts";
import { call, frame } from "./requests.ts";

/** A client that lets this much pile up unread is dropped. It loses nothing: its mail stays stored. */
const mostUnsentBytes = 64 * 1024 * 1024;
const mostOpenRequests = 1000;

/** Serves one client. No reply leaves before what it reports has been committed. */
export class Connection implements Client {
  readonly #socket: WebSocket;
  readonly #writer: FrameWriter;
  readonly #store: Store;
  readonly #hub: Hub;
  readonly #isLocal: boolean;
  readonly #isSilent: () => boolean;
  /** Fetches and subscriptions, each with the function that cancels it. */
  readonly #open = new Map<number, () => void>();
  #limits: StoreLimits | undefined;
  #ended = false;

  constructor(socket: WebSocket, raw: Socket, store: Store, hub: Hub, isLocal: boolean) {
    this.#socket = socket;
    this.#writer = new FrameWriter(socket);
    this.#isSilent = silenceOf(raw);
    this.#store = store;
    this.#hub = hub;
    this.#isLocal = isLocal;
    hub.add(this);
    socket.on("message", (data) => this.#receive(data.toString()));
    socket.on("error", (error) => this.end(error.message));
    socket.on("close", () => this.end(""));
    // `close` waits for the client's half of the goodbye, and by then the client may already have told others.
    raw.on("finish", () => this.end(""));
  }

  beat(): void {
    if (this.#isSilent()) this.end("it heard nothing from this client");
    else this.#socket.ping();
  }

  end(reason: string): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#hub.remove(this);
    for (const cancel of this.#open.values()) cancel();
    this.#socket.close(1001, reason.slice(0, 100));
    setTimeout(() => this.#socket.terminate(), 200).unref();
  }

  #receive(text: string): void {
    const requests = parse(frame, text);
    if (!requests) this.end("a frame must be a JSON array of requests");
    for (const request of requests ?? []) {
      if (this.#ended) return;
      try {
        const parsed = call.safeParse(request);
        if (!parsed.success) throw refusal(request.op, parsed.error.issues[0]?.path.join(".") ?? "");
        this.#perform(request.n, parsed.data);
      } catch (error) {
        this.#fail(request.n, error);
      }
    }
  }

  #perform(n: number, request: Call): void {
    const store = this.#store;
    const hub = this.#hub;
    const limits = this.#limits;
    if ((request.op === "hello") !== (limits === undefined)) {
      throw new BridgeError("BROKER_REFUSED", "a connection starts with one hello.");
    }
    switch (request.op) {
      case "hello":
        this.#limits = request.limits;
        hub.openSession(this, request.session);
        // A client on another machine has no say by connecting.
        if (this.#isLocal) store.retention.consider(request.retention);
        store.pruneSoon();
        return void this.#answer(n, undefined);
      case "getRetention":
        return void this.#answer(n, store.retention.get());
      case "setRetention":
        return void this.#answer(n, store.retention.set(request.limits));
      case "time":
        return void this.#send({ n, result: Date.now() });
      case "logSize":
        return void this.#answer(n, store.historyBytes);
      case "append":
        return void this.#answer(n, store.mail.append(request.entry, request.mailboxes, limits?.unreadMessages ?? 0));
      case "fetch":
        return void this.#fetch(n, request.mailbox, request.after);
      case "cancel":
        return void this.#open.get(request.request)?.();
      case "ack":
        return void this.#answer(n, store.mail.ack(request.mailbox, request.ids));
      case "count":
        return void this.#answer(
          n,
          request.mailboxes.map((mailbox) => store.mail.count(mailbox)),
        );
      case "page":
        return void store.page(request.query).then(
          (page) => this.#answer(n, page),
          (error: unknown) => this.#fail(n, error),
        );
      case "follow":
        this.#keepOpen(n);
        return void this.#answer(
          n,
          hub.follow(this, (event) => this.#send({ n, event })),
        );
      case "watch":
        this.#keepOpen(n);
        return void this.#answer(
          n,
          hub.watch(this, request.prefix, () => this.#send({ n, event: true })),
        );
      case "put":
        if (request.bulk) store.putBulk(request.key, request.value);
        else store.records.put(request.key, request.value);
        store.sql.whenCommitted((failure) => failure || hub.changed(request.key));
        return void this.#answer(n);
      case "get":
        return void this.#answer(n, store.records.get(request.key));
      case "list":
        return void this.#answer(n, store.records.list(request.prefix));
      case "claim":
        return void this.#send({ n, result: hub.claim(this, request.key, request.note) });
      case "release":
        return void this.#answer(n, hub.release(this, request.key));
      case "notes":
        return void this.#send({ n, result: request.keys.map((key) => hub.note(key)) });
    }
  }

  #fetch(n: number, mailbox: string, after: number): void {
    this.#keepOpen(n);
    const cancel = this.#store.mail.fetch(mailbox, after, (fetched, isLast) => {
      if (!isLast) return this.#send({ n, event: fetched });
      this.#open.delete(n);
      this.#answer(n, fetched);
    });
    if (this.#open.has(n)) this.#open.set(n, cancel);
  }

  #keepOpen(n: number): void {
    if (this.#open.has(n) || this.#open.size >= mostOpenRequests) {
      throw new BridgeError(
        "BROKER_REFUSED",
        `a client may keep ${mostOpenRequests} requests open, each with its own n.`,
      );
    }
    this.#open.set(n, () => {});
  }

  #answer(n: number, result?: unknown): void {
    this.#store.sql.whenCommitted((failure) => (failure ? this.#fail(n, failure) : this.#send({ n, result })));
  }

  #fail(n: number, error: unknown): void {
    const { code, detail } = this.#store.sql.explain(error);
    this.#send({ n, error: { code, detail } });
  }

  #send(reply: Reply): void {
    if (this.#ended) return;
    if (this.#socket.bufferedAmount > mostUnsentBytes) this.end("this client does not read what it is sent");
    else this.#writer.write(JSON.stringify(reply));
  }
}

function refusal(op: string, field: string): BridgeError {
  if (field !== "op") return new BridgeError("INVALID_INPUT", `the broker cannot take this ${op} request's ${field}.`);
  return new BridgeError(
    "UNSUPPORTED_VERSION",
    `the running broker does not know ${JSON.stringify(op.slice(0, 40))}. ${upgradeRemedy}`,
  );
}

export const upgradeRemedy = "Upgrade it, and run `bridge-harness upgrade` on its machine.";
