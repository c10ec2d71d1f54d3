import { existsSync } from "node:fs";
import { localServerPid, stopLocalServer } from "@bridge-harness/broker-nats/internal";
import { daemonStatus, stopDaemon } from "@bridge-harness/broker-ws/internal";
import { bridgeHome, saveKeptDashboard } from "@bridge-harness/connect/internal";
import { clearTable, serviceFile, uninstallService } from "@bridge-harness/keeper";
import { findBackground, stopBackground } from "@bridge-harness/system/background";

/** Stops all that runs in the background for this home, and says what that was. */
export async function stopEverything(env: NodeJS.ProcessEnv, { dryRun }: { dryRun?: boolean }): Promise<string[]> {
  const home = bridgeHome(env);
  // The brokers come last, since the others would start them again.
  const titles = (await (dryRun ? findBackground : stopBackground)(home)).map(({ title }) => title);
  if (!dryRun) {
    clearTable(env);
    saveKeptDashboard(env, undefined);
  }
  if (await (dryRun ? existsSync(serviceFile(env)) : uninstallService(env))) titles.push("the keeper's start at login");
  if (await (dryRun ? daemonStatus : stopDaemon)(home)) titles.push("the embedded broker");
  if (await localServerPid(home)) titles.push("the local nats-server");
  if (!dryRun) await stopLocalServer(home);
  return titles;
}
