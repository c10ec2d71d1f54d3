import { useEffect, useState } from "preact/hooks";
import type { Calls } from "../../src/protocol.ts";
import { broker } from "./live.ts";
import { actions } from "./outcomes.ts";
import { call, causeOf } from "./server.ts";

interface Polled<Output> {
  readonly value?: Output;
  readonly problem?: string;
}

/**
 * A call's latest answer. It is asked again after each of the person's actions, and after a rest that grows with the
 * time that it took, but not while the tab is hidden. The last answer stands until the next has come.
 */
export function usePolled<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]["input"] | undefined,
  restMs: number,
): Polled<Calls[Name]["output"]> {
  const [polled, setPolled] = useState<Polled<Calls[Name]["output"]>>({});
  useEffect(() => {
    if (!input || !broker.value) return;
    let isWanted = true;
    let timer = 0;
    const ask = async () => {
      const started = performance.now();
      if (!document.hidden) {
        await call(name, input).then(
          (value) => isWanted && setPolled({ value }),
          (error: unknown) => isWanted && setPolled(({ value }) => ({ value, problem: causeOf(error) })),
        );
      }
      const rest = document.hidden ? 500 : Math.min(restMs + 4 * (performance.now() - started), 5 * restMs);
      if (isWanted) timer = window.setTimeout(ask, rest);
    };
    void ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(input), broker.value, actions.value]);
  return polled;
}
