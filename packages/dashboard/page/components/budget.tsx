import { useSignal } from "@preact/signals";
import type { Budget } from "../../src/protocol.ts";
import { act } from "../state/outcomes.ts";

export function BudgetMeter({ budget: { id, owner, text, share } }: { budget: Budget }) {
  return (
    <div class="budget">
      <p>
        Budget of {owner}: <b>{text}</b>
      </p>
      <meter aria-label={`Budget of ${owner}`} value={share} low={0.8} high={0.99} optimum={0} />
      <RaiseBudget id={id} />
    </div>
  );
}

export function RaiseBudget({ id }: { id: string }) {
  const limit = useSignal("");
  async function raise(event: Event) {
    event.preventDefault();
    if (await act(`Set the budget to ${limit.value}`, "budget", { id, limit: limit.value })) limit.value = "";
  }
  return (
    <form class="raise" onSubmit={raise}>
      <input
        required
        aria-label="New limit"
        placeholder="$20, or 2m tokens"
        value={limit.value}
        onInput={({ currentTarget }) => (limit.value = currentTarget.value)}
      />
      <button type="submit">Set limit</button>
    </form>
  );
}
