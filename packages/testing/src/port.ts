import { randomInt } from "node:crypto";
import { createServer } from "node:net";

/** From below the range that the system hands out, so that no client takes it while its server is down. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 32_000);
  const free = await new Promise((resolve) => {
    const probe = createServer().on("error", () => resolve(false));
    probe.listen(port, "127.0.0.1", () => probe.close(() => resolve(true)));
  });
  return free ? port : freePort();
}
