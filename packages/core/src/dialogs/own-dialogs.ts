import { messageOf } from "@bridge-harness/system";
import type { Member } from "../identity/member.ts";
import type { AnswerOutcome } from "../identity/presence.ts";
import { dayMs } from "../limits.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { randomId } from "../protocol/ids.ts";
import { withoutSecrets } from "../protocol/secret-text.ts";
import {
  type AnswerOrder,
  answerOrder,
  type Dialog,
  type DialogAnswer,
  type DialogRequest,
  dialogFeature,
  dialogRequest,
  longestRequest,
  statementOf,
} from "./dialog.ts";
import { logDialog } from "./log.ts";
import { type DialogRecord, dialogId, dialogKey, dialogRecords } from "./records.ts";
import { describeRequest } from "./wording.ts";

/** A dialog of a host's, as its adapter reports it. */
export type HostDialog = { readonly request: DialogRequest } & (
  | { readonly unanswerable: string }
  | {
      /** Gives the host the person's answer, once it is proven. False if the host had had another. */
      answer(answer: DialogAnswer): boolean | Promise<boolean>;
      /** The host has no place for the reason of a refusal, so that is sent as mail when `answer` has resolved. */
      readonly reasonAsMail?: boolean;
    }
);

/** How an adapter puts its host's dialogs before the person. While one is open, the agent is `waiting`. */
export interface Dialogs {
  /** `key` is any name that the adapter has for it. Opening an open key again changes nothing. */
  open(key: string, dialog: HostDialog): void;
  /** The host no longer shows this dialog. */
  close(key: string): void;
  /** The host shows none but these. */
  keepOnly(keys?: readonly string[]): void;
  /** For a dialog of our own: resolves with the person's answer from outside, or with nothing once `signal` aborts. */
  ask(
    request: DialogRequest,
    signal: AbortSignal,
    options?: { readonly reasonAsMail?: boolean },
  ): Promise<DialogAnswer | undefined>;
}

interface Open {
  readonly dialog: HostDialog;
  /** Set once the broker has the record. */
  record?: DialogRecord;
  isBeingAnswered?: boolean;
}

/** After this the sweep removes a record that a killed agent left. */
const keptMs = 30 * dayMs;
const outcomesKept = 8;
const unknownKey =
  "its home does not trust the key that signed this answer. If it runs on another machine of yours, run `bridge-harness device trust` there";
const tooLong = `It is longer than ${longestRequest} characters, so only its start is shown.`;

export class OwnDialogs implements Dialogs {
  readonly #member: Member;
  readonly #open = new Map<string, Open>();

