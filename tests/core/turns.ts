import { until } from "@bridge-harness/testing";

/** A host that reports its turns. Each wake starts one, which the test then ends. */
export function manualHost(agent, route = {}) {
  const batches = [];
  let taken = 0;
  const waker = agent.wakeWith({
    reportsTurns: true,
    deliver(batch) {
      waker.status("busy");
      waker[route.dropsPrompts ? "shown" : "confirm"](batch.text);
      batches.push(batch);
    },
    ...route,
  });
  return {
    waker,
    batches,
    /** The batch that started the next turn. */
    async woken() {
      await until(`wake ${taken + 1} of ${agent.self.name}`, () => batches[taken]);
      return batches[taken++];
    },
    end(end) {
      waker.turnEnded(end);
      waker.status("idle");
    },
  };
}

/** A host whose model is `turn(batch)`, which resolves with its closing words. */
export function scriptedHost(agent, turn) {
  const waker = agent.wakeWith({
    reportsTurns: true,
    async deliver(batch) {
      waker.status("busy");
      waker.confirm(batch.text);
      waker.turnEnded(
        await turn(batch).then(
          (words) => ({ words }),
          ({ message }) => ({ failure: message }),
        ),
      );
      waker.status("idle");
    },
  });
  return waker;
}
