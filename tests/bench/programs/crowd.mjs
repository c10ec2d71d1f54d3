// crowd.mjs COUNT: that many agents join, each turns busy and idle, and all stay for ten seconds.
// Prints "ready", and then the bytes that their connections have carried.
import { subscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@bridge-harness/kit";

const sockets = new Set();
subscribe("net.client.socket", ({ socket }) => sockets.add(socket));
const wakers = [];
for (let n = 0; n < Number(process.argv[2]); n++) wakers.push((await connect()).wakeWith({ deliver() {} }));
for (const status of ["busy", "idle"]) for (const waker of wakers) waker.status(status);
console.log("ready");
await sleep(10_000);
console.log(`bytes ${[...sockets].reduce((sum, socket) => sum + socket.bytesRead + socket.bytesWritten, 0)}`);
