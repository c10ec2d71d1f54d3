import type { RosterEntry } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import type { Spawned } from "../../src/protocol.ts";
import { act } from "../state/server.ts";

/** Resuming also lets through what the loop limit holds. */
export function WakeSwitch({ agent }: { agent: RosterEntry }) {
  const stopped = agent.paused || agent.held > 0;
  const verb = stopped ? "Resume" : "Pause";
  return (
    <button
      type="button"
      aria-label={`${verb} wakes for ${agent.name}`}
      onClick={() => act("wakes", { agent: agent.id, paused: !stopped })}
    >
      {verb} wakes
    </button>
  );
}

export function StopButton({ agent: { name } }: { agent: Spawned }) {
  const stopping = useSignal(false);
  async function stop() {
    if (!confirm(`Stop ${name}? Whatever it is doing ends now.`)) return;
    stopping.value = true;
    await act("stop", { name });
    stopping.value = false;
  }
  return (
    <button type="button" class="danger" aria-label={`Stop ${name}`} disabled={stopping.value} onClick={stop}>
      {stopping.value ? "Stopping…" : "Stop"}
    </button>
  );
}
