import type { RosterEntry } from "@bridge-harness/core";
import { momentOf, timeOf } from "../format.ts";
import { kept } from "../state/kept.ts";
import { usePolled } from "../state/polled.ts";

const isOpen = kept("steps are open", true);
const longestCall = 300;

/** An agent's latest prompts, words and tool calls, as `bridge-harness peek` gives them. */
export function Steps({ agent }: { agent: RosterEntry }) {
  const steps = usePolled("peek", { agent: agent.id }, 1000).value?.steps;
  if (!steps?.length) return null;
  return (
    <details class="steps" open={isOpen.value} onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
      <summary>Latest steps</summary>
      <section aria-label="Latest steps" tabindex={0}>
        <ol>
          {steps.map(({ at, type, name, text }) => (
            <li>
              <small>{timeOf(at)}</small>
              <b>{{ prompt: "prompt", mail: `mail from ${name}`, words: "says", tool: `calls ${name}` }[type]}</b>
              <bdi class={type}>
                {type === "tool" && text.length > longestCall ? `${text.slice(0, longestCall)}…` : text}
              </bdi>
            </li>
          ))}
        </ol>
      </section>
    </details>
  );
}

/** In the reader's own time, which on a phone may not be the machine's. */
export function Limit({ agent: { failure, status } }: { agent: RosterEntry }) {
  if (failure?.kind !== "limit" || status === "offline") return null;
  const { until, retryAt, cause } = failure;
  const end = until ? ` until ${momentOf(until)}` : retryAt ? `, next try ${momentOf(retryAt)}` : "";
  return (
    <p class="banner limit">
      <span>
        <b>Limited{end}.</b> <bdi>{cause}</bdi>
      </span>
    </p>
  );
}
