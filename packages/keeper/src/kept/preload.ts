// Runs before each kept module. It makes the process one that a keeper can find, also the next one if this one is
// killed, and it starts that next one.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { bridgeHome, messageOf } from "@bridge-harness/system";
import { runsInBackground } from "@bridge-harness/system/background";
import * as z from "zod/mini";
import { askKeeper } from "../contact.ts";
import { environmentOf, watchVariables } from "../environment.ts";
import { log } from "../log.ts";
import { readRows } from "../table.ts";
import { isBusy, keptAs } from "./inside.ts";

const { env } = process;
/** Long enough for a stop of everything, or a shutdown, to reach this process too. */
const keeperAwayMs = 2000;

// What the module forks is not kept.
process.execArgv.length = 0;
const orphaned = (): never => process.exit(1);
process.once("disconnect", orphaned);
const [given] = await once(process, "message");
const { keys, ...self } = z
  .object({ name: z.string(), title: z.string(), version: z.string(), keys: z.record(z.string(), z.string()) })
  .parse(given);
Object.assign(env, keys);
Reflect.set(globalThis, keptAs, self.name);

const isFindable = await runsInBackground(bridgeHome(env), {
  ...self,
  answer(request, keeper) {
    if (z.object({ op: z.literal("watch") }).safeParse(request).success) keeper.once("close", bringKeeperBack);
    return isBusy().then((busy) => ({ busy }));
  },
});

/** It hands the new keeper this process's own keys, which that has no other way to know. */
async function bringKeeperBack(): Promise<void> {
  await sleep(keeperAwayMs, undefined, { ref: false });
  const row = readRows(env).find(({ name }) => name === self.name);
  // Its home has been deleted, or it has left the table, and no keeper is there to stop it.
  if (!row || !isFindable()) return void (process.emit("SIGTERM", "SIGTERM") || process.exit());
  try {
    const supplies = { [row.name]: environmentOf(row, env) };
    (await askKeeper(env, { op: "attend", watch: watchVariables(env), supplies, asked: true })).contact.close();
  } catch (error) {
    log(messageOf(error));
    void bringKeeperBack();
  }
}

// Only a living keeper says "go", and by then any later one finds this process. So no two ever run.
process.send?.("findable");
await once(process, "message");
process.off("disconnect", orphaned);
if (process.connected) process.disconnect();
