import type { TeamSummary } from "../../src/protocol.ts";
import { count, listed } from "../format.ts";
import { act } from "../state/outcomes.ts";
import { Action } from "./controls.tsx";

export function TeamRow({ team: { key, name, into, members, up } }: { team: TeamSummary }) {
  return (
    <section class="team" aria-label={`Team ${name}`} tabindex={-1}>
      <h3 dir="auto">Team {name}</h3>
      <small>{listed(up > 0 ? `${up} of ${count(members, "member")} up` : "down", into && `lands on ${into}`)}</small>
      {up < members && (
        <Action
          label="Start"
          what={`Start team ${name}`}
          run={(what) => act(what, "team", { key, up: true }, `Team ${name} is up.`)}
        />
      )}
      {up > 0 && (
        <Action
          label="Stop"
          what={`Stop team ${name}`}
          kind="danger"
          question={`Stop team ${name}? Whatever its members are doing ends now. Their work and conversations are kept.`}
          run={(what) => act(what, "team", { key, up: false }, `Team ${name} is down.`)}
        />
      )}
    </section>
  );
}
