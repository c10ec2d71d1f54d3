import { type Agent, type Batch, messageOf, type Status, type Waker } from "@bridge-harness/core";
import type { TurnResult } from "@bridge-harness/headless";
import { takePromptly } from "@bridge-harness/kit";
import { endOf } from "@bridge-harness/workers";
import type { Prompt } from "../session/prompt.ts";

interface Listener {
  /** Starts a turn for this mail. */
  wake(batch: Batch): void;
  show(batch: Batch): void;
  interrupt(): void;
  onChange(): void;
}

/** The terminal's wake route. Mail counts as read once the conversation that holds it is saved. */
export class MailRoute {
  readonly #listener: Listener;
  #attached: { readonly agent: Agent; readonly waker: Waker } | undefined;
  #status: Status = "busy";

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** An agent that was attached before has left the bridge by now. */
  attach(agent: Agent): void {
    if (agent === this.#attached?.agent) return;
    const { wake, interrupt, onChange } = this.#listener;
    const deliver = (batch: Batch) => (this.#status === "idle" ? wake(batch) : batch.release());
    this.#attached = { agent, waker: agent.wakeWith({ reportsTurns: true, deliver, interrupt }) };
    this.status(this.#status);
    agent.onChange(onChange);
  }

  status(status: Status): void {
    this.#status = status;
    this.#attached?.waker.status(status);
  }

  contextLost(inTurn: boolean): void {
    this.#attached?.waker.contextLost({ inTurn });
  }

  /** Runs a turn that `woken` or else the person began. It lends it later mail, and tells the senders how it ended. */
  async during(
    woken: Batch | undefined,
    signal: AbortSignal,
    turn: (mail: Pick<Prompt, "interject" | "onSaved">) => Promise<Pick<TurnResult, "content" | "stopReason">>,
  ): Promise<void> {
    const { agent, waker } = this.#attached ?? {};
    const unsaved: string[] = [];
    const admit = (batch: Batch) => {
      this.#listener.show(batch);
      waker?.shown(batch.text);
      unsaved.push(batch.text);
      return batch.text;
    };
    if (woken) admit(woken);
    else waker?.prompted();
    // Mail that would wake nobody rides with the person's prompt.
    let all = !woken;
    try {
      const { content, stopReason } = await turn({
        async interject() {
          const batch = waker && agent?.connection.connected ? await takePromptly(waker, { all }) : undefined;
          all = false;
          return batch && admit(batch);
        },
        onSaved() {
          for (const text of unsaved.splice(0)) waker?.confirm(text);
        },
      });
      waker?.turnEnded(endOf({ content, stopReason }));
    } catch (error) {
      if (signal.aborted) waker?.interrupted();
      else waker?.turnEnded({ failure: messageOf(error) });
      throw error;
    }
  }
}
