import { poll } from "@bridge-harness/system";
import { askKeeper, attendance, dismissKeeper } from "./contact.ts";
import type { KeptStatus } from "./protocol.ts";
import { keeperStatus } from "./status.ts";
import { readRows } from "./table.ts";

const patienceMs = 45_000;

/**
 * Replaces the keeper with this code's, and each kept process with the module that `successorOf` gives for its own,
 * busy or not. Each keeps its keys. Resolves with those that were replaced.
 */
export async function renewKeeper(
  env: NodeJS.ProcessEnv,
  successorOf: (module: string) => Promise<string | undefined>,
): Promise<KeptStatus[]> {
  const before = (await keeperStatus(env)).processes.flatMap(({ pid }) => pid ?? []);
  const modules: Record<string, string> = {};
  for (const { name, module } of readRows(env)) {
    const successor = await successorOf(module);
    if (successor) modules[name] = successor;
  }
  await dismissKeeper(env, () => true);
  if (Object.keys(modules).length === 0) return [];
  for (const request of [{ op: "renew", modules } as const, attendance(env)])
    (await askKeeper(env, request)).contact.close();
  const renewed = async (): Promise<KeptStatus[]> =>
    (await keeperStatus(env)).processes.filter(({ name }) => name in modules);
  const isReplaced = ({ pid, state }: KeptStatus): boolean => (pid ? !before.includes(pid) : state === "waiting");
  await poll(async () => (await renewed()).every(isReplaced), { withinMs: patienceMs, everyMs: 200 });
  return renewed();
}
