import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError } from "@bridge-harness/core";

const patienceSeconds = 60;

/** Waits for the supervisor, which is another process, to bring something about. */
export async function waitFor<T>(failure: string, check: () => Promise<T | undefined | false>): Promise<T> {
  for (const deadline = Date.now() + patienceSeconds * 1000; Date.now() < deadline; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new BridgeError("TIMEOUT", `${failure} in ${patienceSeconds} s. See \`bridge-harness supervisor status\`.`);
}
