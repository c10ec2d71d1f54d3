import * as z from "zod/mini";

/** Why an agent's last turn failed, and what happens next. */
export interface Failure {
  readonly cause: string;
  readonly at: number;
  /** A usage `limit`, or a `passing` fault of the provider or the network. Absent for any other. */
  readonly kind?: "limit" | "passing";
  /** When the first of these failures in a row came. */
  readonly since?: number;
  /** When the limit ends, if the host says. */
  readonly until?: number;
  /** When it is tried again. Absent if only the person can mend it. */
  readonly retryAt?: number;
  /** The turn was at work that it had been given, and is told to go on with that at `retryAt`. */
  readonly unfinished?: boolean;
  /** Its host goes on by itself when the limit ends. */
  readonly hostGoesOn?: boolean;
}

const time = z.optional(z.number());

export const failureSchema: z.ZodMiniType<Failure> = z.object({
  cause: z.string(),
  at: z.number(),
  kind: z.optional(z.enum(["limit", "passing"])),
  since: time,
  until: time,
  retryAt: time,
  unfinished: z.optional(z.boolean()),
  hostGoesOn: z.optional(z.boolean()),
});

/** A provider that has been failing for this long is worth the person's knowing, though it is still tried. */
const quietForMs = 5 * 60_000;

/** Whether an agent with this failure is waiting it out: it is not woken meanwhile, and goes on afterwards. */
export function isWaitedOut(failure: Failure | undefined): boolean {
  return failure?.kind !== undefined && failure.retryAt !== undefined;
}

export function needsPerson(failure: Failure): boolean {
  const { kind, at, since = at } = failure;
  return !isWaitedOut(failure) || (kind === "passing" && at - since >= quietForMs);
}

/** Such as "limited until 14:30", in this machine's time. Undefined for a failure that is no reason to wait. */
export function describeWait(failure: Failure | undefined): string | undefined {
  const { kind, until, retryAt } = failure ?? {};
  if (kind === "limit" && until !== undefined) return `limited until ${timeOfDay(until)}`;
  if (!kind || retryAt === undefined) return undefined;
  return `${kind === "limit" ? "limited" : "held up by its provider"}, next try at ${timeOfDay(retryAt)}`;
}

/** With the date, if that is a day or more away. */
export function timeOfDay(time: number): string {
  const [date, clock = ""] = new Date(time).toLocaleString("sv").split(" ");
  return `${time - Date.now() >= 86_400_000 ? `${date} ` : ""}${clock.slice(0, 5)}`;
}
