import { once } from "node:events";
import { existsSync } from "node:fs";
import { bridgeHome, within } from "@bridge-harness/system";
import { type Contact, reach, stopBackground } from "@bridge-harness/system/background";
import { startProgram } from "@bridge-harness/system/processes";
import { pick, type Variables } from "../environment.ts";
import { logOf } from "../files.ts";
import { withLog } from "../log.ts";
import type { Row } from "../table.ts";

const preload = new URL("kept.js", import.meta.url).href;
const patienceMs = 30_000;

export interface Launched {
  readonly contact: Contact;
  /** Resolves with how it ended: "exited with code 1". */
  readonly ending: Promise<string>;
}

/** Starts a row's process, which outlives the keeper. Rejects with why it could not. */
export async function launch(row: Row, env: Variables): Promise<Launched> {
  const { name, title, module, args, cwd = bridgeHome(env), release } = row;
  const gone = [module, cwd].find((path) => !existsSync(path));
  if (gone) throw new Error(`${gone} is gone`);
  // One from before the keeper cannot reach this bridge any more, so it is idle.
  await stopBackground(bridgeHome(env), (found) => found.title === title && found.version === undefined);
  const child = await withLog(logOf(env, name), async (log) => {
    const started = startProgram(process.execPath, ["--import", preload, module, ...args], {
      cwd,
      env: pick(env, (variable) => !row.keys.includes(variable)),
      detached: true,
      stdio: ["ignore", log, log, "ipc"],
    });
    await once(started, "spawn");
    return started;
  });
  const ending = new Promise<string>((resolve) => {
    child.on("exit", (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    child.on("error", (error) => resolve(`failed: ${error.message}`));
  });
  // Sent, so that no list of processes shows them.
  child.send({ name, title, version: release, keys: pick(env, (variable) => row.keys.includes(variable)) });
  await within(patienceMs, Promise.race([once(child, "message"), ending]));
  const [contact] = await reach(bridgeHome(env), (found) => found.name === name && found.pid === child.pid);
  if (contact) {
    child.send("go");
    return { contact, ending };
  }
  child.kill("SIGKILL");
  throw new Error(`it ${await ending} before it had started`);
}
