import { agents, isPerson, outage, overview, trouble } from "../state/live.ts";
import { clear, outcomes } from "../state/outcomes.ts";
import { pane, place } from "../state/view.ts";

const mostNamed = 5;

/** What holds for the whole bridge, for as long as it does. */
export function Notices() {
  const pause = describePause();
  return (
    <div class="notices">
      {trouble.value && (
        <p class="banner failed" role="alert">
          {outage.value} {trouble.value}
        </p>
      )}
      {pause && (
        <p class="banner" role="status">
          {pause} Mail is still stored.
        </p>
      )}
    </div>
  );
}

/** One agent's own switch outranks everyone's, so this goes by the roster. */
function describePause(): string | undefined {
  const forAll = overview.value?.pausedForAll ?? false;
  const others = agents.value.filter((agent) => !isPerson(agent) && !agent.origin && agent.paused !== forAll);
  const rest = others.length > mostNamed ? [`${others.length - mostNamed} more`] : [];
  const names = new Intl.ListFormat("en").format([...others.slice(0, mostNamed).map(({ name }) => name), ...rest]);
  if (forAll) return `Wakes are paused for everyone${names && ` except ${names}`}.`;
  return names && `Wakes are paused for ${names}.`;
}

/** How what the person did went, wherever they are now. */
export function Outcomes() {
  const isInSight = (draft?: string) => draft === place.value && pane.value === "main";
  return (
    <div class="outcomes" aria-live="polite">
      {outcomes.value
        // The composer itself says that it is sending.
        .filter(({ state, draft }) => !(state === "pending" && isInSight(draft)))
        .map(({ subject, state, text, draft }) => (
          <p key={subject} class={`banner ${state}`}>
            <span>{text}</span>
            {state === "failed" && draft && !isInSight(draft) && <a href={draft}>Open the draft</a>}
            {state !== "pending" && (
              <button type="button" class="quiet close" aria-label="Close" onClick={() => clear(subject)} />
            )}
          </p>
        ))}
    </div>
  );
}
