import { BridgeError } from "@bridge-harness/core";
import { poll } from "@bridge-harness/system";

const patienceSeconds = 60;

/** Waits for the supervisor, which is another process, to bring something about. */
export async function waitFor<T>(failure: string, check: () => Promise<T | undefined | false>): Promise<T> {
  const result = await poll<T | undefined | false>(check, { withinMs: patienceSeconds * 1000 });
  if (result) return result;
  throw new BridgeError("TIMEOUT", `${failure} in ${patienceSeconds} s. See \`bridge-harness supervisor status\`.`);
}