  constructor(member: Member, mailbox: Mailbox) {
    this.#member = member;
    mailbox.orders.on((order) => {
      const answer =
        order.kind === "nudge" && order.feature === dialogFeature && answerOrder.safeParse(order.note).data;
      if (answer) member.notices.inBackground("take its person's answer", this.#take(answer));
    });
  }

  open(key: string, dialog: HostDialog): void {
    if (this.#open.has(key)) return;
    const open = { dialog };
    this.#open.set(key, open);
    void this.#publish(key, open);
  }

  close(key: string): void {
    const open = this.#open.get(key);
    this.#open.delete(key);
    // A host announces the end of a dialog that we are answering, too.
    if (open?.record && !open.isBeingAnswered) this.#finish(open.record);
  }

  keepOnly(keys: readonly string[] = []): void {
    for (const key of [...this.#open.keys()]) if (!keys.includes(key)) this.close(key);
  }

  ask(request: DialogRequest, signal: AbortSignal, options = {}): Promise<DialogAnswer | undefined> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(undefined);
      const key = randomId();
      const end = (answer?: DialogAnswer): true => {
        signal.removeEventListener("abort", withdraw);
        this.close(key);
        resolve(answer);
        return true;
      };
      const withdraw = (): void => void end();
      signal.addEventListener("abort", withdraw);
      this.open(key, { ...options, request, answer: end });
    });
  }

  /** A dialog outlasts an outage of the broker, so a write that fails is tried again at the next connection. */
  async #publish(key: string, open: Open): Promise<void> {
    const { link, identity, notices } = this.#member;
    const shown = this.#fitToShow(open.dialog);
    const [nonce, since] = [randomId(), link.clock.shared];
    try {
      const record = await link.call(async (broker) => {
        const agent = identity.profile.id;
        const id = dialogId(agent, nonce, shown.request);
        const made = { ...shown, id, agent, nonce, since, expiresAt: link.clock.latest + keptMs };
        await dialogRecords.put(broker, dialogKey(made), made);
        return made;
      });
      if (this.#open.get(key) !== open) return this.#finish(record);
      open.record = record;
      await this.#announce();
    } catch (error) {
      if (link.broker) return notices.add(`Could not show its dialog to its person: ${messageOf(error)}`);
      while (!link.broker && !link.closed) await link.changed.next(Infinity);
      if (!link.closed && this.#open.get(key) === open) await this.#publish(key, open);
    }
  }

  #fitToShow(dialog: HostDialog): Dialog {
    const secrets = this.#member.secrets?.() ?? process.env;
    const scrub = (_: string, value: unknown): unknown =>
      typeof value === "string" ? withoutSecrets(value, secrets) : value;
    const request = dialogRequest.parse(JSON.parse(JSON.stringify(dialog.request, scrub)));
    const text = describeRequest(request);
    if (text.length <= longestRequest)
      return { request, unanswerable: "answer" in dialog ? undefined : dialog.unanswerable };
    return { request: { kind: "tool", tool: request.kind, input: `${text.slice(0, 2000)}…` }, unanswerable: tooLong };
  }

  /** An answer that is not proven changes nothing, and leaves the dialog open for one that is. */
  async #take({ id, dialog: wanted, answer, proof }: AnswerOrder): Promise<void> {
    const [key, open] = [...this.#open].find(([, { record }]) => record?.id === wanted) ?? [];
    if (key === undefined || !open?.record || open.isBeingAnswered) return this.#announce({ id, late: true });
    const { record, dialog } = open;
    if (!this.#member.proofs.verify(statementOf(record.agent, record.id, record.request, answer), proof)) {
      return this.#announce({ id, problem: unknownKey });
    }
    if (record.unanswerable || !("answer" in dialog)) return this.#announce({ id, problem: record.unanswerable });
    open.isBeingAnswered = true;
    try {
      const isFirst = await dialog.answer(inHostsWords(answer, record.request, dialog.request));
      if (this.#open.get(key) === open) this.#open.delete(key);
      this.#finish(record, isFirst ? answer : undefined, { id, late: !isFirst, reasonAsMail: dialog.reasonAsMail });
    } catch (error) {
      open.isBeingAnswered = false;
      const outcome = { id, problem: messageOf(error).slice(0, 400) };
      if (this.#open.get(key) === open) await this.#announce(outcome);
      else this.#finish(record, undefined, outcome);
    }
  }

  /** History has the answer before its sender is told that it was taken. */
  #finish(record: DialogRecord, answer?: DialogAnswer, outcome?: AnswerOutcome): void {
    const { link, notices } = this.#member;
    void this.#announce();
    const logged = logDialog(this.#member, record, answer).finally(() => this.#announce(outcome));
    const removed = link.call((broker) => dialogRecords.put(broker, dialogKey(record), undefined));
    notices.inBackground("record a dialog", Promise.all([logged, removed]));
  }

  #announce(outcome?: AnswerOutcome): Promise<void> {
    const { presence } = this.#member;
    const ids = [...this.#open.values()].flatMap(({ record }) => record?.id ?? []);
    return presence.update({
      dialogs: ids.length > 0 ? ids : undefined,
      ...(outcome && { answers: [...(presence.condition.answers ?? []), outcome].slice(-outcomesKept) }),
    });
  }
}

/** A choice may have been shown with a secret taken out. The host knows it only as it was. */
function inHostsWords(answer: DialogAnswer, shown: DialogRequest, original: DialogRequest): DialogAnswer {
  if (answer.decision === "deny" || shown.kind !== "questions" || original.kind !== "questions") return answer;
  const choices = answer.choices?.map(
    (choice, index) =>
      original.questions[index]?.choices[shown.questions[index]?.choices.indexOf(choice) ?? -1] ?? choice,
  );
  return { ...answer, choices };
}
