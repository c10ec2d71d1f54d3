// What the sandbox does differently on Windows, where a process's environment cannot be looked into.
import { readFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { stopBackground } from "@bridge-harness/system/background";
import { connectLocal } from "@bridge-harness/system/sockets";
import * as z from "zod/mini";
import type { Child } from "./child.ts";
import { type RunningProcess, signalProcess } from "./processes.ts";

const brokerRecord = z.object({ pid: z.number(), socket: z.string() });

/** Node's own folder is on `PATH`, since making a link to it needs a privilege. npm puts hosts elsewhere there. */
export function windowsVariables(home: string, bin: string, temporary: string): Record<string, string> {
  const { SystemRoot = "C:\\Windows" } = process.env;
  return {
    USERPROFILE: home,
    APPDATA: join(home, "AppData", "Roaming"),
    LOCALAPPDATA: join(home, "AppData", "Local"),
    TEMP: temporary,
    TMP: temporary,
    SystemRoot,
    ComSpec: join(SystemRoot, "System32", "cmd.exe"),
    PATH: [bin, dirname(process.execPath), join(SystemRoot, "System32")].join(delimiter),
    PATHEXT: ".COM;.EXE;.BAT;.CMD",
  };
}

export function stillRunning(children: readonly Child[]): RunningProcess[] {
  return children.flatMap(({ process: { pid, exitCode, signalCode, spawnargs } }) =>
    pid && exitCode === null && signalCode === null ? { pid, parent: process.pid, command: spawnargs.join(" ") } : [],
  );
}

/** Ends the processes that the product has put in the background. */
export async function endDetached(bridgeHome: string): Promise<void> {
  await stopBackground(bridgeHome);
  // Windows soon gives a pid to another process, so it is used only while its owner answers.
  const [broker] = await Promise.allSettled([reachBroker(bridgeHome)]);
  if (broker.status === "fulfilled") await broker.value();
}

async function reachBroker(bridgeHome: string): Promise<() => Promise<unknown>> {
  const { pid, socket } = brokerRecord.parse(JSON.parse(await readFile(join(bridgeHome, "broker.json"), "utf8")));
  const line = await connectLocal(socket);
  return () =>
    new Promise((resolve) => {
      line.on("close", resolve).resume();
      signalProcess(pid, "SIGKILL");
    });
}
