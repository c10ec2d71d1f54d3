import { spawnedAgents } from "@bridge-harness/teams/internal";
import { type Sandbox, until } from "@bridge-harness/testing";

export async function paneOf(box: Sandbox, name: string) {
  return (await spawnedAgents(box.env)).find((each) => each.name === name)?.pane;
}

export async function screenOf(box: Sandbox, name: string) {
  const pane = await paneOf(box, name);
  return pane ? (await box.run(["tmux", "capture-pane", "-p", "-t", pane.id], { env: pane.address })).stdout : "";
}

/** Sends SIGKILL to the program that a member's pane runs, and resolves once the member has a new pane. */
export async function killMember(box: Sandbox, name: string) {
  const { pid } = await until(`the pane of ${name}`, () => paneOf(box, name));
  const { stdout } = await box.run(["ps", "-A", "-o", "pid=,ppid="]);
  process.kill(Number(new RegExp(`(\\d+) +${pid}$`, "m").exec(stdout)[1]), "SIGKILL");
  await until(`a new pane for ${name}`, async () => ((await paneOf(box, name))?.pid ?? pid) !== pid, 150_000);
}

/** Ends everything in the sandbox at one moment, as a power cut does: none of it sees another part go. */
export async function cutPower(box: Sandbox) {
  const frozen = new Set<number>();
  const signal = (pid: number, name: string) => Promise.allSettled([(async () => process.kill(pid, name))()]);
  for (let more = box.processes(); more.length > 0; more = box.processes().filter(({ pid }) => !frozen.has(pid))) {
    for (const { pid } of more) await signal(pid, "SIGSTOP").then(() => frozen.add(pid));
  }
  // A pane's shell would hear of the end of tmux, so that goes last.
  const isTmux = ({ command }) => Number(command.startsWith("tmux"));
  for (const { pid } of box.processes().sort((a, b) => isTmux(a) - isTmux(b))) await signal(pid, "SIGKILL");
  await until("everything to end", () => box.processes().every(({ pid }) => !frozen.has(pid)));
}
