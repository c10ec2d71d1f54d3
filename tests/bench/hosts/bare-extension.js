// The least that wakes Pi or omp: what is written to a socket starts a turn.
import { createServer } from "node:net";

export default function (pi) {
  const wake = (text) =>
    pi.sendMessage(
      { customType: "bare", content: String(text), display: true },
      { triggerTurn: true, deliverAs: "steer" },
    );
  pi.on("session_start", () => void createServer((socket) => socket.on("data", wake)).listen(process.env.BARE_SOCKET));
}
