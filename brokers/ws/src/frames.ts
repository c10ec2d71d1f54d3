import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import { missedBeats } from "./protocol.ts";

const fullFrame = 1024 * 1024;

/** Gathers what is sent in one tick into one frame. */
export class FrameWriter {
  readonly #socket: WebSocket;
  #items: string[] = [];
  #size = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
  }

  write(json: string): void {
    if (this.#size + json.length > fullFrame) this.#flush();
    if (this.#items.push(json) === 1) process.nextTick(() => this.#flush());
    this.#size += json.length;
  }

  #flush(): void {
    if (this.#items.length > 0) this.#socket.send(`[${this.#items.join(",")}]`);
    this.#items = [];
    this.#size = 0;
  }
}

/**
 * Call the result once a beat; it is true when the peer has gone silent. It counts beats and not time, so that a
 * process that was itself asleep does not blame its peer.
 */
export function silenceOf(socket: Socket): () => boolean {
  let bytes = socket.bytesRead;
  let missed = 0;
  return () => {
    missed = socket.bytesRead === bytes ? missed + 1 : 0;
    bytes = socket.bytesRead;
    return missed >= missedBeats;
  };
}
